import { randomUUID } from "node:crypto";
import { rename, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { unprivilegedUser } from "../tools/cluster-user.ts";
import { debianFolder } from "../tools/debian.ts";
import { publishTree, removeTree } from "../tools/tree.ts";
import { isValidReference } from "./known.ts";
import { pullImage, type StoredImage, tagFile } from "./pull.ts";
import { RootFolder } from "./root-folder.ts";
import { DEBIAN_CLUTTER } from "./stock.ts";

/** The part of a Dockerfile that the local cluster can follow. What is left out comes from the base image. */
export interface ImageRecipe {
  /** A known image, or one that was loaded earlier. */
  readonly from: string;
  /** Host files and folders, by their absolute path in the image. */
  readonly copy?: Readonly<Record<string, string>> | undefined;
  /** Debian packages. They are unpacked with what they depend on, and their install scripts do not run. */
  readonly packages?: readonly string[] | undefined;
  /** As in a Dockerfile, setting it drops the base image's `cmd`. */
  readonly entrypoint?: readonly string[] | undefined;
  readonly cmd?: readonly string[] | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly user?: string | undefined;
  readonly workingDir?: string | undefined;
}

async function copyInto(root: RootFolder, path: string, source: string): Promise<void> {
  try {
    if (!path.startsWith("/")) throw new Error("a path in an image must be absolute");
    if ((await stat(source)).isDirectory()) await root.add(source, path);
    else root.addFile(source, path.endsWith("/") ? path + basename(source) : path);
  } catch (cause) {
    throw new Error(`Cannot copy ${source} to ${path} in the image`, { cause });
  }
}

/** Builds an image in `store`, and points the reference at it. An earlier one stays, for containers that still use it. */
export async function loadImage(store: string, reference: string, recipe: ImageRecipe): Promise<void> {
  if (!isValidReference(reference)) {
    throw new Error(`"${reference}" is not an image name. Write one such as example.com/shop:dev, with no digest.`);
  }
  const { image: base, release } = await pullImage(store, recipe.from, {});
  const { packages = [], copy = {}, entrypoint, workingDir = base.workingDir } = recipe;
  const id = randomUUID();
  const folder = join(store, id);
  try {
    const root = new RootFolder(folder);
    await root.add(base.root, "/", { link: true });
    if (packages.length > 0) {
      const unpacked = await debianFolder({ title: packages.join(", "), release, packages }, {});
      // The base keeps its own C library, which its locales were compiled for.
      await root.add(unpacked, "/", { keep: true, skip: DEBIAN_CLUTTER });
    }
    for (const [path, source] of Object.entries(copy)) await copyInto(root, path, source);
    root.folder(workingDir);
    await publishTree(folder, unprivilegedUser());
  } catch (error) {
    await removeTree(folder);
    throw error;
  }
  const image = {
    id,
    root: folder,
    entrypoint: entrypoint ?? base.entrypoint,
    cmd: recipe.cmd ?? (entrypoint ? [] : base.cmd),
    env: { ...base.env, ...recipe.env },
    user: recipe.user ?? base.user,
    workingDir,
  };
  await writeFile(`${folder}.draft`, JSON.stringify({ version: 1, image, release } satisfies StoredImage));
  await rename(`${folder}.draft`, tagFile(store, reference));
}

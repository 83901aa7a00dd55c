// An image holds one major, and an upgrade needs two. An init container with the old image copies its programs into a
// volume, which the new image's container mounts where they came from.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readlink, realpath, rm, stat, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { PATHS, programsOf } from "../api/paths.ts";

/** Runs in the old image. Fills `lib` and `share` of the volume, and `system` with the libraries that they load. */
export async function keepPrograms(major: number): Promise<void> {
  const folders = programsOf(major);
  if (!existsSync(folders.lib)) throw new Error(`This image has no ${folders.lib}`);
  // An init container may run again.
  for (const name of await readdir(PATHS.old)) await rm(join(PATHS.old, name), { recursive: true });
  await mkdir(join(PATHS.old, "system"));
  for (const [name, folder] of Object.entries(folders)) await copyTree(folder, join(PATHS.old, name), folder);

  const loaders = (await filesUnder(folders.lib)).filter((file) => /\/bin\/[^/]+$|\.so$/.test(file));
  // It exits with 1 if any of them is a script.
  const { stdout, error } = spawnSync("ldd", loaders, { encoding: "utf8", maxBuffer: 2 ** 26 });
  if (error) throw error;
  for (const library of new Set([...stdout.matchAll(/=> (\/\S+)/g)].map(([, path = ""]) => resolve(path)))) {
    if (library.startsWith(`${folders.lib}/`)) continue;
    await mkdir(join(PATHS.old, "system", dirname(library)), { recursive: true });
    await copyFile(library, join(PATHS.old, "system", library));
  }
}

/** Runs in the new image. Gives the variables with which programs find those kept libraries that it lacks. */
export async function borrowLibraries(): Promise<Record<string, string>> {
  if (!existsSync(PATHS.old)) return {};
  const folder = join(tmpdir(), "old-libraries");
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  const lacking = (await filesUnder(PATHS.old)).filter((file) => !existsSync(`/${relative(PATHS.old, file)}`));
  for (const [name, file] of new Map(lacking.map((file) => [basename(file), file])))
    await symlink(file, join(folder, name));
  return { LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(":") };
}

/** A link that leads out of the tree would lead nowhere in the other image, so it is replaced by what it names. */
async function copyTree(from: string, to: string, root: string): Promise<void> {
  await mkdir(to);
  for (const entry of existsSync(from) ? await readdir(from, { withFileTypes: true }) : []) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (!existsSync(source)) continue;
    const isInside = async (): Promise<boolean> =>
      [resolve(from, await readlink(source)), await realpath(source)].every((path) =>
        `${path}/`.startsWith(`${root}/`),
      );
    if (entry.isSymbolicLink() && (await isInside())) await symlink(await readlink(source), target);
    else if ((await stat(source)).isDirectory()) await copyTree(source, target, root);
    else await copyFile(source, target);
  }
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

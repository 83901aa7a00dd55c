import { readFileSync } from "node:fs";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../bundle/compile.ts";
import { npm } from "./npm.ts";

interface Manifest {
  readonly version: string;
  readonly files: readonly string[];
  readonly engines: object;
  readonly allowScripts: object;
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** The package.json of the copy of Trimtab that is running. */
export const OWN_MANIFEST: Manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));

const FILE_NAME: string = `trimtab-${OWN_MANIFEST.version}.tgz`;
export const VENDOR: string = "vendor";
/** Where a project keeps its copy of Trimtab. A path out of the project would hold on one machine only. */
export const TARBALL: string = `${VENDOR}/${FILE_NAME}`;

/** The running copy of Trimtab as a tarball, whether it is a checkout or was installed. */
export async function packOwnCopy(): Promise<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), "trimtab-pack-"));
  try {
    for (const name of OWN_MANIFEST.files) await cp(join(PACKAGE_ROOT, name), join(folder, name), { recursive: true });
    // npm would run the build before it packs, and an installed copy has no source to build.
    const manifest = { ...OWN_MANIFEST, scripts: undefined, workspaces: undefined };
    await writeFile(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    await npm(folder, ["pack", "--pack-destination=."]);
    return await readFile(join(folder, FILE_NAME));
  } catch (error) {
    throw new Error("Cannot pack this copy of Trimtab", { cause: error });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

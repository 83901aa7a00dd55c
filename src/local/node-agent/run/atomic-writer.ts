import { chmod, lstat, mkdir, mkdtemp, readdir, readlink, rename, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, normalize } from "node:path";
import type { Projection } from "./projection.ts";

const DATA: string = "..data";
const SET_GROUP: number = 0o2000;

/**
 * Replaces the files of a volume all at once, in a kubelet's layout, on which programs that watch for changes rely:
 * each visible name is a link through `..data`, itself a link to a hidden folder that one rename swaps.
 */
export async function writeAtomically(folder: string, files: Projection, now: Date): Promise<void> {
  const before = await readlink(join(folder, DATA)).catch(() => undefined);
  const stamp = now.toISOString().slice(0, 19).replace(/\D/g, "_");
  const hidden = await mkdtemp(join(folder, `..${stamp}.`));
  await chmod(hidden, 0o755 | ((await lstat(folder)).mode & SET_GROUP));
  const names = new Set<string>();
  for (const [path, { data, mode }] of files) {
    const file = join(hidden, path);
    await mkdir(dirname(file), { recursive: true, mode: 0o755 });
    await writeFile(file, data);
    await chmod(file, mode);
    names.add(normalize(path).split("/")[0] ?? path);
  }
  const next = join(folder, `${DATA}_tmp`);
  await rm(next, { force: true });
  await symlink(basename(hidden), next);
  await rename(next, join(folder, DATA));

  for (const name of names) {
    const visible = join(folder, name);
    if (!(await lstat(visible).catch(() => undefined))) await symlink(join(DATA, name), visible);
  }
  // Whatever is not a link is the mount point of a volume inside this one.
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isSymbolicLink() && entry.name !== DATA && !names.has(entry.name)) await rm(join(folder, entry.name));
  }
  if (before) await rm(join(folder, before), { recursive: true, force: true });
}

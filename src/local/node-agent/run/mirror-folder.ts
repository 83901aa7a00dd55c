import { constants, type Stats } from "node:fs";
import { chmod, copyFile, lstat, mkdir, readdir, readlink, rm, symlink, utimes } from "node:fs/promises";
import { join } from "node:path";

/** Says whether the copy that a file already has is still good. */
export type IsCopied = (path: string, stats: Stats) => boolean;

/**
 * Makes the folder `to` equal to `from`: folders, files and symbolic links, with their modes and the files' times.
 * What vanishes from `from` meanwhile is left out.
 */
export async function mirrorFolder(from: string, to: string, isCopied: IsCopied = () => false): Promise<void> {
  await mirror(from, to, await lstat(from), isCopied);
}

async function mirror(from: string, to: string, stats: Stats, isCopied: IsCopied): Promise<void> {
  const present = await lstat(to).catch(unlessVanished);
  if (stats.isFile() && isCopied(from, stats) && present?.isFile()) return;
  if (present && !(present.isDirectory() && stats.isDirectory())) await rm(to, { recursive: true });
  if (stats.isSymbolicLink()) await symlink(await readlink(from), to);
  if (stats.isFile()) {
    await copyFile(from, to, constants.COPYFILE_FICLONE);
    await utimes(to, stats.atime, stats.mtime);
  }
  if (!stats.isDirectory()) return;
  await mkdir(to, { recursive: true });
  const names = new Set(await readdir(from));
  for (const name of await readdir(to)) if (!names.has(name)) await rm(join(to, name), { recursive: true });
  for (const name of names) {
    await lstat(join(from, name))
      .then((inner) => mirror(join(from, name), join(to, name), inner, isCopied))
      .catch(unlessVanished);
  }
  await chmod(to, stats.mode);
}

/** The other codes are those of a path that has become another kind of thing. */
function unlessVanished(error: NodeJS.ErrnoException): undefined {
  if (!["ENOENT", "ENOTDIR", "EISDIR", "EINVAL"].includes(error.code ?? "")) throw error;
  return undefined;
}

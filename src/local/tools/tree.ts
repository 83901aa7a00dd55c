import { chmod, lchown, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { UserIds } from "./cluster-user.ts";

/** Every path under `folder`, parents first, without following links. */
export async function pathsUnder(folder: string): Promise<string[]> {
  const lists = (await readdir(folder, { withFileTypes: true })).map(async (entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...(await pathsUnder(path))] : [path];
  });
  return (await Promise.all(lists)).flat();
}

/** Lets every user read a tree, whatever the umask was, and lets none gain rights or write through it. */
export async function publishTree(folder: string, owner?: UserIds): Promise<void> {
  const changes = [folder, ...(await pathsUnder(folder))].map(async (path) => {
    const stats = await lstat(path);
    const mode = stats.isDirectory() || stats.mode & 0o100 ? 0o755 : 0o644;
    if (!stats.isSymbolicLink() && (stats.mode & 0o7777) !== mode) await chmod(path, mode);
    if (owner && stats.uid !== owner.uid) await lchown(path, owner.uid, owner.gid);
  });
  await Promise.all(changes);
}

/** Removes a tree, even one in which a program has left folders that their owner may not enter. */
export async function removeTree(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch {
    await unlockFolders(folder);
    await remove();
  }
}

async function unlockFolders(folder: string): Promise<void> {
  try {
    await chmod(folder, 0o700);
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) await unlockFolders(join(folder, entry.name));
    }
  } catch (error) {
    // The removal that failed may still be at work on other branches.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}

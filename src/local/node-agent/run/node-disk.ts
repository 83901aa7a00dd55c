import { chmod, lstat, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Disk } from "../provisioner.ts";

/** Persistent volumes as plain folders. A folder has no size, so a volume's capacity is recorded but not enforced. */
export function folderDisk(root: string): Disk {
  const pathOf = (volume: string): string => join(root, volume);
  return {
    pathOf,
    provide: (volume: string): Promise<void> => makeFolder(pathOf(volume), 0o777),
    remove: (volume: string): Promise<void> => rm(pathOf(volume), { recursive: true, force: true }),
  };
}

/** Makes a folder with exactly this mode. One that exists keeps the mode that it has. */
export async function makeFolder(path: string, mode: number): Promise<void> {
  if (await mkdir(path, { recursive: true })) await chmod(path, mode);
}

const FILE_BITS: number = 0o660;
const FOLDER_BITS: number = 0o2770;

/** Opens a volume to its group as `fsGroup` does. `OnRootMismatch` spares a volume whose top folder is open already. */
export async function openToGroup(path: string, policy?: string): Promise<void> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return;
  const bits = stats.isDirectory() ? FOLDER_BITS : FILE_BITS;
  const isOpen = (stats.mode & bits) === bits;
  if (isOpen && policy === "OnRootMismatch") return;
  if (stats.isDirectory()) await Promise.all((await readdir(path)).map((name) => openToGroup(join(path, name))));
  if (!isOpen) await chmod(path, stats.mode | bits);
}

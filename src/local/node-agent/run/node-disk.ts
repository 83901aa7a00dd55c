import { chmod, lstat, mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseQuantity } from "../../../schema/quantity.ts";
import type { NodeTools } from "../config.ts";
import type { Disk } from "../provisioner.ts";
import { runTool } from "./tool.ts";

/**
 * Persistent volumes as folders of `root`. One with a limit has a tmpfs mounted on it, which is the only file system
 * with a size that needs no privilege. Its source is the folder's path, by which a stalled disk finds its users.
 */
export function nodeDisk(root: string, { mount, umount }: NodeTools): Disk {
  const pathOf = (volume: string): string => join(root, volume);
  // Given both source and target, mount does not repeat the present options, whose uid is the host's and is refused.
  const mountMemory = (path: string, size: string, option: string): Promise<string> =>
    runTool(mount, ["--no-mtab", "-t", "tmpfs", "-o", `${option},size=${parseQuantity(size)}`, path, path]);
  return {
    pathOf,
    async provide(volume: string, limit?: string): Promise<void> {
      const path = pathOf(volume);
      await makeFolder(path, 0o755);
      if (limit !== undefined && !(await isMountPoint(path))) await mountMemory(path, limit, "mode=0755");
      // A new ext4 disk has one, which trips programs that want an empty folder.
      await makeFolder(join(path, "lost+found"), 0o700);
    },
    async grow(volume: string, size: string): Promise<void> {
      if (await isMountPoint(pathOf(volume))) await mountMemory(pathOf(volume), size, "remount");
    },
    async remove(volume: string): Promise<void> {
      if (await isMountPoint(pathOf(volume))) await runTool(umount, ["--no-mtab", "--lazy", pathOf(volume)]);
      await rm(pathOf(volume), { recursive: true, force: true });
    },
  };
}

async function isMountPoint(path: string): Promise<boolean> {
  const stats = await lstat(path).catch(() => undefined);
  return stats !== undefined && stats.dev !== (await lstat(dirname(path))).dev;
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

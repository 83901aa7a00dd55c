import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Clock } from "../../../runtime/clock.ts";
import type { Disk } from "../provisioner.ts";
import type { SnapshotStore } from "../snapshotter.ts";
import { whileFrozen } from "./freeze.ts";
import { type IsCopied, mirrorFolder } from "./mirror-folder.ts";

/** A write stamps its file when it begins, and by a coarse clock, so a file that changed this recently may be in one. */
const SETTLED_MS: number = 1000;

/** Snapshots as folders of `root`, which every node can reach. */
export function snapshotStore(root: string, disk: Disk, clock: Clock): SnapshotStore {
  const copyOf = (id: string): string => join(root, id, "copy");
  return {
    async take(volume: string, id: string): Promise<number> {
      const copied = new Map<string, string>();
      const pass = (mapped: ReadonlySet<number>): Promise<void> => {
        const isCopied: IsCopied = (path, { ino, size, ctimeMs }) => {
          const version = `${ino} ${size} ${ctimeMs}`;
          if (copied.get(path) === version && !mapped.has(ino)) return true;
          copied.set(path, ctimeMs < clock.now() - SETTLED_MS ? version : "");
          return false;
        };
        return mirrorFolder(disk.pathOf(volume), copyOf(id), isCopied);
      };
      await mkdir(copyOf(id), { recursive: true });
      // Most is copied while the volume is in use, so its users stand still only for what has changed since.
      await pass(new Set());
      let moment = 0;
      await whileFrozen(clock, volume, (mapped) => {
        moment = clock.now();
        return pass(mapped);
      });
      return moment;
    },
    async fill(volume: string, id: string): Promise<void> {
      await mirrorFolder(copyOf(id), disk.pathOf(volume));
      // A removal renames the copy first, so one that is still there was whole throughout.
      await stat(copyOf(id));
    },
    ids: (): Promise<string[]> => readdir(root).catch(() => []),
    async remove(id: string): Promise<void> {
      // It fails if another node was quicker.
      await rename(copyOf(id), join(root, id, "removed")).catch(() => {});
      await rm(join(root, id), { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

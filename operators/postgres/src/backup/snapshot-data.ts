import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeDurably } from "../agent/durable.ts";
import { dataIn, type Volume } from "../agent/volume.ts";
import type { Snapshot } from "../protocol/restore.ts";
import { parseLsn } from "../protocol/wal.ts";
import type { Base } from "./continuity.ts";

export function baseOf({ backupLabel, finished, lsn }: Snapshot): Base {
  const [, start = "", timeline = ""] = /^START WAL LOCATION: (\S+) \(file ([0-9A-F]{8})/.exec(backupLabel) ?? [];
  const label = "in the snapshot";
  return {
    label,
    finished: new Date(finished),
    timeline: Number.parseInt(timeline, 16),
    start: parseLsn(start),
    stop: parseLsn(lsn),
  };
}

/** Turns the data of a volume that was made from a snapshot into a backup at `target`. It is moved, not copied. */
export async function takeSnapshotData(
  volume: Volume,
  archive: string,
  snapshot: Snapshot,
  target: string,
): Promise<void> {
  const { dataDir } = volume;
  if (!existsSync(dataDir) || !archive.startsWith(`${(await dataIn(dataDir)).system.id}-`)) {
    throw new Error(
      "the volume does not hold the snapshot's data, or no longer. Delete the cluster and its claims, and make it anew",
    );
  }
  // Its WAL was being written when it was cut, and its slots were the source's.
  for (const folder of ["pg_wal", "pg_replslot"].map((name) => join(dataDir, name))) {
    for (const name of await readdir(folder)) await rm(join(folder, name), { recursive: true });
  }
  await mkdir(join(dataDir, "pg_wal", "archive_status"));
  await writeDurably(join(dataDir, "backup_label"), snapshot.backupLabel);
  await writeDurably(join(dataDir, "recovery.signal"), "");
  await volume.surrender(target);
}

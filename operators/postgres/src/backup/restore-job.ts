import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { sleep } from "trimtab";
import { writeDurably } from "../agent/durable.ts";
import type { Volume } from "../agent/volume.ts";
import type { RestoreOrder } from "../protocol/restore.ts";
import { routeTo } from "./continuity.ts";
import { makeNewSystem } from "./new-system.ts";
import { copyServer } from "./outside.ts";
import { fetchBackup, findCourse, type Recovery, replay } from "./recovery.ts";
import { baseOf, takeSnapshotData } from "./snapshot-data.ts";

const MIB: number = 2 ** 20;
/** A server may be running on the same volume, and must not be the one that finds it full. */
const SPARED_BYTES: number = 128 * MIB;
const WATCH_MS = 250;
const REPLAYED = "trimtab.replayed";

/** One try at making the ordered data in `recovery.dataDir`. It changes nothing else, but for a snapshot's own data. Says where it came from. */
export async function restoreInto(recovery: Recovery, order: RestoreOrder, volume: Volume): Promise<string> {
  const ended = new AbortController();
  const signal = AbortSignal.any([recovery.signal, ended.signal]);
  const watch = async (): Promise<void> => {
    while ((await volume.freeBytes()) >= SPARED_BYTES) await sleep(recovery.clock, WATCH_MS, signal);
    ended.abort(new Error("the volume has no room for the restored data. Raise spec.storageSize"));
  };
  watch().catch(() => {});
  try {
    await mkdir(recovery.folder, { recursive: true, mode: 0o700 });
    const source = await recover({ ...recovery, signal }, order, volume);
    await makeNewSystem({ ...recovery, signal });
    await rm(join(recovery.dataDir, REPLAYED), { force: true });
    return source;
  } catch (error) {
    // A snapshot's data cannot be fetched again, and its recovery can go on where it stopped.
    if (!order.snapshot) await rm(recovery.dataDir, { recursive: true, force: true });
    throw ended.signal.aborted ? ended.signal.reason : error;
  } finally {
    ended.abort();
  }
}

async function recover(recovery: Recovery, order: RestoreOrder, volume: Volume): Promise<string> {
  const { backrest, dataDir, signal } = recovery;
  const { repository, target, snapshot, server, processes } = order;
  if (!snapshot) await rm(dataDir, { recursive: true, force: true });
  if (server) return copyServer(recovery, server, volume.major).then(() => `server ${server.host}`);
  if (!repository) throw new Error("the order names no source");
  await backrest.configure(repository, { "process-max": processes });

  if (snapshot) {
    const { archive } = snapshot;
    const source = `a snapshot and archive ${archive}`;
    if (existsSync(join(dataDir, REPLAYED))) return source;
    // Recovery has ended, and is not known to have reached the target.
    if (!existsSync(join(dataDir, "recovery.signal"))) await rm(dataDir, { recursive: true, force: true });
    const route = routeTo(target, [baseOf(snapshot)], await backrest.wal(archive, signal));
    if (!existsSync(dataDir)) await takeSnapshotData(volume, archive, snapshot, dataDir);
    await replay(recovery, { ...route, archive }, target, async () => {});
    await writeDurably(join(dataDir, REPLAYED), "");
    return source;
  }

  const course = await findCourse(recovery, target, volume.major);
  const [needed, free] = [course.base.databaseBytes + SPARED_BYTES, await volume.freeBytes()];
  if (free < needed) {
    throw new Error(
      `the restored data needs ${Math.ceil(needed / MIB)} MiB of free room on the volume. Raise spec.storageSize`,
    );
  }
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await fetchBackup(recovery, course);
  await replay(recovery, course, target, async () => {});
  return `backup ${course.base.label} of archive ${course.archive}`;
}

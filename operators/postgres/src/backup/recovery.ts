// Brings an archive's data to a target, for a restore or a drill.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Postmaster } from "../agent/postmaster.ts";
import type { Parameters } from "../config/postgresql-conf.ts";
import { ARCHIVE_NAME, type Target } from "../protocol/restore.ts";
import { SEGMENT_BYTES, segmentStart } from "../protocol/wal.ts";
import type { Backrest } from "./backrest.ts";
import { type Base, isSuperseded, OutOfRange, type Route, routeTo } from "./continuity.ts";
import { causeIn, type StoredBackup } from "./inventory.ts";
import { type Workshop, withScratchServer } from "./scratch-server.ts";

export interface Recovery extends Workshop {
  readonly backrest: Backrest;
  readonly dataDir: string;
  /** The owner's. */
  readonly parameters: Parameters;
  readonly onProgress: (message: string) => void;
}

export interface Course<B extends Base = Base> extends Route<B> {
  readonly archive: string;
}

const inSteps = (percent: number): number => Math.min(100, percent - (percent % 5));

/** Chooses among the repository's archives the newest that has a backup from before the target. */
export async function findCourse(
  { backrest, signal }: Pick<Recovery, "backrest" | "signal">,
  target: Target,
  major: number,
): Promise<Course<StoredBackup>> {
  const all = await backrest.archives(signal, target.archive);
  const unreadable = all.find(({ problem }) => problem !== undefined);
  // To pass over one could silently restore older data.
  if (unreadable)
    throw new Error(`${ARCHIVE_NAME.test(unreadable.name) ? `archive ${unreadable.name}: ` : ""}${unreadable.problem}`);
  const ours = all.filter(({ name }) => ARCHIVE_NAME.test(name));
  const archives = ours.filter(({ backups }) => backups.length > 0);
  archives.sort((a, b) => Number(b.backups.at(-1)?.finished) - Number(a.backups.at(-1)?.finished));
  if (target.lsn !== undefined && archives.length > 1) {
    throw new Error(
      `a position means something else in each of the archives ${archives.map(({ name }) => name).join(", ")}. Name one`,
    );
  }
  let refusal = `the repository has no backup ${target.archive ? `in archive ${target.archive}` : "of that cluster"}`;
  for (const { name, backups, major: found } of archives) {
    try {
      const route = routeTo(target, backups, await backrest.wal(name, signal));
      if (found !== major)
        throw new Error(`archive ${name} is of PostgreSQL ${found}. Restore it into a new cluster of that version`);
      for (const { name: other } of ours.filter((each) => each.backups.length === 0)) {
        if (!isSuperseded(route.base, target, await backrest.wal(other, signal))) continue;
        throw new Error(`archive ${other} has later WAL, and no backup. To restore older data, name archive ${name}`);
      }
      return { ...route, archive: name };
    } catch (error) {
      if (!(error instanceof OutOfRange)) throw error;
      refusal = error.message;
    }
  }
  throw new Error(refusal);
}

/** pgBackRest checks every file against its checksum. */
export async function fetchBackup(recovery: Recovery, { archive, base, timeline }: Course): Promise<void> {
  const { backrest, dataDir, signal, onProgress } = recovery;
  const say = (percent: number): void =>
    onProgress(`Copying backup ${base.label} of archive ${archive}: ${inSteps(percent)}%`);
  say(0);
  const followed = timeline === base.timeline ? "current" : timeline;
  const flags = [`--pg1-path=${dataDir}`, `--set=${base.label}`, `--target-timeline=${followed}`];
  await backrest.run([`--stanza=${archive}`, ...flags, "restore"], signal, say);
}

/** Replays WAL on the data, which must have its recovery.signal, and gives `work` the server once it is at the target. */
export async function replay<T>(
  recovery: Recovery,
  { archive, base, timeline, end }: Course,
  target: Target,
  work: (server: Postmaster) => Promise<T>,
): Promise<T> {
  const { backrest, dataDir, folder, parameters: owners, onProgress } = recovery;
  const errors = join(folder, "get.err");
  const get = `${backrest.commandFor(archive)} --pg1-path=${dataDir} archive-get %f %p 2>${errors}`;
  const parameters = {
    ...replayParameters(owners),
    // PostgreSQL takes any code below 126 for the end of the WAL, and would open on what it has replayed so far.
    restore_command: `${get} || { [ $? = 1 ] && exit 1; exit 126; }`,
    recovery_target_timeline: timeline === base.timeline ? "current" : String(timeline),
    recovery_target_action: "promote",
    ...(target.backup !== undefined && { recovery_target: "immediate" }),
    ...(target.time !== undefined && { recovery_target_time: target.time.replace("T", " ").replace("Z", "+00") }),
    ...(target.lsn !== undefined && { recovery_target_lsn: target.lsn, recovery_target_inclusive: "off" }),
  };
  let reached = 0n;
  const onLine = (line: string): void => {
    const segment = /restored log file "([0-9A-F]{24})"/.exec(line)?.[1];
    if (!segment) return;
    reached = segmentStart(segment, SEGMENT_BYTES) + SEGMENT_BYTES;
    const percent = Number((100n * (reached - base.start)) / (end - base.start + 1n));
    onProgress(`Replaying the WAL of archive ${archive}: ${inSteps(Math.max(0, percent))}%`);
  };
  await writeFile(errors, "");
  try {
    return await withScratchServer(recovery, { dataDir, parameters, onLine }, (server) => {
      // Without a target, PostgreSQL also takes a damaged or vanished file for the end.
      const isLatest = (target.backup ?? target.time ?? target.lsn) === undefined;
      if (isLatest && reached < end) throw new Error("replay has stopped short of the archive's end");
      return work(server);
    });
  } catch (error) {
    const said = await readFile(errors, "utf8");
    throw said.includes("ERROR: ") ? new Error(`WAL cannot be fetched: ${causeIn(said)}`) : error;
  }
}

/** With hot_standby off, replay does not mind that the primary's limits were raised. The source's are not known here. */
export function replayParameters(owners: Parameters): Parameters {
  return {
    // They may have to read WAL or tables. Their background workers must not act on the copy.
    shared_preload_libraries: owners.shared_preload_libraries ?? "",
    max_worker_processes: "0",
    max_prepared_transactions: String(Math.max(1000, Number(owners.max_prepared_transactions) || 0)),
    max_wal_size: "256MB",
  };
}

// What can be restored from an archive follows from its backups, and from the WAL that comes after each without a gap.
import { instantOf, type Target } from "../protocol/restore.ts";
import {
  formatLsn,
  isOnHistory,
  type Position,
  parseLsn,
  SEGMENT_BYTES,
  segmentName,
  segmentStart,
} from "../protocol/wal.ts";
import type { StoredBackup } from "./inventory.ts";

/** The WAL in an archive. */
export interface Wal {
  /** When each segment was stored. */
  readonly segments: ReadonlyMap<string, number>;
  /** The latest. WAL that is not on its history was given up in a failover. */
  readonly timeline: number;
  readonly forks: readonly Position[];
}

/** A backup or a snapshot, which WAL is replayed on. */
export type Base = Pick<StoredBackup, "label" | "finished" | "timeline" | "start" | "stop">;

export interface Reach {
  /** Where the WAL ends that follows the base without a gap. */
  readonly end: bigint;
  /** When the last of it was stored. */
  readonly storedAt: number;
  /** The segment that is missing there, if the archive goes on after it. */
  readonly missing: string | undefined;
}

/** The file that recovery reads a position from. That of a fork belongs to the later timeline. */
function segmentAt(lsn: bigint, { timeline, forks }: Wal): string {
  const start = lsn - (lsn % SEGMENT_BYTES);
  return segmentName(forks.find((fork) => fork.lsn >= start + SEGMENT_BYTES)?.term ?? timeline, start, SEGMENT_BYTES);
}

function isAlive({ timeline, stop }: Base, wal: Wal): boolean {
  return isOnHistory({ term: timeline, lsn: stop }, wal.timeline, wal.forks);
}

/** Gives how far recovery can go from any base. */
function reachIn(wal: Wal): (base: Base) => Reach {
  const starts = [...wal.segments.keys()]
    .map((name) => [name, segmentStart(name, SEGMENT_BYTES)] as const)
    .flatMap(([name, start]) => (segmentAt(start, wal) === name ? [start] : []));
  const held = new Set(starts);
  const ends = starts.map((start) => start + SEGMENT_BYTES).filter((end) => !held.has(end));
  ends.sort((a, b) => (a < b ? -1 : 1));
  return ({ start }) => {
    const first = start - (start % SEGMENT_BYTES);
    const end = held.has(first) ? (ends.find((each) => each > first) ?? first) : first;
    const storedAt = end > first ? (wal.segments.get(segmentAt(end - 1n, wal)) ?? 0) : 0;
    return { end, storedAt, missing: end === first || end !== ends.at(-1) ? segmentAt(end, wal) : undefined };
  };
}

export interface Window {
  /** The oldest backup from which every later moment can be reached. */
  readonly first: Base | undefined;
  /** The gap after the newest backup, if there is one. */
  readonly missing: string | undefined;
}

export function windowOf(backups: readonly Base[], wal: Wal): Window {
  const reachOf = reachIn(wal);
  const alive = backups.filter((backup) => isAlive(backup, wal));
  const newest = alive.at(-1);
  return { first: alive.find((backup) => !reachOf(backup).missing), missing: newest && reachOf(newest).missing };
}

export interface Route<B extends Base> {
  readonly base: B;
  /** The timeline to follow. */
  readonly timeline: number;
  /** Replay ends here or sooner. */
  readonly end: bigint;
}

/** No base of the archive lies before the target, so another archive may be the one that is meant. */
export class OutOfRange extends Error {}

/** How long WAL that has been written may take to reach the archive. */
const ARRIVAL_MS = 600_000;

/** The way to a target, from the newest base before it. Throws, with the cause, if there is none. */
export function routeTo<B extends Base>(target: Target, bases: readonly B[], wal: Wal): Route<B> {
  if (target.backup !== undefined) {
    const base = bases.find(({ label }) => label === target.backup);
    if (!base) throw new OutOfRange(`there is no backup ${target.backup}`);
    return { base, timeline: base.timeline, end: base.stop };
  }
  const time = target.time === undefined ? undefined : instantOf(target.time);
  const lsn = target.lsn === undefined ? undefined : parseLsn(target.lsn.toUpperCase());
  const alive = bases.filter((base) => isAlive(base, wal));
  const base = alive.findLast(
    ({ finished, stop }) => finished.getTime() <= (time ?? Infinity) && stop <= (lsn ?? stop),
  );
  const wanted = target.time ?? target.lsn;
  if (!base) {
    const [oldest] = alive;
    if (!oldest) throw new OutOfRange("it has no backup");
    const earliest = time === undefined ? formatLsn(oldest.stop) : oldest.finished.toISOString();
    throw new OutOfRange(`${wanted} is before the earliest point that can be restored, ${earliest}`);
  }
  // A mistyped position would otherwise strike when the database has got there.
  if (lsn !== undefined && (wal.segments.get(segmentAt(lsn, wal)) ?? 0) > (target.asked ?? Infinity) + ARRIVAL_MS) {
    throw new Error(
      `${wanted} reached the archive long after it was asked for. If it is right, remove spec.restore and ask again`,
    );
  }
  const { end, storedAt, missing } = reachIn(wal)(base);
  const reached = time !== undefined ? time < storedAt + 1000 : lsn !== undefined ? lsn < end : !missing;
  if (reached && end >= base.stop) return { base, timeline: wal.timeline, end: lsn ?? end };
  if (missing) {
    throw new Error(
      `WAL file ${missing} is missing, so backup ${base.label} reaches only to position ${formatLsn(end)}`,
    );
  }
  const latest = time === undefined ? formatLsn(end) : `about ${new Date(storedAt).toISOString()}`;
  throw new Error(`${wanted ?? base.label} is after the end of the archived WAL, ${latest}`);
}

/** Whether another archive was written to between a base and the target, and so had the cluster's data by then. */
export function isSuperseded({ finished }: Base, target: Target, other: Wal): boolean {
  const until = target.time === undefined ? Infinity : instantOf(target.time);
  return (
    target.backup === undefined && [...other.segments.values()].some((at) => at > finished.getTime() && at < until)
  );
}

import { includes, isAttended } from "../protocol/quorum.ts";
import type { Running, Upstream } from "../protocol/situation.ts";
import { append, contains, upTo } from "./ledger.ts";
import type { Machine, Postgres, Wal, World } from "./world.ts";

/** The machine at that address, if it can be reached and runs a primary in that term, as a slot's name ensures. */
export function sourceAt(world: World, from: Machine, { term, address }: Upstream): Machine | undefined {
  const machine = world.machines.find((each) => each.address === address);
  const postgres = machine?.agent?.postgres;
  const leads = postgres?.recovered && postgres.mode.as === "primary" && postgres.mode.term === term;
  return machine && leads && world.connects(from, machine) ? machine : undefined;
}

/** What the agent can find out about its server. */
export function inspect(world: World, postgres: Postgres, wal: Wal): Running {
  const { mode, followers, mark, streaming } = postgres;
  // PostgreSQL replays only what is on disk, so a crash cannot undo consistency. A position is where replay has ended.
  const answers = postgres.recovered && wal.synced.lsn >= wal.consistentAt;
  const standby = answers && mode.as === "standby";
  if (standby && !mode.upstream) wal.synced = wal.written;
  if (mode.as === "standby" || !mode.quorum || isAttended(mode.quorum, followers)) postgres.attendedAt = world.now;
  return {
    mode,
    answers,
    streaming,
    starvedAt: standby && !streaming ? wal.written.lsn : undefined,
    position: standby && !mode.upstream ? wal.written : undefined,
    followers,
    mark,
    unattendedMs: world.now - postgres.attendedAt,
  };
}

/** How far one exchange between a standby and its primary gets. */
export type Progress = "written" | "synced" | "reported";

/** A standby receives up to `entries` more of its upstream's WAL. */
export function stream(world: World, machine: Machine, entries: bigint, progress: Progress): void {
  const [postgres, wal] = [machine.agent?.postgres, machine.disk.data];
  if (!postgres?.recovered || !wal || postgres.obeyed.as !== "standby") return;
  const { upstream } = postgres.obeyed;
  const source = upstream && sourceAt(world, machine, upstream);
  const [primary, theirs] = [source?.agent?.postgres, source?.disk.data];
  postgres.streaming = false;
  if (!source || !primary || !theirs || wal.written.lsn < theirs.oldest) return;

  // Like PostgreSQL, a standby that is past the fork receives nothing, but reports its own position all the same.
  if (contains(theirs.synced, wal.written)) {
    postgres.streaming = postgres.mode === postgres.obeyed;
    wal.written = upTo(theirs.synced, wal.written.lsn + entries);
  }
  if (progress === "written") return;
  wal.synced = wal.written;
  if (progress === "synced") return;

  const { name, disk } = machine;
  const known = primary.followers.find((each) => each.name === name);
  const same = known?.incarnation === disk.incarnation;
  const flushed = wal.synced.lsn;
  if (same && known.flushed === flushed && known.caughtUp) return;
  const caughtUp = (same && known.caughtUp) || flushed >= theirs.synced.lsn;
  const follower = { name, incarnation: disk.incarnation, flushed, caughtUp, counted: false };
  primary.followers = [...primary.followers.filter((each) => each !== known), follower];
  release(world, source);
}

/** A client commits, if it is let in. */
export function commit(world: World, machine: Machine): void {
  const [postgres, wal] = [machine.agent?.postgres, machine.disk.data];
  if (!wal || postgres?.mode.as !== "primary" || !postgres.mode.open) return;
  wal.written = append(wal.written, postgres.mode.term);
  wal.synced = wal.written;
  release(world, machine);
}

/** Acknowledges the commits that enough of the listed standbys have reported. */
export function release(world: World, machine: Machine): void {
  const [postgres, wal] = [machine.agent?.postgres, machine.disk.data];
  if (!wal || postgres?.mode.as !== "primary") return;
  const { term, quorum, open } = postgres.mode;
  if (!quorum || !open) return;
  const reports = postgres.followers
    .filter((follower) => follower.caughtUp && includes(quorum, follower))
    .map(({ flushed }) => flushed)
    .sort((a, b) => (a < b ? 1 : -1));
  const lsn = quorum.count === 0 ? wal.synced.lsn : reports[quorum.count - 1];
  if (lsn !== undefined) world.ledger.acknowledge(term, upTo(wal.synced, lsn));
}

/** The primary notices which of its standbys have gone. */
export function timeOutFollowers(world: World, machine: Machine): void {
  const postgres = machine.agent?.postgres;
  if (postgres?.mode.as !== "primary") return;
  postgres.followers = postgres.followers.filter(({ name, incarnation }) =>
    world.machines.some(
      ({ disk, agent, paused, name: other }) =>
        other === name && disk.incarnation === incarnation && !paused && agent?.postgres?.streaming,
    ),
  );
}

import { sleep } from "trimtab";
import { memberNames } from "../api/names.ts";
import { applicationName, type Follower } from "../protocol/quorum.ts";
import { namedMembers } from "../protocol/record.ts";
import { PEERS_SLOT, slotName } from "../protocol/slots.ts";
import { parseLsn, SEGMENT_BYTES } from "../protocol/wal.ts";
import type { Parts, Turn } from "./role.ts";
import type { Session } from "./session.ts";
import { keepSlots, slotsOf } from "./slots.ts";
import { reserveTimeline } from "./timelines.ts";

export interface Flock {
  readonly followers: readonly (Follower & { readonly lagBytes: number })[];
  /** Where the WAL begins that some standby still needs. Absent if it has none. */
  readonly needed: bigint | undefined;
}

/** Gives each standby one slot, drops those of members that have left, and sees who is attached. */
export async function tendStandbys(session: Session, term: number, { self, record, plan }: Turn): Promise<Flock> {
  const standbys = [...memberNames(self.cluster, plan.replicas), ...namedMembers(record)];
  const members = new Map(standbys.filter((name) => name !== self.name).map((name) => [slotName(term, name), name]));
  const own = [...members.keys()];
  let slots = await slotsOf(session);
  // A new slot holds only recent WAL, so the one from this server's time as a standby stays until all have attached.
  const attached = own.every((name) => slots.some((slot) => slot.name === name && slot.active));
  const inherited = !attached && slots.some(({ name, lost }) => name === PEERS_SLOT && !lost);
  await keepSlots(session, slots, inherited ? [...own, PEERS_SLOT] : own);
  if (!attached) slots = await slotsOf(session);

  const [first] = slots.flatMap(({ start }) => (start ? [parseLsn(start)] : [])).sort((a, b) => (a < b ? -1 : 1));
  // A finer position would only make news of every commit.
  const needed = first === undefined ? undefined : first - (first % SEGMENT_BYTES);
  return { followers: await followersOf(session, term, members), needed };
}

export async function endOfWal(session: Session): Promise<bigint> {
  return parseLsn((await session.row<{ lsn: string }>("select pg_current_wal_flush_lsn() as lsn")).lsn);
}

/** Ends recovery on the timeline of this term. If it throws, the server is in no known state. */
export async function promote({ volume, clock, signal }: Parts, session: Session, term: number): Promise<void> {
  await reserveTimeline(volume.dataDir, term);
  // Sessions that were opened for reading would become writable.
  await session.rows(
    "select pg_terminate_backend(pid) from pg_stat_activity where backend_type = 'client backend' and client_addr is not null",
  );
  await session.rows("select pg_promote(false)");
  while ((await session.row<{ recovering: boolean }>("select pg_is_in_recovery() as recovering")).recovering) {
    await sleep(clock, 10, signal);
  }
  const { file } = await session.row<{ file: string }>("select pg_walfile_name(pg_current_wal_lsn()) as file");
  const timeline = Number.parseInt(file.slice(0, 8), 16);
  if (timeline !== term) throw new Error(`PostgreSQL was promoted to timeline ${timeline}, in term ${term}`);
}

interface Sender {
  readonly slot: string;
  readonly name: string;
  readonly flushed: string;
  readonly lagBytes: number;
  readonly caughtUp: boolean;
  readonly counted: boolean;
}

async function followersOf(
  session: Session,
  term: number,
  members: ReadonlyMap<string, string>,
): Promise<Flock["followers"]> {
  const prefix = applicationName(term, "");
  const rows = await session.rows<Sender>(
    `select s.slot_name as slot, r.application_name as name, r.flush_lsn as flushed,
       (pg_current_wal_flush_lsn() - coalesce(r.replay_lsn, r.flush_lsn))::float8 as "lagBytes",
       r.state = 'streaming' as "caughtUp", r.sync_priority > 0 as counted
     from pg_stat_replication r join pg_replication_slots s on s.active_pid = r.pid
     where r.application_name ~ ('^' || $1 || '[a-z0-9]{1,32}$') and r.flush_lsn is not null`,
    prefix,
  );
  return rows.flatMap(({ slot, name, flushed, ...rest }) => {
    const member = members.get(slot);
    const incarnation = name.slice(prefix.length);
    return member ? [{ name: member, incarnation, flushed: parseLsn(flushed), ...rest }] : [];
  });
}

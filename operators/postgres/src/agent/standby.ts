import type { Parameters } from "../config/postgresql-conf.ts";
import { applicationName, NOBODY } from "../protocol/quorum.ts";
import type { Upstream } from "../protocol/situation.ts";
import { PEERS_SLOT, slotName } from "../protocol/slots.ts";
import { formatLsn, type Position, parseLsn } from "../protocol/wal.ts";
import type { Postmaster } from "./postmaster.ts";
import type { Parts, Turn } from "./role.ts";
import type { Session } from "./session.ts";
import { keepSlots, slotsOf } from "./slots.ts";
import { primaryConninfo } from "./source.ts";

export function standbyParameters(parts: Parts, turn: Turn, upstream: Upstream | undefined): Parameters {
  // A vote waits for replay to end, so no query may hold replay up.
  const fenced = {
    max_standby_streaming_delay: "0",
    max_standby_archive_delay: "0",
    wal_retrieve_retry_interval: "1s",
  };
  if (!upstream) return { synchronous_standby_names: NOBODY, primary_conninfo: "", primary_slot_name: "", ...fenced };
  // A WAL receiver ignores connect_timeout, and would wait minutes for a node that drops its packets.
  const extra = { application_name: applicationName(upstream.term, turn.self.incarnation), tcp_user_timeout: "15000" };
  return {
    synchronous_standby_names: NOBODY,
    primary_conninfo: primaryConninfo(parts, turn, upstream, extra),
    primary_slot_name: slotName(upstream.term, turn.self.name),
  };
}

export interface Recovery {
  readonly streaming: boolean;
  /** Where it has replayed all the WAL that it found, if it now asks for more. */
  readonly starvedAt: bigint | undefined;
}

export async function recoveryOf(session: Session): Promise<Recovery> {
  const { streaming, starved, lsn } = await session.row<{ streaming: boolean; starved: boolean; lsn: string }>(
    `select exists (select from pg_stat_wal_receiver where status = 'streaming') as streaming,
       exists (select from pg_stat_activity where backend_type = 'startup'
         and wait_event in ('RecoveryRetrieveRetryInterval', 'RecoveryWalStream')) as starved,
       greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn(), '0/0') as lsn`,
  );
  return { streaming, starvedAt: starved && !streaming ? parseLsn(lsn) : undefined };
}

/** A primary writes every second, and a receiver that hears nothing ends by itself, unless it hangs. */
export async function isReceiverHung(session: Session): Promise<boolean> {
  const sql =
    "select from pg_stat_wal_receiver where status = 'streaming' and last_msg_receipt_time < now() - interval '30s'";
  return (await session.rows(sql)).length > 0;
}

/**
 * The last record of a standby that has no upstream, once it is certain that no other lies on its disk or can arrive.
 * It is `unsure` if more was received than replayed: that is half a record, or one that replay has yet to find.
 */
export async function finalPosition(run: Postmaster, session: Session): Promise<Position | "replaying" | "unsure"> {
  const { idle, paused } = await session.row<{ idle: boolean; paused: boolean }>(
    `select pg_is_wal_replay_paused() as paused, not exists (select from pg_stat_wal_receiver) and exists (
       select from pg_stat_activity where backend_type = 'startup' and wait_event = 'RecoveryRetrieveRetryInterval') as idle`,
  );
  if (paused) await session.rows("select pg_wal_replay_resume()");
  if (!idle) return "replaying";
  const { behind, lsn } = await session.row<{ behind: boolean | null; lsn: string }>(
    "select lsn, pg_last_wal_receive_lsn() > lsn as behind from pg_last_wal_replay_lsn() as lsn",
  );
  if (behind) return "unsure";
  // SQL gives only the timeline of the last checkpoint.
  const [system] = await run.aside<{ timeline: string | number }>("IDENTIFY_SYSTEM", { replication: "database" });
  return system ? { term: Number(system.timeline), lsn: parseLsn(lsn) } : "replaying";
}

/**
 * Slots do not replicate, so a standby holds back by itself what the primary holds back for the others.
 * It also keeps all since its last checkpoint, which is where a primary that has been rewound begins.
 */
export async function keepWalForPeers(session: Session, needed: bigint): Promise<void> {
  await keepSlots(session, await slotsOf(session), [PEERS_SLOT]);
  await session.rows(
    `select pg_replication_slot_advance(slot_name, least($2, redo_lsn))
     from pg_replication_slots, pg_control_checkpoint() where slot_name = $1 and restart_lsn < least($2, redo_lsn)`,
    PEERS_SLOT,
    formatLsn(needed),
  );
}

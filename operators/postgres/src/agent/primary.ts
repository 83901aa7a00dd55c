import { memberNames, SUPERUSER } from "../api/names.ts";
import type { Credentials } from "../protocol/credentials.ts";
import {
  applicationName,
  type Follower,
  holds,
  isAttended,
  isObeyed,
  nextQuorums,
  standbyNames,
} from "../protocol/quorum.ts";
import { namedMembers, type Quorum, quorumInForce } from "../protocol/record.ts";
import type { Problem } from "../protocol/report.ts";
import { SLOT_PREFIX, type Slot, slotChanges, slotName } from "../protocol/slots.ts";
import { parseLsn } from "../protocol/wal.ts";
import { ensureAccounts } from "./accounts.ts";
import { collationOf, collationProblem } from "./collation.ts";
import { type Outcome, type Parts, TERM_PARAMETER, type Turn } from "./role.ts";
import type { Wanted } from "./server.ts";
import type { Session } from "./session.ts";

/** How long a standby may take to attach again before the primary of two goes on without it. */
const DESERTED_AFTER_MS = 5000;

/** What is known of one run of the server. A restart forgets it. */
interface Tenure {
  readonly run: object | undefined;
  readonly collation: string;
  /** Whether it has opened to clients. */
  open: boolean;
  accounts?: Credentials;
  /** The `synchronous_standby_names` in force, and the end of the WAL at a moment when it already was. */
  names?: string;
  mark?: bigint | undefined;
  /** Whether commits are certain to wait for standbys. */
  waiting: boolean;
  attendedAt: number;
}

export async function initialize({ volume, programs, signal }: Parts): Promise<void> {
  const flags = ["--data-checksums", "--encoding=UTF8", "--locale=C.UTF-8", "--auth=reject", "--no-instructions"];
  await volume.replaceData(async (dir) => {
    await programs.run("initdb", ["--pgdata", dir, "--username", SUPERUSER, ...flags], signal);
  });
}

/** Runs the primary: its accounts, its slots, its quorum, and the gate that admits clients. */
export class Primary {
  readonly #parts: Parts;
  #tenure: Tenure | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async step(turn: Turn): Promise<Outcome> {
    const { server, clock } = this.#parts;
    const { record, plan, credentials } = turn;
    const quorum = quorumInForce(record);
    const names = standbyNames(record.term, quorum);
    const role = { synchronous_standby_names: names, [TERM_PARAMETER]: String(record.term) };
    const wanted = (open: boolean): Wanted => ({ plan, credentials, open, role: () => role });

    let session = await server.ensureStarted(wanted(false));
    if (!session) return { state: "Starting" };
    const tenure = await this.#tenureOf(session);
    session = await server.configure(wanted(tenure.open));
    if (tenure.accounts !== credentials) {
      await ensureAccounts(session, credentials);
      tenure.accounts = credentials;
    }

    const members = await keepSlots(session, turn);
    const followers = await followersOf(session, record.term, members);
    const confirmed = await confirm(session, tenure, names, quorum, followers);
    const attended = isAttended(quorum, followers);
    if (attended) tenure.attendedAt = clock.monotonic();

    // Recovery has made commits visible that were still waiting for standbys. Nobody may see them before those have them.
    const unfit = collationProblem(tenure.collation, turn);
    if (!tenure.open && confirmed && !unfit) {
      session = await server.configure(wanted(true));
      tenure.open = true;
    }

    const deserted = clock.monotonic() - tenure.attendedAt > DESERTED_AFTER_MS;
    const quorums = nextQuorums(record, plan, { followers, confirmed, deserted }) ?? record.quorums;
    const collation = unfit ? record.collation : tenure.collation;
    const changed = quorums !== record.quorums || collation !== record.collation;
    return {
      state: tenure.open ? "Serving" : "Starting",
      ready: tenure.open,
      problem: unfit ?? (attended ? undefined : awaitingStandbys(quorum, tenure.open)),
      facts: await server.review(session),
      swap: changed ? { ...record, quorums, collation } : undefined,
    };
  }

  async #tenureOf(session: Session): Promise<Tenure> {
    const { server, clock } = this.#parts;
    if (this.#tenure && this.#tenure.run === server.run) return this.#tenure;
    const { run } = server;
    const collation = await collationOf(session);
    this.#tenure = { run, collation, open: false, waiting: false, attendedAt: clock.monotonic() };
    return this.#tenure;
  }
}

/** Whether the quorum in force holds every commit from before it came into force. */
async function confirm(
  session: Session,
  tenure: Tenure,
  names: string,
  quorum: Quorum,
  followers: readonly Follower[],
): Promise<boolean> {
  if (tenure.names !== names) Object.assign(tenure, { names, mark: undefined });
  // It is the checkpointer that turns waiting on, and a checkpoint shows that it has read the setting.
  if (quorum.count > 0 && !tenure.waiting) await session.rows("checkpoint");
  tenure.waiting = quorum.count > 0;
  if (tenure.mark === undefined) {
    if (!isObeyed(quorum, followers)) return false;
    tenure.mark = parseLsn((await session.row<{ lsn: string }>("select pg_current_wal_flush_lsn() as lsn")).lsn);
  }
  return holds(quorum, followers, tenure.mark);
}

/** Gives each standby one slot, and drops those of members that have left. Returns the members by slot. */
async function keepSlots(session: Session, { self, record, plan }: Turn): Promise<Map<string, string>> {
  const standbys = [...memberNames(self.cluster, plan.replicas), ...namedMembers(record)];
  const members = new Map(
    standbys.filter((name) => name !== self.name).map((name) => [slotName(record.term, name), name]),
  );
  const slots = await session.rows<Slot>(
    `select slot_name as name, coalesce(wal_status = 'lost', false) as lost from pg_replication_slots
     where slot_type = 'physical' and starts_with(slot_name, $1)`,
    SLOT_PREFIX,
  );
  const { drop, create } = slotChanges(slots, [...members.keys()]);
  for (const name of drop) {
    await session.rows(
      "select pg_terminate_backend(active_pid, 2000) from pg_replication_slots where slot_name = $1",
      name,
    );
    await session.rows(
      "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = $1 and not active",
      name,
    );
  }
  for (const name of create) await session.rows("select pg_create_physical_replication_slot($1, true)", name);
  return members;
}

async function followersOf(session: Session, term: number, members: ReadonlyMap<string, string>): Promise<Follower[]> {
  const prefix = applicationName(term, "");
  const rows = await session.rows<{ slot: string; name: string; flushed: string; caughtUp: boolean; counted: boolean }>(
    `select s.slot_name as slot, r.application_name as name, r.flush_lsn as flushed,
       r.state = 'streaming' as "caughtUp", r.sync_priority > 0 as counted
     from pg_stat_replication r join pg_replication_slots s on s.active_pid = r.pid
     where r.application_name ~ ('^' || $1 || '[a-z0-9]{1,32}$') and r.flush_lsn is not null`,
    prefix,
  );
  return rows.flatMap(({ slot, name, flushed, caughtUp, counted }) => {
    const member = members.get(slot);
    const incarnation = name.slice(prefix.length);
    return member ? [{ name: member, incarnation, flushed: parseLsn(flushed), caughtUp, counted }] : [];
  });
}

function awaitingStandbys({ count, standbys }: Quorum, open: boolean): Problem {
  const needed = `${count} of ${standbys.map(({ name }) => name).join(", ")}`;
  return {
    reason: "AwaitingStandbys",
    message: `${open ? "commits wait for" : "it admits no client without"} ${needed}`,
  };
}

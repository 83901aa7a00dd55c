import { stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "trimtab";
import type { Parameters } from "../config/postgresql-conf.ts";
import { standbyFloors } from "../config/standby-floors.ts";
import { applicationName, NOBODY } from "../protocol/quorum.ts";
import { slotName } from "../protocol/slots.ts";
import { parseLsn } from "../protocol/wal.ts";
import { collationOf, collationProblem } from "./collation.ts";
import { writeDurably } from "./durable.ts";
import { type Outcome, type Parts, TERM_PARAMETER, type Turn } from "./role.ts";
import type { Wanted } from "./server.ts";
import { oldestWalOfPrimary, primaryConninfo } from "./source.ts";
import { dataIn, STANDBY_SIGNAL } from "./volume.ts";

interface Recovery {
  readonly streaming: boolean;
  /** It has replayed all the WAL that it holds, and asks for more. */
  readonly starved: boolean;
  readonly position: string;
}

const RECOVERY: string = `select exists (select from pg_stat_wal_receiver where status = 'streaming') as streaming,
  exists (select from pg_stat_activity where backend_type = 'startup'
    and wait_event in ('RecoveryRetrieveRetryInterval', 'RecoveryWalStream')) as starved,
  greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn(), '0/0') as position`;

/** Runs a standby: clones the primary, follows it, and clones again when the WAL to catch up from is gone. */
export class Standby {
  readonly #parts: Parts;
  readonly #onCloning: () => void;
  #control: { changedAt: number; values: ReadonlyMap<string, string> } | undefined;
  #collation: { run: object | undefined; value: string } | undefined;

  constructor(parts: Parts, onCloning: () => void) {
    this.#parts = parts;
    this.#onCloning = onCloning;
  }

  /** Data that the member already has stays until the copy is complete. */
  async clone(turn: Turn): Promise<Outcome> {
    const parts = this.#parts;
    const { self, record, credentials } = turn;
    try {
      await oldestWalOfPrimary(parts, turn);
    } catch (error) {
      return { state: "Waiting", problem: unreachable(turn, error) };
    }
    this.#onCloning();
    await parts.server.stop();
    await parts.files.writeCredentials(credentials);
    await parts.volume.replaceData(async (dir) => {
      // Under the member's own name, the WAL stream of the copy would acknowledge commits.
      const source = primaryConninfo(parts, turn, { application_name: "clone", options: "-c wal_sender_timeout=2min" });
      const flags = ["--wal-method=stream", "--checkpoint=fast", "--no-manifest", "--no-password"];
      const slot = slotName(record.term, self.name);
      await parts.programs.run(
        "pg_basebackup",
        ["--pgdata", dir, "--dbname", source, "--slot", slot, ...flags],
        parts.signal,
      );
      await oldestWalOfPrimary(parts, turn);
      if ((await dataIn(dir)).system.id !== record.system.id) throw new Error("The copy is of another database");
      await writeDurably(join(dir, STANDBY_SIGNAL), "");
    });
    return { state: "Starting" };
  }

  async follow(turn: Turn): Promise<Outcome> {
    const { server } = this.#parts;
    const { plan, credentials } = turn;
    const control = await this.#controlData();
    const role = (owners: Parameters): Parameters => ({ ...standbyFloors(owners, control), ...this.#parameters(turn) });
    const wanted = (open: boolean): Wanted => ({ plan, credentials, role, open });

    let session = await server.ensureStarted(wanted(false));
    if (!session) return { state: "Starting" };
    if (!this.#collation || this.#collation.run !== server.run) {
      this.#collation = { run: server.run, value: await collationOf(session) };
    }
    const unfit = collationProblem(this.#collation.value, turn);
    session = await server.configure(wanted(!unfit));
    const facts = await server.review(session);
    const { streaming, starved, position } = await session.row<Recovery>(RECOVERY);
    if (streaming) return { state: "Streaming", ready: !unfit, problem: unfit, facts };

    let oldest: bigint;
    try {
      oldest = await oldestWalOfPrimary(this.#parts, turn);
    } catch (error) {
      // Reads are most wanted while the primary is away.
      return { state: "Waiting", ready: !unfit, problem: unfit ?? unreachable(turn, error), facts };
    }
    if (starved && parseLsn(position) < oldest) return this.clone(turn);
    const message = `it does not stream from ${turn.record.primary.name} yet`;
    return { state: "Waiting", problem: unfit ?? { reason: "NotStreaming", message }, facts };
  }

  #parameters(turn: Turn): Parameters {
    const { term } = turn.record;
    const name = applicationName(term, turn.self.incarnation);
    return {
      primary_conninfo: primaryConninfo(this.#parts, turn, { application_name: name }),
      primary_slot_name: slotName(term, turn.self.name),
      synchronous_standby_names: NOBODY,
      [TERM_PARAMETER]: String(term),
    };
  }

  async #controlData(): Promise<ReadonlyMap<string, string>> {
    const { programs, volume } = this.#parts;
    const { mtimeMs } = await stat(join(volume.dataDir, "global", "pg_control"));
    if (this.#control?.changedAt !== mtimeMs) {
      this.#control = { changedAt: mtimeMs, values: await programs.controlData(volume.dataDir) };
    }
    return this.#control.values;
  }
}

function unreachable({ record }: Turn, error: unknown): Outcome["problem"] {
  return { reason: "PrimaryUnreachable", message: `it cannot use ${record.primary.name}: ${messageOf(error)}` };
}

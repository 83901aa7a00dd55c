import { MAX_REPLICAS, ordinalOf } from "../api/names.ts";
import type { Beat } from "../protocol/beat.ts";
import type { Follower, Policy } from "../protocol/quorum.ts";
import { BLANK_RECORD, type ClusterRecord, namedMembers, type System } from "../protocol/record.ts";
import type { Action, Lineage, Mode } from "../protocol/situation.ts";
import { type Entry, Ledger } from "./ledger.ts";

export const SYSTEM: System = { id: "1", major: 16 };

/** Ways to break the protocol, for showing that the simulator notices. */
export type Flaw = "no fence" | "smaller quorum" | "wiped member votes" | "promise before fsync";

export interface Disk {
  readonly incarnation: string;
  /** What the agent reads back, and what outlasts a power cut. */
  promised?: ClusterRecord | undefined;
  syncedPromise?: ClusterRecord | undefined;
  lineage?: Lineage | undefined;
  data?: Wal | undefined;
}

export interface Wal {
  standby: boolean;
  written: Entry;
  synced: Entry;
  /** The first entry that the server could still send. */
  oldest: bigint;
  /** After a rewind, the server takes no connection until it has streamed up to here. */
  consistentAt: bigint;
}

export interface Postgres {
  mode: Mode;
  /** The mode that replication obeys. Only a flaw makes it differ. */
  obeyed: Mode;
  recovered: boolean;
  streaming: boolean;
  /** As the primary last heard from each. They outlast the standby, until their connection times out. */
  followers: readonly Follower[];
  mark?: bigint | undefined;
  attendedAt: number;
}

/** What a pod loses when it ends. */
export interface Agent {
  view: ClusterRecord;
  /** Decided, and not yet carried out. `copy` is what a clone or a rewind has read so far. */
  pending?: { readonly action: Action; copy?: Entry } | undefined;
  last?: Action | undefined;
  beat?: Beat;
  readonly heard: ({ readonly beat: Beat; readonly at: number } | undefined)[];
  since: number;
  crashed: boolean;
  postgres?: Postgres | undefined;
}

export interface Machine {
  readonly ordinal: number;
  readonly name: string;
  address: string;
  disk: Disk;
  agent?: Agent | undefined;
  /** Powered off, so that its pod is not started again. */
  off: boolean;
  paused: boolean;
  /** Its heartbeats are lost while its WAL still flows, which makes a false alarm. */
  muted: boolean;
  /** It hears neither heartbeats nor the API server, and goes on with what it knows. */
  deaf: boolean;
  /** It reaches the API server, and its watch delivers. */
  online: boolean;
  watching: boolean;
  /** A bit for each machine to which it cannot open a connection. */
  blocked: number;
  /** The term in which it is to clone its primary, though its data works. */
  copyIn?: number | undefined;
}

/** A cluster's machines, its API server and the network between them. */
export class World {
  readonly ledger: Ledger = new Ledger();
  readonly machines: readonly Machine[];
  /** Every record that the Lease has held, by serial. */
  readonly records: ClusterRecord[] = [BLANK_RECORD];
  /** Swaps that were sent, and may still land. */
  readonly inFlight: ClusterRecord[] = [];
  readonly flaw: Flaw | undefined;
  policy: Policy;
  apiUp: boolean = true;
  now: number = 0;
  /** How many pods it takes to run every member that the record names. */
  podsNamed: number = 0;
  #names: number = 0;

  constructor(policy: Policy, flaw?: Flaw) {
    this.policy = policy;
    this.flaw = flaw;
    this.machines = Array.from({ length: MAX_REPLICAS }, (_, ordinal) => ({
      ordinal,
      name: `db-${ordinal}`,
      address: this.newName(),
      disk: { incarnation: this.newName() },
      agent: undefined,
      off: false,
      paused: false,
      muted: false,
      deaf: false,
      online: true,
      watching: true,
      blocked: 0,
    }));
  }

  get record(): ClusterRecord {
    return this.records[this.records.length - 1] ?? BLANK_RECORD;
  }

  newName(): string {
    return `n${this.#names++}`;
  }

  compareAndSwap(next: ClusterRecord): void {
    if (!this.apiUp || next.serial !== this.records.length) return;
    this.records.push(next);
    this.podsNamed = Math.max(...namedMembers(next).map(ordinalOf)) + 1;
  }

  connects(from: Machine, to: Machine): boolean {
    return to.agent !== undefined && !to.paused && (from.blocked & (1 << to.ordinal)) === 0;
  }

  /** @param staleBy how far behind the API server's cache is that gives the agent its first record */
  startPod(machine: Machine, staleBy: number = 0): void {
    const view = this.records[Math.max(0, this.records.length - 1 - staleBy)] ?? BLANK_RECORD;
    machine.agent = { view, pending: undefined, heard: [], since: this.now, crashed: false, postgres: undefined };
  }

  /** Whatever was not synced is lost. */
  crash(machine: Machine): void {
    const { disk } = machine;
    machine.agent = undefined;
    machine.paused = false;
    disk.promised = disk.syncedPromise;
    if (disk.data) disk.data.written = disk.data.synced;
  }

  wipe(machine: Machine): void {
    this.crash(machine);
    machine.disk = { incarnation: this.flaw === "wiped member votes" ? machine.disk.incarnation : this.newName() };
  }

  heal(): void {
    this.apiUp = true;
    for (const machine of this.machines) {
      Object.assign(machine, {
        off: false,
        paused: false,
        muted: false,
        deaf: false,
        online: true,
        watching: true,
        blocked: 0,
      });
    }
  }
}

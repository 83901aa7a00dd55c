import type { Beat } from "./beat.ts";
import type { Follower, Policy } from "./quorum.ts";
import { type ClusterRecord, type Leader, type Quorum, revised, type System } from "./record.ts";
import type { Data, MemberState, Problem } from "./report.ts";
import type { Position } from "./wal.ts";

export const LINEAGES = ["leader", "demoted", "follower", "rewinding", "rewound"] as const;

/** How a volume's data stands to the leader of a term. It is written before the step that it allows. */
export interface Lineage {
  readonly term: number;
  /** Data that is `rewinding` is unusable. `rewound` data becomes usable by streaming from that leader. */
  readonly as: (typeof LINEAGES)[number];
}

/** A data directory that is not in use, because of a major upgrade. */
export interface Spare {
  readonly system: System;
  /** Its files are shared with the data that was made from it. */
  readonly linked: boolean;
  /** This member made it with `pg_upgrade`. */
  readonly made: boolean;
}

/** A member as its own agent finds it. */
export interface Self extends Leader {
  readonly cluster: string;
  /** The majors whose programs it has. */
  readonly majors: readonly number[];
  readonly data: Data | undefined;
  readonly spares?: readonly Spare[];
  /** Complete data that a restore has made. */
  readonly restored?: readonly System[];
  readonly lineage: Lineage | undefined;
  /** The record on its volume. It is the member's promise to have no more to do with any earlier term. */
  readonly promised: ClusterRecord | undefined;
  /** Its server cannot be brought to take connections on this data. */
  readonly broken: boolean;
  /** Its pod is being deleted. */
  readonly leaving?: boolean;
  /** Why `pg_upgrade` failed in this term. */
  readonly upgradeFailure?: string | undefined;
}

/** The leader that a standby streams from, and counts for. */
export interface Upstream {
  readonly term: number;
  readonly name: string;
  readonly address: string;
}

/** The settings that decide a server's part in replication. `open` admits clients. */
export type Mode =
  | { readonly as: "standby"; readonly upstream: Upstream | undefined; readonly open: boolean }
  /** Without a quorum, no commit is ever acknowledged. */
  | { readonly as: "primary"; readonly term: number; readonly quorum: Quorum | undefined; readonly open: boolean };

/** A PostgreSQL server that has been started. */
export interface Running {
  readonly mode: Mode;
  /** Until it takes connections, the fields below say nothing. */
  readonly answers: boolean;
  /** Why it must admit no client. */
  readonly unfit?: Problem | undefined;
  /** The versions of the libraries that it orders text by. */
  readonly collation?: string;
  /** It needs a restart in its pod, as for settings that the primary must have before any standby. */
  readonly mustRestart?: boolean;
  readonly streaming?: boolean;
  /** Where a standby has run out of WAL. */
  readonly starvedAt?: bigint | undefined;
  /** The end of all WAL that a standby holds. Known only once it has no upstream, and can receive no more. */
  readonly position?: Position | undefined;
  readonly followers?: readonly Follower[];
  /** The end of the WAL when the action `mark` was carried out. Another quorum clears it. */
  readonly mark?: bigint | undefined;
  /** For how long too few standbys have been attached for commits to return. */
  readonly unattendedMs?: number;
  /** It has gathered the statistics that an upgrade left it without. */
  readonly analyzed?: boolean;
}

/** What the server of the leader of a term says to a member that is not streaming from it. */
export interface Source {
  readonly term: number;
  readonly forks: readonly Position[];
  /** Where the WAL that it still has begins. */
  readonly oldest: bigint;
  /** `pg_rewind` can mistake a server for its former self until it has finished a checkpoint. */
  readonly checkpointed: boolean;
}

/** All that a member decides on. Any of it may be out of date, but for what it says of the member itself. */
export interface Situation {
  readonly self: Self;
  /** The record as the API server last showed it. */
  readonly lease: ClusterRecord;
  readonly policy: Policy;
  /** The last heartbeat of each other member that has been heard within `SILENCE_MS`. */
  readonly peers: readonly Beat[];
  readonly server: Running | undefined;
  readonly source: Source | undefined;
  /** For how long the promised record has had its present term, phase and leader. */
  readonly waitedMs: number;
}

/** A record that names a database and its primary. */
export type ActiveRecord = ClusterRecord & { readonly system: System; readonly primary: Leader };

export type Action =
  /** Compare-and-swap of `lease`. It may be lost, or land late. */
  | { readonly do: "swap"; readonly next: ClusterRecord }
  /** These two are on disk before the next action. */
  | { readonly do: "promise"; readonly record: ClusterRecord }
  | { readonly do: "note"; readonly lineage: Lineage }
  /** Starts the server in this mode, or reloads it. */
  | { readonly do: "run"; readonly mode: Mode }
  /** A `fast` stop sends attached standbys all WAL first. */
  | { readonly do: "stop"; readonly how: "fast" | "immediate" }
  /** `demote` makes the data of a stopped primary a standby's. */
  | { readonly do: "initialize" | "demote" | "mark" }
  /** Ends every client's session, and makes the standby a closed primary without a quorum, on timeline `term`. */
  | { readonly do: "promote"; readonly term: number }
  /** Both check their source before and after. A clone leaves the old data until it is complete. */
  | { readonly do: "rewind" | "clone"; readonly record: ActiveRecord; readonly upstream: Upstream }
  /** Stops the primary, and makes a spare of the new major from its data. */
  | { readonly do: "upgrade"; readonly major: number; readonly link: boolean }
  | { readonly do: "discard"; readonly major: number }
  /** Makes the linked spare of the record's major the data again. */
  | { readonly do: "unlink" }
  /** Makes the restored data that the record names the data. */
  | { readonly do: "adopt" }
  | { readonly do: "rest"; readonly state: MemberState; readonly problem?: Problem | undefined };

export function waiting(reason: string, message: string): Action {
  return { do: "rest", state: "Waiting", problem: { reason, message } };
}

/** Nothing if the Lease, as last seen, is older than `record`, since the swap would undo what came in between. */
export function swap({ lease }: Situation, record: ClusterRecord, changes: Partial<ClusterRecord>): Action | undefined {
  if (lease.serial !== record.serial) return undefined;
  return { do: "swap", next: revised(record, changes) };
}

export function leaderEntry({ name, incarnation, address }: Self): Leader {
  return { name, incarnation, address };
}

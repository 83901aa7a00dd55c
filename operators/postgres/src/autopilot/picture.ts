import type { ActionName, Options, Requests, State } from "../api/autopilot.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import type { Finding, Notice } from "./governor.ts";
import type { DiskReading, Outcome, ServerReading } from "./readings.ts";

export type Spec = Cluster["spec"];

/** One of the places for a server, as the autopilot sees it. */
export interface Server {
  readonly name: string;
  readonly podUid?: string | undefined;
  readonly incarnation?: string | undefined;
  /** It is ready, and serves or streams in the record's term. */
  readonly healthy: boolean;
  /** Why its pod cannot be made or placed. */
  readonly placeless?: string | undefined;
  /** Why its pod or its agent gets no further. */
  readonly failing?: string | undefined;
  /** It takes a clone, a backup or a restore, which a restart would undo. */
  readonly occupied?: boolean | undefined;
  /** Those of its pod. */
  readonly requests?: Requests | undefined;
  readonly capacityMiB?: number | undefined;
  readonly disk?: DiskReading | undefined;
  /** Only from a healthy member, and only if taken in the role that the record gives it. */
  readonly reading?: ServerReading | undefined;
  readonly outcome?: Outcome | undefined;
}

/** All that an action decides on. */
export interface Picture {
  readonly now: number;
  /** As the owner wrote it. */
  readonly declared: Spec;
  /** With the choices so far. */
  readonly spec: Spec;
  /** The size that every volume has reached. */
  readonly volumeMiB: number;
  readonly record: ClusterRecord | undefined;
  /** As many as `spec.replicas`. */
  readonly servers: readonly Server[];
  readonly primary: Server | undefined;
  readonly standbys: readonly Server[];
}

export interface Survey<Own> {
  readonly findings: readonly Finding<Own>[];
  /** Its state after book-keeping. A choice that a bound has overtaken is lowered here, lest it return with the bound. */
  readonly state?: Own;
  readonly notices?: readonly Notice[];
}

export type Action<Name extends ActionName> = (
  picture: Picture,
  options: Options<Name>,
  state: State<Name>,
) => Survey<State<Name>>;

/** How long a pod may find no place, as while a node is added for it, before the choice that made it is taken back. */
export const PLACEMENT_MS: number = 300_000;

import type { Clock } from "trimtab";
import type { Credentials } from "../protocol/credentials.ts";
import type { ActiveRecord, Self } from "../protocol/duty.ts";
import type { Plan } from "../protocol/plan.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import type { MemberState, Problem } from "../protocol/report.ts";
import type { ConfigFiles } from "./config-files.ts";
import type { Programs } from "./programs.ts";
import type { Facts, Server } from "./server.ts";
import type { Volume } from "./volume.ts";

/** What a primary or a standby works with. */
export interface Parts {
  readonly namespace: string;
  readonly programs: Programs;
  readonly volume: Volume;
  readonly files: ConfigFiles;
  readonly server: Server;
  readonly clock: Clock;
  readonly signal: AbortSignal;
}

/** What one turn of the agent's loop acts on. */
export interface Turn {
  readonly self: Self;
  readonly record: ActiveRecord;
  readonly plan: Plan;
  readonly credentials: Credentials;
}

/** How a turn went. */
export interface Outcome {
  readonly state: MemberState;
  readonly problem?: Problem | undefined;
  /** Whether Services may send clients here. */
  readonly ready?: boolean;
  /** Present once the running server has taken in the turn's plan and credentials. */
  readonly facts?: Facts;
  /** A record to swap in for the one that the turn acted on. */
  readonly swap?: ClusterRecord | undefined;
}

/** Every member sets it, so that a standby can tell which term a primary serves in. */
export const TERM_PARAMETER = "trimtab.term";

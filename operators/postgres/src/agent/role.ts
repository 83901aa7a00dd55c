import type { Clock } from "trimtab";
import type { Archivist } from "../backup/archivist.ts";
import type { Credentials } from "../protocol/credentials.ts";
import type { Plan } from "../protocol/plan.ts";
import type { ActiveRecord, Self } from "../protocol/situation.ts";
import type { ConfigFiles } from "./config-files.ts";
import type { Programs } from "./programs.ts";
import type { Server } from "./server.ts";
import type { Volume } from "./volume.ts";

/** What a primary or a standby works with. */
export interface Parts {
  readonly namespace: string;
  readonly programs: Programs;
  readonly volume: Volume;
  readonly files: ConfigFiles;
  readonly server: Server;
  readonly archivist: Archivist;
  readonly clock: Clock;
  readonly signal: AbortSignal;
}

/** What one turn of the agent's loop acts on. */
export interface Turn {
  readonly self: Pick<Self, "cluster" | "name" | "incarnation">;
  readonly record: ActiveRecord;
  readonly plan: Plan;
  readonly credentials: Credentials;
}

/** A primary sets it, so that a standby can tell which term it serves in. */
export const TERM_PARAMETER = "trimtab.term";

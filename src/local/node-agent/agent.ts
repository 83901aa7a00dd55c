import type { Client } from "../../client/index.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { Logger } from "../../runtime/log.ts";

/** What every part of the agent works with. */
export interface Agent {
  readonly client: Client;
  readonly clock: Clock;
  readonly log: Logger;
  /** Aborts when the agent ends. */
  readonly signal: AbortSignal;
}

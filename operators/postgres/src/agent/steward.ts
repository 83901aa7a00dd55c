import type { Clock } from "trimtab";
import type { Credentials } from "../protocol/credentials.ts";
import type { CatalogState } from "../protocol/report.ts";
import type { Postmaster } from "./postmaster.ts";

/** Keeps the declared roles, databases and extensions on one run of a primary, beside the agent's loop. */
export class Steward {
  constructor(_run: Postmaster, _clock: Clock) {}

  /** Called at each turn of the loop while the primary is open. It must return at once. */
  tend(_credentials: Credentials): CatalogState {
    return { pending: false };
  }
}

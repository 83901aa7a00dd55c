import type { Client } from "../client/client.ts";
import type { KubernetesObject } from "../schema/object.ts";
import type { Cause } from "./context.ts";
import type { Outcome } from "./outcome.ts";

/** Told of each pass as it begins. Only `trimtab dev` has one. Neither it nor its witnesses may throw. */
export type Observer = (controller: string, object: KubernetesObject, cause: Cause) => Witness;

/** Follows one pass. */
export interface Witness {
  /** Gives the client that the pass uses in place of this one. `via` is set for another cluster. */
  tap(client: Client, via: string | undefined): Client;
  ended(outcome: Outcome, tookMs: number, nextInMs: number | undefined): void;
}

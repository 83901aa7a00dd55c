import type { Cache } from "../cache/cache.ts";
import type { Source } from "../cache/source.ts";
import type { Client } from "../client/client.ts";
import type { RequestReport } from "../client/options.ts";
import type { Clock } from "../runtime/clock.ts";
import type { Logger } from "../runtime/log.ts";
import type { Term } from "../runtime/term.ts";
import type { Selector } from "../schema/selector.ts";
import type { ControllerMeters } from "./controller-meters.ts";
import type { Controller } from "./define-controller.ts";
import type { EventRecorder } from "./events.ts";
import type { Loops } from "./loops.ts";
import type { Observer } from "./observer.ts";
import type { Ownership } from "./ownership.ts";
import type { Place } from "./pass.ts";
import type { ReadIndex } from "./read-index.ts";
import type { Remotes } from "./remotes.ts";
import type { Strays } from "./shard.ts";

/** What the controllers of one operator share. */
export interface Environment {
  readonly operator: { readonly name: string; readonly group: string };
  readonly operatorNamespace: string;
  /** Set when this copy of the operator takes only the objects that a selector picks. */
  readonly shard: { readonly id: string; readonly selector: Selector } | undefined;
  readonly cache: Cache;
  readonly log: Logger;
  readonly clock: Clock;
  /** The hook that counts a client's requests in the metrics. */
  readonly countRequests: (client: Client) => (done: RequestReport) => void;
  readonly observer?: Observer | undefined;
}

/** What they share for one term. Both the client and the recorder stop writing when it ends. */
export interface Mandate {
  readonly term: Term;
  readonly client: Client;
  readonly events: EventRecorder;
}

/** What one controller keeps, leading or not. */
export interface Post extends Environment {
  readonly controller: Controller;
  readonly ownership: Ownership;
  readonly home: Place;
  readonly primary: Source;
  readonly meters: ControllerMeters;
}

/** What the passes of one controller share in one term. */
export interface Station extends Post, Mandate {
  readonly reads: ReadIndex;
  readonly loops: Loops;
  readonly remotes: Remotes;
  readonly strays: Map<Source, Strays>;
}

import type { Client } from "../client/client.ts";
import { abortable } from "../runtime/abortable.ts";
import { type Clock, systemClock } from "../runtime/clock.ts";
import { type Logger, silentLogger } from "../runtime/log.ts";
import type { Kind, Live } from "../schema/kind.ts";
import { keyOf, type ObjectName } from "../schema/object.ts";
import { matcherFor, type Selector } from "../schema/selector.ts";
import { Mirror } from "./mirror.ts";
import { byNamespace } from "./store.ts";
import type { Change } from "./view.ts";

export interface InformerOptions {
  /** Every namespace unless given. */
  readonly namespace?: string;
  readonly selector?: Selector;
  readonly fieldSelector?: string;
  /** Objects then hold nothing but `apiVersion`, `kind` and `metadata`. */
  readonly metadataOnly?: boolean;
  readonly log?: Logger;
  readonly clock?: Clock;
}

/**
 * A local copy of the objects of one kind, kept current by a watch. Objects are frozen and have no `managedFields`.
 *
 * @example
 * const pods = new Informer(client, Pod, { selector: { app: "shop" } });
 * pods.subscribe(({ old, current }) => console.log(old?.status?.phase, current?.status?.phase));
 * await pods.start(signal);
 */
export class Informer<K extends Kind> {
  readonly #mirror: Mirror;
  #started = false;

  constructor(client: Client, kind: K, options: InformerOptions = {}) {
    const { log = silentLogger, clock = systemClock } = options;
    this.#mirror = new Mirror(client, kind, { ...options, log, clock });
  }

  /** Resolves once every object is there. The watch then goes on, through any outage, until the signal aborts. */
  start(signal: AbortSignal): Promise<void> {
    if (!this.#started) void this.#mirror.run(signal);
    this.#started = true;
    return abortable(this.#mirror.whenFilled, signal);
  }

  /** Why the watch is down, or `undefined` while it works. */
  get error(): unknown {
    return this.#mirror.outage?.error;
  }

  /** The listener hears of each object that is there, then of each change. Returns a function that unsubscribes. */
  subscribe(listener: (change: Change<Live<K>>) => void): () => void {
    return this.#mirror.subscribe({ changed: (change) => listener(change as Change<Live<K>>) });
  }

  get(name: ObjectName): Live<K> | undefined {
    return this.#mirror.view.store.get(keyOf(name)) as Live<K> | undefined;
  }

  list({ namespace, selector }: { readonly namespace?: string; readonly selector?: Selector } = {}): Live<K>[] {
    const { store } = this.#mirror.view;
    const matches = matcherFor(selector ?? {});
    const objects = namespace === undefined ? store.all() : store.find(byNamespace, namespace);
    return objects.filter(({ metadata }) => matches(metadata.labels)) as Live<K>[];
  }
}

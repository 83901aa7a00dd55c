import type { Client } from "../client/client.ts";
import type { Outage } from "../runtime/check.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Logger } from "../runtime/log.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { type KubernetesObject, keyOf } from "../schema/object.ts";
import { matcherFor } from "../schema/selector.ts";
import { Reflector, type ReflectorOptions, type Report } from "./reflector.ts";
import { flawOf } from "./slim.ts";
import { type Change, type Listener, View } from "./view.ts";

export interface MirrorOptions extends ReflectorOptions {
  readonly log: Logger;
}

export interface Subscriber {
  readonly changed: Listener;
  /** An optional kind came or went. */
  readonly installedChanged?: () => void;
  /** The watch has filled, opened or failed. */
  readonly reported?: () => void;
}

/** One watch and its objects, shared by everyone who needs that kind, namespace and selector. */
export class Mirror {
  readonly kind: Kind;
  readonly options: MirrorOptions;
  readonly view: View = new View((change, author) => this.#publish(change, author));
  /** Resolves after the first complete list, or rejects if the watch is stopped before. */
  readonly whenFilled: Promise<void>;
  filled = false;
  installed = true;
  /** Set from the first failure until the watch is back. */
  outage: Outage | undefined;
  failures = 0;
  readonly #reflector: Reflector;
  readonly #subscribers: Set<Subscriber> = new Set();
  readonly #matches: (labels: KubernetesObject["metadata"]["labels"]) => boolean;
  readonly #log: Logger;
  #settleFilled: (outcome?: Promise<never>) => void = () => {};

  constructor(client: Client, kind: Kind, options: MirrorOptions) {
    this.kind = kind;
    this.options = options;
    this.whenFilled = new Promise<void>((resolve) => {
      this.#settleFilled = resolve;
    });
    this.whenFilled.catch(() => {});
    this.#matches = matcherFor(options.selector ?? {});
    this.#log = options.log.child({ watch: kindId(kind), namespace: options.namespace });
    this.#reflector = new Reflector(client, kind, this.view, options, (report) => {
      this.#note(report);
      for (const { reported } of this.#subscribers) reported?.();
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    await this.#reflector.run(signal);
    if (!this.filled) this.#settleFilled(Promise.reject(new Error(`${kindId(this.kind)} is no longer watched there`)));
  }

  selects(object: KubernetesObject): boolean {
    return this.#matches(object.metadata.labels);
  }

  /** A late subscriber first hears of every object that is already there. Returns a function that unsubscribes. */
  subscribe(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber);
    for (const current of this.view.store.all()) subscriber.changed({ current, initial: true }, undefined);
    return (): void => void this.#subscribers.delete(subscriber);
  }

  #publish(change: Change, author: unknown): void {
    const flaw = change.current && flawOf(change.current);
    if (change.current && flaw) this.#log.warn(`cannot cache all of ${keyOf(change.current.metadata)}: ${flaw}`);
    for (const { changed } of this.#subscribers) {
      try {
        changed(change, author);
      } catch (error) {
        this.#log.error("a listener threw", { error });
      }
    }
  }

  #note(report: Report): void {
    if (report.type === "failed") {
      this.failures++;
      // A watch that is cut and comes straight back is routine. One that fails again is not.
      this.#log[this.outage ? "warn" : "debug"]("the watch failed", { cause: messageOf(report.error) });
      this.outage = { since: this.outage?.since ?? this.options.clock.monotonic(), error: report.error };
      return;
    }
    if (report.type === "watching" || !report.installed) this.outage = undefined;
    if (report.type === "watching") return;
    const changed = this.filled && this.installed !== report.installed;
    this.filled = true;
    this.installed = report.installed;
    this.#settleFilled();
    if (!changed) return;
    this.#log.info(report.installed ? "the kind was installed" : "the kind was removed");
    for (const { installedChanged } of this.#subscribers) installedChanged?.();
  }
}

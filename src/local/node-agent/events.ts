import { ApiError } from "../../client/index.ts";
import type { WorkQueue } from "../../controller/queue.ts";
import { CoreEvent } from "../../kinds/index.ts";
import { shorten } from "../../runtime/text.ts";
import type { Intent } from "../../schema/kind.ts";
import type { KubernetesObject } from "../../schema/object.ts";
import type { Agent } from "./agent.ts";
import { timestamp } from "./pod.ts";
import { retryingQueue } from "./retrying-queue.ts";

export interface Occurrence {
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
  /** The part of the object that it concerns, such as `spec.containers{web}`. */
  readonly fieldPath?: string;
}

type Event = Intent<typeof CoreEvent>;

const REMEMBERED: number = 2000;
const MESSAGE_LIMIT: number = 1024;
/** A repeat is counted at once but written this much later, so that a failing probe is no stream of writes. */
const REPEAT_DELAY_MS: number = 10_000;

/** Writes Events in the background, and counts repeats in one Event. */
export class EventRecorder {
  readonly #agent: Agent;
  readonly #source: Event["source"];
  readonly #events = new Map<string, Event>();
  readonly #queue: WorkQueue;
  #serial = 0;

  constructor(agent: Agent, source: { component: string; host?: string }) {
    this.#agent = agent;
    this.#source = source;
    this.#queue = retryingQueue(agent, "record an Event", 1, (key) => this.#write(key));
  }

  record({ apiVersion, kind, metadata }: KubernetesObject, { type, reason, message, fieldPath }: Occurrence): void {
    const { namespace, name, uid } = metadata;
    const key = JSON.stringify([uid, fieldPath, reason, message]);
    const now = this.#agent.clock.now();
    const before = this.#events.get(key);
    const suffix = (BigInt(now) * 1_000_000n + BigInt(this.#serial++ % 1_000_000)).toString(16);
    const event: Event = before ?? {
      metadata: { namespace, name: `${name.slice(0, 230).replace(/[.-]+$/, "")}.${suffix}` },
      involvedObject: { apiVersion, kind, namespace, name, uid, fieldPath },
      source: this.#source,
      reportingComponent: this.#source?.component,
      reportingInstance: this.#source?.host,
      type,
      reason,
      message: shorten(message, MESSAGE_LIMIT),
      firstTimestamp: timestamp(now),
    };
    this.#events.delete(key);
    this.#events.set(key, { ...event, count: (event.count ?? 0) + 1, lastTimestamp: timestamp(now) });
    const [oldest] = this.#events.keys();
    if (oldest && this.#events.size > REMEMBERED) this.#events.delete(oldest);
    if (before) this.#queue.addAfter(key, REPEAT_DELAY_MS);
    else this.#queue.add(key);
  }

  async #write(key: string): Promise<void> {
    const event = this.#events.get(key);
    if (!event) return;
    try {
      await this.#agent.client.apply(CoreEvent, event, { fieldManager: "kubelet", force: true });
    } catch (error) {
      // A namespace that is going or gone refuses Events for good.
      if (!(error instanceof ApiError) || error.code >= 429) throw error;
    }
  }
}

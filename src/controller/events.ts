import { randomBytes } from "node:crypto";
import type { Client } from "../client/client.ts";
import { hasReason } from "../client/errors.ts";
import { Event } from "../kinds/index.ts";
import type { Clock } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Logger } from "../runtime/log.ts";
import { shorten } from "../runtime/text.ts";
import type { Intent } from "../schema/kind.ts";
import type { KubernetesObject } from "../schema/object.ts";
import { microTime } from "../schema/time.ts";
import { CLUSTER_EVENTS_NAMESPACE } from "./permissions.ts";

export interface Happening {
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

export interface RecorderOptions {
  /** The operator, as `group/name`, and the copy of it that runs here. */
  readonly reporter: string;
  readonly instance: string;
  readonly log: Logger;
  readonly clock: Clock;
}

/** Equal happenings to one object, kept as one Event with a count. */
interface Series {
  readonly event: Intent<typeof Event> & { readonly metadata: { readonly namespace: string; readonly name: string } };
  count: number;
  sentCount: number;
  lastAt: number;
  sentAt: number;
  cancelTimer?: (() => void) | undefined;
}

const NOTE_BYTES: number = 1024;
/** After the first repeat, the count is brought up to date this often. */
const RECOUNT_MS: number = 60_000;
const SERIES_LIMIT: number = 2_000;
const BACKLOG_LIMIT: number = 1_000;
const SENDERS: number = 4;
/** An object may have this many different Events at once, and one more for each `REFILL_MS` that passes. */
const BURST: number = 25;
const REFILL_MS: number = 30_000;

/** Writes Events in the background. They are best effort: one that cannot be written fails nothing. */
export class EventRecorder {
  readonly #client: Client;
  readonly #options: RecorderOptions;
  /** Both from the least to the most recently used. */
  readonly #series: Map<string, Series> = new Map();
  readonly #allowances: Map<string, { readonly left: number; readonly at: number }> = new Map();
  readonly #backlog: Set<Series> = new Set();
  readonly #sending: Map<Series, Promise<void>> = new Map();

  constructor(client: Client, options: RecorderOptions) {
    this.#client = client;
    this.#options = options;
  }

  record(object: KubernetesObject, happening: Happening): void {
    const { clock } = this.#options;
    const note = shorten(happening.message, NOTE_BYTES);
    const id = `${object.metadata.uid} ${happening.type} ${happening.reason} ${note}`;
    const series = this.#series.get(id) ?? this.#begin(object, { ...happening, message: note });
    if (!series) return;
    touch(this.#series, id, series)?.cancelTimer?.();
    series.count++;
    series.lastAt = clock.now();
    const dueInMs = series.count <= 2 ? 0 : series.sentAt + RECOUNT_MS - clock.monotonic();
    if (dueInMs <= 0) this.#enqueue(series);
    else series.cancelTimer ??= clock.after(dueInMs, () => this.#enqueue(series));
  }

  /** Resolves when the Events that wait have been sent. Counts that were not yet due are dropped. */
  async close(): Promise<void> {
    for (const series of this.#series.values()) series.cancelTimer?.();
    while (this.#sending.size > 0) await Promise.all(this.#sending.values());
  }

  #begin(object: KubernetesObject, { type, reason, message }: Happening): Series | undefined {
    const { clock, reporter, instance } = this.#options;
    const { apiVersion, kind } = object;
    const { namespace, name, uid } = object.metadata;
    const now = clock.monotonic();
    const allowance = this.#allowances.get(uid) ?? { left: BURST, at: now };
    const left = Math.min(BURST, allowance.left + (now - allowance.at) / REFILL_MS);
    if (left < 1) return undefined;
    touch(this.#allowances, uid, { left: left - 1, at: now });
    // Some kinds allow characters in a name that an Event's name may not have.
    const stem =
      name
        .toLowerCase()
        .replaceAll(/[^a-z0-9]+/g, "-")
        .slice(0, 200)
        .replaceAll(/^-|-$/g, "") || "event";
    const event = {
      metadata: { namespace: namespace ?? CLUSTER_EVENTS_NAMESPACE, name: `${stem}.${randomBytes(8).toString("hex")}` },
      regarding: { apiVersion, kind, namespace, name, uid },
      eventTime: microTime(clock.now()),
      reportingController: reporter,
      reportingInstance: instance.slice(0, 128),
      action: "Reconcile",
      type,
      reason,
      note: message,
    };
    return { event, count: 0, sentCount: 0, lastAt: 0, sentAt: now };
  }

  #enqueue(series: Series): void {
    series.cancelTimer?.();
    series.cancelTimer = undefined;
    series.sentAt = this.#options.clock.monotonic();
    if (this.#backlog.size < BACKLOG_LIMIT) this.#backlog.add(series);
    this.#pump();
  }

  #pump(): void {
    for (const series of this.#backlog) {
      if (this.#sending.size >= SENDERS) return;
      if (this.#sending.has(series)) continue;
      this.#backlog.delete(series);
      const sent = this.#send(series)
        .catch((error: unknown) => this.#options.log.warn("cannot record an Event", { cause: messageOf(error) }))
        .finally(() => {
          this.#sending.delete(series);
          this.#pump();
        });
      this.#sending.set(series, sent);
    }
  }

  async #send(series: Series): Promise<void> {
    const { event, count, lastAt } = series;
    const counted = count > 1 ? { series: { count, lastObservedTime: microTime(lastAt) } } : {};
    const create = (): Promise<unknown> => this.#client.create(Event, { ...event, ...counted });
    const recount = (): Promise<unknown> => this.#client.patch(Event, event.metadata, { merge: counted });
    // The server lets an Event expire after an hour, and a create whose reply was lost may have landed.
    const [first, second] = series.sentCount === 0 ? [create, recount] : [recount, create];
    await first().catch((error: unknown) =>
      hasReason(error, "NotFound") || hasReason(error, "AlreadyExists") ? second() : Promise.reject(error),
    );
    series.sentCount = count;
  }
}

/** Makes an entry the most recent one. Returns the entry that this pushed out, if any. */
function touch<Value>(entries: Map<string, Value>, key: string, value: Value): Value | undefined {
  entries.delete(key);
  entries.set(key, value);
  const [oldest] = entries.size > SERIES_LIMIT ? entries : [];
  if (oldest) entries.delete(oldest[0]);
  return oldest?.[1];
}

import { createHash } from "node:crypto";
import type { Span } from "@opentelemetry/api";
import type { Cache } from "../cache/cache.ts";
import type { Caller } from "../cache/source.ts";
import type { Client } from "../client/client.ts";
import { abortable } from "../runtime/abortable.ts";
import type { Logger } from "../runtime/log.ts";
import { Scrubber } from "../runtime/redact.ts";
import type { Semaphore } from "../runtime/semaphore.ts";
import type { Kind } from "../schema/kind.ts";
import { type KubernetesObject, keyOf } from "../schema/object.ts";
import type { Cause, Waiting } from "./context.ts";
import type { Controller } from "./define-controller.ts";
import type { Witness } from "./observer.ts";
import type { Turn } from "./queue.ts";
import type { Read } from "./read-index.ts";
import type { Station } from "./station.ts";
import { startPassSpan, traceRequests } from "./tracing.ts";
import type { Watches } from "./watches.ts";

/** A cluster as one controller sees it. */
export interface Place {
  /** Empty for the operator's own cluster. Otherwise it ends in a space, to stand before a kind's id. */
  readonly id: string;
  /** The Secret and key through which another cluster is reached. Children made there record it. */
  readonly via: string | undefined;
  readonly cache: Cache;
  readonly watches: Watches;
}

/** A cluster as one pass sees it. */
export interface Site extends Place, Caller {
  readonly pass: Pass;
}

/** What is kept from one pass to the next, for one UID. Losing it costs at most a needless write. */
export interface Memory {
  readonly uid: string;
  /** By object, what we last applied where the object itself cannot tell. */
  applied?: Map<string, string>;
  statusWrittenAt?: number;
  /** The run of passes that ended the same way, short of Ready. */
  streak?: { readonly of: string; readonly count: number };
  failingSince?: number;
  /** Its deletion was seen to ask that its children stay. */
  orphaning?: boolean;
}

/** Comes back with the echo of a write, so that the write need not trigger the pass that made it. */
export interface Author {
  readonly controller: Controller;
  readonly key: string;
  /** The echo is no news even if the pass read the object. */
  readonly quiet: boolean;
}

const ENDED: Error = new Error("This pass has ended, and its ctx is dead. Is an await missing?");
const MANAGER_LENGTH: number = 128;

/** One run of `reconcile` or `finalize`: what it has done so far, and whether it may go on. */
export class Pass {
  readonly station: Station;
  readonly object: KubernetesObject;
  readonly key: string;
  readonly cause: Cause;
  readonly memory: Memory;
  readonly span: Span;
  readonly witness: Witness | undefined;
  readonly startedAt: number;
  /** Aborts the context's own requests, when the pass is over. */
  readonly signal: AbortSignal;
  readonly home: Site;
  readonly scrubber: Scrubber = new Scrubber();
  readonly readIds: Set<string> = new Set();
  readonly remoteIds: Set<string> = new Set();
  readonly written: Set<string> = new Set();
  /** The children that `prune` must spare. */
  readonly kept: Set<string> = new Set();
  /** When its key fell due, on the monotonic clock. */
  readonly dueAt: number;
  waiting: Waiting | undefined;
  /** On the monotonic clock. */
  requeueAt: number | undefined;
  timedOut = false;
  orphaning = false;
  failedWrites = 0;
  pendingWrites = 0;
  readonly #requests: AbortController = new AbortController();
  readonly #calls: Set<Promise<unknown>> = new Set();
  #leavePlace: (() => void) | undefined;
  #places: Semaphore | undefined;
  #notice: AbortController | undefined;
  #interruption: Error | undefined;
  #death: Error | undefined;
  #log: Logger | undefined;

  constructor(station: Station, object: KubernetesObject, cause: Cause, memory: Memory, turn: Turn) {
    this.station = station;
    this.object = object;
    this.key = keyOf(object.metadata);
    this.cause = cause;
    this.memory = memory;
    this.span = startPassSpan(station.controller.name, object, cause);
    this.witness = station.observer?.(station.controller.name, object, cause);
    this.startedAt = station.clock.monotonic();
    this.signal = this.#requests.signal;
    this.home = this.siteAt(station.home, station.client);
    this.#leavePlace = turn.leave;
    this.dueAt = this.startedAt - turn.waitedMs;
    this.saw(station.controller.primary.kind, object);
  }

  get log(): Logger {
    if (!this.#log) {
      const { kind, metadata } = this.object;
      const traceID = this.span.isRecording() ? this.span.spanContext().traceId : undefined;
      const fields = {
        kind,
        namespace: metadata.namespace,
        name: metadata.name,
        reconcileID: crypto.randomUUID(),
        traceID,
      };
      this.#log = this.scrubber.guard(this.station.log, fields);
    }
    return this.#log;
  }

  /** The author's signal. It aborts earlier than `signal`: as soon as the operator starts to stop. */
  get notice(): AbortSignal {
    this.#notice ??= new AbortController();
    if (this.#interruption) this.#notice.abort(this.#interruption);
    return this.#notice.signal;
  }

  get interrupted(): boolean {
    return this.#interruption !== undefined;
  }

  /** Each reconciled object applies others' fields under a name of its own, so that two never remove each other's. */
  get fieldManager(): string {
    const name = `${this.station.operator.name}/${this.station.controller.name}/${this.key}`;
    if (name.length <= MANAGER_LENGTH) return name;
    return `${name.slice(0, MANAGER_LENGTH - 17)}~${createHash("sha256").update(name).digest("hex").slice(0, 16)}`;
  }

  /** For the runtime's writes after the author's code has ended. Only the end of the term stops them. */
  get afterwards(): Site {
    const { home, client, term } = this.station;
    const traced = client.with({ onRequest: traceRequests(this.span) });
    return { ...home, pass: this, signal: term.signal, client: this.witness?.tap(traced, home.via) ?? traced };
  }

  siteAt({ id, via, cache, watches }: Place, client: Client): Site {
    const { signal } = this;
    const scope = { signal, beforeWrite: (): void => this.assertAlive(), onRequest: traceRequests(this.span) };
    const scoped = client.with(scope);
    return { id, via, cache, watches, pass: this, signal, client: this.witness?.tap(scoped, via) ?? scoped };
  }

  /** Trades the place that this pass holds for one of these. It never holds two, so two passes cannot block each other. */
  async moveTo(places: Semaphore): Promise<void> {
    if (this.#places === places) return;
    this.#places = places;
    this.#leave();
    const leave = await places.acquire(this.signal);
    if (this.#places === places && !this.#leavePlace && !this.signal.aborted) this.#leavePlace = leave;
    else leave();
  }

  author(quiet: boolean): Author {
    return { controller: this.station.controller, key: this.key, quiet };
  }

  assertAlive(): void {
    if (this.#death) throw this.#death;
  }

  track(kind: string, read: Read): void {
    this.assertAlive();
    this.readIds.add(this.station.reads.add(this.key, kind, read));
  }

  /** Keeps the values of a Secret that the author's code has in hand out of this pass's logs and errors. */
  saw<Value extends object | undefined>({ apiVersion, kind }: Kind, object: Value): Value {
    if (object && kind === "Secret" && apiVersion === "v1") this.scrubber.learn(object);
    return object;
  }

  requeueIn(ms: number): void {
    this.requeueAt = Math.min(this.requeueAt ?? Infinity, this.station.clock.monotonic() + ms);
  }

  /** Runs a call of the context. One that nobody awaits is waited for at the end, and cannot crash the process. */
  call<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#death ? Promise.reject<Result>(this.#death) : (async (): Promise<Result> => work())();
    const forget = (): void => void this.#calls.delete(result);
    this.#calls.add(result);
    result.then(forget, forget);
    return result;
  }

  write<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.call(async () => {
      this.pendingWrites++;
      try {
        return await work();
      } catch (error) {
        this.failedWrites++;
        throw error;
      } finally {
        this.pendingWrites--;
      }
    });
  }

  /** Asks the author's code to stop. The context keeps working. */
  interrupt(reason: Error): void {
    this.#interruption ??= reason;
    this.#notice?.abort(reason);
  }

  /** Ends the pass now, and gives up on its requests. */
  abort(reason: Error): void {
    this.#death ??= reason;
    this.interrupt(reason);
    this.#requests.abort(reason);
    if (this.#places) this.#leave();
  }

  /** Ends the pass once the requests already sent are answered, so that their outcome is known. */
  async end(): Promise<void> {
    this.#death ??= ENDED;
    // A call may be waiting on the author's code, as `ensure` does, so the time-out must be able to end this too.
    if (this.#calls.size > 0) await abortable(Promise.allSettled(this.#calls), this.signal).catch(() => {});
    this.abort(ENDED);
  }

  #leave(): void {
    this.#leavePlace?.();
    this.#leavePlace = undefined;
  }
}

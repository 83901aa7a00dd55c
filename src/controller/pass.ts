import type { Cache } from "../cache/cache.ts";
import type { Caller } from "../cache/source.ts";
import type { Client } from "../client/client.ts";
import type { Clock } from "../runtime/clock.ts";
import type { Logger } from "../runtime/log.ts";
import { type KubernetesObject, keyOf } from "../schema/object.ts";
import type { Cause, Waiting } from "./context.ts";
import type { Controller } from "./define-controller.ts";
import type { EventRecorder } from "./events.ts";
import type { Ownership } from "./ownership.ts";
import type { Read, ReadIndex } from "./read-index.ts";
import type { Watches } from "./watches.ts";

/** What the controllers of one operator share. */
export interface Environment {
  readonly operator: { readonly name: string; readonly group: string };
  readonly operatorNamespace: string;
  readonly client: Client;
  readonly cache: Cache;
  readonly events: EventRecorder;
  readonly log: Logger;
  readonly clock: Clock;
}

/** What the passes of one controller share. */
export interface Station extends Environment {
  readonly controller: Controller;
  readonly ownership: Ownership;
  readonly watches: Watches;
  readonly reads: ReadIndex;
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
}

/** Comes back with the echo of a write, so that the write need not trigger the pass that made it. */
export interface Author {
  readonly controller: Controller;
  readonly key: string;
  /** The echo is no news even if the pass read the object. */
  readonly quiet: boolean;
}

const ENDED: Error = new Error("This pass has ended, and its ctx is dead. Is an await missing?");

/** One run of `reconcile` or `finalize`: what it has done so far, and whether it may go on. */
export class Pass implements Caller {
  readonly station: Station;
  readonly object: KubernetesObject;
  readonly key: string;
  readonly cause: Cause;
  readonly memory: Memory;
  /** For the context's own requests. Both stop working when the pass is over. */
  readonly client: Client;
  readonly signal: AbortSignal;
  readonly readIds: Set<string> = new Set();
  waiting: Waiting | undefined;
  /** On the monotonic clock. */
  requeueAt: number | undefined;
  failedWrites = 0;
  pendingWrites = 0;
  readonly #requests: AbortController = new AbortController();
  readonly #calls: Set<Promise<unknown>> = new Set();
  #notice: AbortController | undefined;
  #interruption: Error | undefined;
  #death: Error | undefined;
  #log: Logger | undefined;

  constructor(station: Station, object: KubernetesObject, cause: Cause, memory: Memory) {
    this.station = station;
    this.object = object;
    this.key = keyOf(object.metadata);
    this.cause = cause;
    this.memory = memory;
    this.signal = this.#requests.signal;
    this.client = station.client.with({ signal: this.signal, beforeWrite: () => this.assertAlive() });
  }

  get log(): Logger {
    const { kind, metadata } = this.object;
    const { namespace, name } = metadata;
    this.#log ??= this.station.log.child({ kind, namespace, name, reconcileID: crypto.randomUUID() });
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
  }

  /** Ends the pass once the requests already sent are answered, so that their outcome is known. */
  async end(): Promise<void> {
    this.#death ??= ENDED;
    if (this.#calls.size > 0) await Promise.allSettled(this.#calls);
    this.abort(ENDED);
  }
}

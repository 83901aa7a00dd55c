import type { Cache } from "../cache/cache.ts";
import type { Client } from "../client/client.ts";
import { EventRecorder, type RecorderOptions } from "../controller/events.ts";
import type { Runner } from "../controller/runner.ts";
import { traceRequests } from "../controller/tracing.ts";
import { abortable } from "../runtime/abortable.ts";
import { type BackoffPolicy, backoffMs } from "../runtime/backoff.ts";
import { sleep } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Term } from "../runtime/term.ts";

export interface LeadershipOptions extends RecorderOptions {
  readonly client: Client;
  readonly cache: Cache;
  readonly runners: readonly Runner[];
  /** Resolves when every watch has filled. */
  readonly filled: Promise<void>;
  /** Other work of a leader. It must not throw, and ends when the signal aborts. */
  readonly duty?: (client: Client, signal: AbortSignal) => Promise<unknown>;
}

const DRAIN_MS: number = 10_000;
const CATCH_UP_BACKOFF: BackoffPolicy = { firstMs: 100, capMs: 5_000, jitter: 0.5 };

/** Sets the controllers to work for each term, one term after another. */
export class Leadership {
  readonly #options: LeadershipOptions;
  readonly #stop: AbortController = new AbortController();
  #served: Promise<void> = Promise.resolve();

  constructor(options: LeadershipOptions) {
    this.#options = options;
  }

  /** `mayBeBehind`: another leader may have written since our watches began. */
  lead(term: Term, mayBeBehind: boolean): void {
    this.#served = this.#served.then(() => this.#serve(term, mayBeBehind));
  }

  /** Lets the passes that run finish, for a while. After that nothing more is written. */
  async stop(): Promise<void> {
    this.#stop.abort(new Error("The operator is stopping"));
    await this.#served;
  }

  async #serve(lease: Term, mayBeBehind: boolean): Promise<void> {
    const { runners, clock, filled } = this.#options;
    const [work, ending] = [new AbortController(), new AbortController()];
    const lose = (): void => {
      work.abort(lease.signal.reason);
      ending.abort(lease.signal.reason);
    };
    const stop = (): void => ending.abort(this.#stop.signal.reason);
    if (lease.signal.aborted || this.#stop.signal.aborted) return;
    lease.signal.addEventListener("abort", lose);
    this.#stop.signal.addEventListener("abort", stop);
    const assertValid = (): void => {
      lease.assertValid();
      work.signal.throwIfAborted();
    };
    const client = this.#options.client.with({ signal: work.signal, beforeWrite: assertValid });
    const events = new EventRecorder(client.with({ onRequest: traceRequests() }), this.#options);
    try {
      await abortable(filled, ending.signal);
      if (mayBeBehind) await this.#catchUp(ending.signal);
      for (const runner of runners) runner.work({ term: { signal: work.signal, assertValid }, client, events });
      await this.#options.duty?.(client, ending.signal);
      await abortable(new Promise<never>(() => {}), ending.signal);
    } catch {
      // The term has ended, the operator is stopping, or it failed to start and has said so.
    }
    const end = (): void => work.abort(new Error("The operator has stopped"));
    const cancelDeadline = clock.after(DRAIN_MS, end);
    await Promise.all(runners.map((runner) => runner.rest()));
    await events.close();
    cancelDeadline();
    end();
    lease.signal.removeEventListener("abort", lose);
    this.#stop.signal.removeEventListener("abort", stop);
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    const { cache, client, clock, log } = this.#options;
    for (let failures = 1; ; failures++) {
      try {
        return await cache.catchUp(client.with({ signal, onRequest: traceRequests() }));
      } catch (error) {
        signal.throwIfAborted();
        log.warn("cannot catch up with the last leader yet", { cause: messageOf(error) });
        await sleep(clock, backoffMs(CATCH_UP_BACKOFF, failures), signal);
      }
    }
  }
}

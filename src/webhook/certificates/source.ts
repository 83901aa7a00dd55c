import { type BackoffPolicy, backoffMs } from "../../runtime/backoff.ts";
import type { Outage } from "../../runtime/check.ts";
import { type Clock, sleep } from "../../runtime/clock.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Logger } from "../../runtime/log.ts";

/** Where the server's certificate comes from. */
export interface CertificateSource {
  /** Reads it, and does whatever is due. Gives the time until it should be called again. */
  refresh(): Promise<number>;
  /** Calls `changed` when a refresh is due early. Resolves after the signal aborts. */
  follow?(changed: () => void, signal: AbortSignal): Promise<void>;
}

interface RefreshOptions {
  readonly log: Logger;
  readonly clock: Clock;
  readonly onRead: (failed: boolean) => void;
}

/** RBAC that is applied together with the operator takes a moment to come into force. */
const PATIENCE_MS: number = 15_000;
const RETRY: BackoffPolicy = { firstMs: 100, capMs: 10_000, jitter: 1 };

/** Refreshes a source, one refresh at a time, until it is stopped. A failure leaves the last certificate in use. */
export class Refresher {
  outage: Outage | undefined;
  readonly #source: CertificateSource;
  readonly #options: RefreshOptions;
  #running: Promise<unknown> | undefined;
  #pause: AbortController = new AbortController();

  constructor(source: CertificateSource, options: RefreshOptions) {
    this.#source = source;
    this.#options = options;
  }

  /** Resolves after the first refresh that works, and throws if none does for a while. */
  start(signal: AbortSignal): Promise<void> {
    const wake = (): void => this.#pause.abort();
    signal.addEventListener("abort", wake, { once: true });
    return new Promise<void>((resolve, reject) => {
      this.#running = Promise.all([this.#loop(signal, resolve, reject), this.#source.follow?.(wake, signal)]);
    });
  }

  /** Resolves once the signal has aborted and all work has ended. */
  async stopped(): Promise<void> {
    await this.#running;
  }

  async #loop(signal: AbortSignal, worked: () => void, stuck: (error: unknown) => void): Promise<void> {
    const { log, clock, onRead } = this.#options;
    for (let failures = 0; !signal.aborted; ) {
      this.#pause = new AbortController();
      let pauseMs: number;
      try {
        pauseMs = await this.#source.refresh();
        [this.outage, failures] = [undefined, 0];
        worked();
      } catch (error) {
        if (signal.aborted) break;
        this.outage = { since: this.outage?.since ?? clock.monotonic(), error };
        log.warn("cannot refresh the webhook certificate", { cause: messageOf(error) });
        if (clock.monotonic() - this.outage.since >= PATIENCE_MS) stuck(error);
        pauseMs = backoffMs(RETRY, ++failures);
      }
      onRead(failures > 0);
      await sleep(clock, pauseMs, this.#pause.signal).catch(() => {});
    }
    stuck(signal.reason);
  }
}

import type { Clock } from "../../../runtime/clock.ts";

/** Lets one loop sleep until something happens. A ring that comes while the loop is busy ends its next wait at once. */
export class Wakeup {
  readonly #clock: Clock;
  #rung = false;
  #wake: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  ring(): void {
    this.#rung = true;
    this.#wake?.();
  }

  /** Returns on a ring, after `ms`, or when the signal aborts. */
  async wait(ms: number, signal?: AbortSignal): Promise<void> {
    if (!this.#rung && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          cancel();
          signal?.removeEventListener("abort", wake);
          this.#wake = undefined;
          resolve();
        };
        const cancel = this.#clock.after(ms, wake);
        signal?.addEventListener("abort", wake);
        this.#wake = wake;
      });
    }
    this.#rung = false;
  }
}

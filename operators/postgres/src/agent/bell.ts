import type { Clock } from "trimtab";

/** Wakes a loop early. A ring while the loop is busy ends its next wait at once. */
export class Bell {
  readonly #clock: Clock;
  #rung: boolean = false;
  #wake: (() => void) | undefined;

  constructor(clock: Clock, signal: AbortSignal) {
    this.#clock = clock;
    signal.addEventListener("abort", this.ring, { once: true });
  }

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  async wait(atMostMs: number): Promise<void> {
    if (!this.#rung) {
      const cancel = this.#clock.after(atMostMs, this.ring);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      cancel();
    }
    this.#rung = false;
  }
}

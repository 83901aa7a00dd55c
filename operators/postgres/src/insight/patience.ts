import type { Clock } from "trimtab";

/**
 * Work that may hang, as all does on a dead disk. Callers share the attempt that is under way, so no second thread or
 * connection is lost to it, and each waits for `limitMs` at most.
 */
export class Patience<Result> {
  readonly #clock: Clock;
  readonly #limitMs: number;
  readonly #waiting: Set<(result: Result | undefined) => void> = new Set();
  #busy: boolean = false;

  constructor(clock: Clock, limitMs: number) {
    this.#clock = clock;
    this.#limitMs = limitMs;
  }

  /** Gives nothing if the work fails or is overdue. */
  run(work: () => Promise<Result>): Promise<Result | undefined> {
    return new Promise((resolve) => {
      const answer = (result?: Result): void => {
        cancel();
        this.#waiting.delete(answer);
        resolve(result);
      };
      const cancel = this.#clock.after(this.#limitMs, () => answer());
      this.#waiting.add(answer);
      if (!this.#busy) void this.#attempt(work);
    });
  }

  async #attempt(work: () => Promise<Result>): Promise<void> {
    this.#busy = true;
    const result = await work().catch(() => undefined);
    this.#busy = false;
    for (const answer of this.#waiting) answer(result);
  }
}

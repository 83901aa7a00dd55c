import { type Clock, systemClock } from "./clock.ts";

/** A clock that moves only when a test says so. */
export class PausedClock implements Clock {
  #elapsed = 0;
  #timers = new Set<{ at: number; run: () => void }>();

  now = () => Date.UTC(2030, 0, 1) + this.#elapsed;
  monotonic = () => this.#elapsed;

  after(ms: number, run: () => void) {
    const timer = { at: this.#elapsed + Math.max(0, ms), run };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  get pending() {
    return this.#timers.size;
  }

  /** Fires the timers that fall due, in order, and lets promises settle after each. */
  async advance(ms: number) {
    const end = this.#elapsed + ms;
    for (;;) {
      await new Promise(setImmediate);
      const [next] = [...this.#timers].filter((timer) => timer.at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.#timers.delete(next);
      this.#elapsed = next.at;
      next.run();
    }
    this.#elapsed = end;
  }
}

/** The system's clock, which a test can push forward without firing its timers, as a pause of the process does. */
export function skewedClock() {
  const clock = { ...systemClock, skewMs: 0, monotonic: () => systemClock.monotonic() + clock.skewMs };
  return clock;
}

/** Lets so many holders in at once, in the order in which they came. */
export class Semaphore {
  readonly #waiting: Set<() => void> = new Set();
  #free: number;

  constructor(places: number) {
    this.#free = places;
  }

  /** Resolves, once there is a place, to the function that gives it up. Call that once. */
  acquire(signal: AbortSignal): Promise<() => void> {
    return new Promise<() => void>((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => {
        this.#waiting.delete(enter);
        reject(signal.reason);
      };
      const enter = (): void => {
        this.#waiting.delete(enter);
        signal.removeEventListener("abort", leave);
        this.#free--;
        resolve(() => this.#release());
      };
      this.#waiting.add(enter);
      signal.addEventListener("abort", leave, { once: true });
      if (this.#free > 0) enter();
    });
  }

  #release(): void {
    this.#free++;
    const [next] = this.#waiting;
    next?.();
  }
}

/** The source of time. Injected so that tests can pause it. */
export interface Clock {
  /** Wall time, in milliseconds since the epoch. It can jump: use it for timestamps only. */
  now(): number;
  /** Milliseconds since an arbitrary start. It never goes back: use it for deadlines. */
  monotonic(): number;
  /** Calls `run` once after `ms`, which may be of any length. Returns a function that cancels the call. */
  after(ms: number, run: () => void): () => void;
}

/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMEOUT_MS: number = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: (): number => Date.now(),
  monotonic: (): number => performance.now(),
  after(ms: number, run: () => void): () => void {
    let timer: NodeJS.Timeout;
    const arm = (left: number): void => {
      timer =
        left > LONGEST_TIMEOUT_MS
          ? setTimeout(arm, LONGEST_TIMEOUT_MS, left - LONGEST_TIMEOUT_MS)
          : setTimeout(run, Math.max(0, left));
    };
    arm(ms);
    return (): void => clearTimeout(timer);
  },
};

/** Resolves after `ms`, or rejects with the signal's reason as soon as it aborts. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise<void>((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = clock.after(ms, () => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
    signal?.addEventListener("abort", abort, { once: true });
  });
}

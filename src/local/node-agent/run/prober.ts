import { type Clock, sleep } from "../../../runtime/clock.ts";
import { messageOf } from "../../../runtime/errors.ts";
import type { Probe } from "./actions.ts";

export interface Prober {
  readonly clock: Clock;
  /** When the container started, by the monotonic clock. */
  readonly startedAt: number;
  /** One try. It throws when it fails. */
  attempt(signal: AbortSignal): Promise<void>;
  onFailure(message: string): void;
}

/** A kubelet also probes an unready container whenever it syncs the pod, which it does about this long after a start. */
const SECOND_LOOK_MS: number = 1000;

/** Runs a probe until the signal aborts. Yields each result that has come often enough in a row to count. */
export async function* verdictsOf(
  probe: Probe,
  { clock, startedAt, attempt, onFailure }: Prober,
  signal: AbortSignal,
  { secondLook = false }: { secondLook?: boolean } = {},
): AsyncGenerator<boolean> {
  const {
    initialDelaySeconds = 0,
    periodSeconds = 10,
    timeoutSeconds = 1,
    successThreshold = 1,
    failureThreshold = 3,
  } = probe;
  let due = startedAt + initialDelaySeconds * 1000;
  let streak = { passed: false, length: 0 };
  for (let isFirst = true; ; isFirst = false) {
    await sleep(clock, due - clock.monotonic(), signal).catch(() => {});
    if (signal.aborted) return;
    const began = clock.monotonic();
    const timeout = new AbortController();
    const cancel = clock.after(timeoutSeconds * 1000, () => timeout.abort());
    const failure = await attempt(timeout.signal).then(
      () => undefined,
      (error: unknown) => (timeout.signal.aborted ? `timed out after ${timeoutSeconds}s` : messageOf(error)),
    );
    cancel();
    if (signal.aborted) return;
    const passed = failure === undefined;
    if (!passed) onFailure(failure);
    streak = { passed, length: streak.passed === passed ? streak.length + 1 : 1 };
    if (streak.length >= (passed ? successThreshold : failureThreshold)) yield passed;
    due = began + (isFirst && secondLook && !passed ? SECOND_LOOK_MS : periodSeconds * 1000);
  }
}

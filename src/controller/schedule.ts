import { type BackoffPolicy, backoffMs } from "../runtime/backoff.ts";
import type { Outcome } from "./outcome.ts";
import type { Memory } from "./pass.ts";
import { RETRY_BACKOFF } from "./queue.ts";
import { ERRORS_LAST_MS } from "./run-pass.ts";

const WAIT_BACKOFF: BackoffPolicy = { firstMs: 1_000, capMs: 60_000, jitter: 0.1 };
const STALLED_BACKOFF: BackoffPolicy = { firstMs: 30_000, capMs: 600_000, jitter: 0.1 };
const STALE_BACKOFF: BackoffPolicy = { firstMs: 5, capMs: 10_000, jitter: 0.5 };

export interface Ending {
  readonly outcome: Outcome;
  readonly generation: number | undefined;
  readonly deleting: boolean;
  /** Both on the monotonic clock. */
  readonly now: number;
  readonly requeueAt: number | undefined;
}

/** Notes how a pass ended, and says how soon the next one is due: never, if nothing but a change should bring it. */
export function nextPassInMs(
  memory: Memory,
  { outcome, generation, deleting, now, requeueAt }: Ending,
): number | undefined {
  const of = `${generation} ${outcome.type} ${"reason" in outcome ? outcome.reason : ""}`;
  const count = memory.streak?.of === of ? memory.streak.count + 1 : 1;
  memory.streak = outcome.type === "ready" ? undefined : { of, count };
  if (outcome.type !== "unfinished") {
    memory.failingSince = outcome.type === "failed" ? (memory.failingSince ?? now) : undefined;
  }
  const asked = requeueAt === undefined ? undefined : Math.max(0, requeueAt - now);
  const sooner = (policy: BackoffPolicy): number => Math.min(asked ?? Infinity, backoffMs(policy, count));
  switch (outcome.type) {
    case "ready":
      return deleting ? undefined : asked;
    case "waiting":
      return outcome.poll || asked === undefined ? sooner(WAIT_BACKOFF) : asked;
    case "stalled":
      return outcome.retry || deleting ? sooner(STALLED_BACKOFF) : asked;
    case "unfinished":
      return sooner(STALE_BACKOFF);
    case "failed": {
      // One pass comes at the moment when the errors have lasted long enough to turn Ready false.
      const untilTheyLast = (memory.failingSince ?? now) + ERRORS_LAST_MS - now;
      return Math.min(sooner(RETRY_BACKOFF), untilTheyLast > 0 ? untilTheyLast : Infinity);
    }
  }
}

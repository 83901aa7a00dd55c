import { backoffMs } from "../runtime/backoff.ts";
import { ApiError } from "./errors.ts";
import type { Verb } from "./options.ts";
import { WireError } from "./transport/exchange.ts";

const MOST_ATTEMPTS_WHEN_TOLD_TO_WAIT: number = 10;
const MOST_ATTEMPTS_AFTER_A_FAULT: number = 3;

/**
 * How long to wait before sending again after attempt number `attempt` failed, or undefined to give up.
 * A write is sent again only when the server is known not to have acted on it. A watch leaves waiting to its caller.
 */
export function retryDelayMs(verb: Verb, error: unknown, attempt: number): number | undefined {
  const isRead = verb === "get" || verb === "list";
  if (error instanceof WireError) {
    const safe = error.stage === "refused" || (error.stage === "sent" && isRead);
    if (!safe || attempt >= MOST_ATTEMPTS_AFTER_A_FAULT) return undefined;
    return attempt === 1 ? 0 : backoffMs({ firstMs: 100, capMs: 1000, jitter: 1 }, attempt);
  }
  if (!(error instanceof ApiError) || verb === "watch" || attempt >= MOST_ATTEMPTS_WHEN_TOLD_TO_WAIT) return undefined;
  return error.code === 429 || (error.code >= 500 && isRead) ? error.retryAfterMs : undefined;
}

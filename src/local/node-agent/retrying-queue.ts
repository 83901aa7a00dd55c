import { hasReason } from "../../client/index.ts";
import { WorkQueue } from "../../controller/queue.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Agent } from "./agent.ts";

export const RETRY_MS: number = 1000;

/**
 * A started queue for writes to the API server. A failed write is tried again every second, not with a growing
 * backoff, so that a node catches up promptly however long the server was away.
 */
export function retryingQueue(
  { clock, log }: Agent,
  job: string,
  concurrency: number,
  write: (key: string) => Promise<void>,
): WorkQueue {
  const queue: WorkQueue = new WorkQueue({
    concurrency,
    clock,
    async run(key: string): Promise<void> {
      try {
        await write(key);
      } catch (error) {
        const lostRace = hasReason(error, "Conflict") || hasReason(error, "NotFound");
        if (!lostRace) log.warn(`cannot ${job}`, { key, cause: messageOf(error) });
        queue.addAfter(key, RETRY_MS);
      }
    },
  });
  queue.start();
  return queue;
}

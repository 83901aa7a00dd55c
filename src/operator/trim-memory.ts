import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Clock } from "../runtime/clock.ts";

const MIB: number = 1024 * 1024;
const CHECK_MS: number = 10_000;
const IDLE_UTILIZATION: number = 0.02;
const WORTH_BYTES: number = 2 * MIB;
/** Collecting a larger heap would be a pause that shows, for a gain that does not. */
const LARGEST_HEAP_BYTES: number = 48 * MIB;

/**
 * V8 keeps the pages that a burst of work made it take, some 15 MiB, and an operator mostly rests. So once the process
 * is idle and has grown, this asks for the kind of collection that gives them back. Returns a function that stops it.
 */
export function trimMemoryWhenIdle(clock: Clock): () => void {
  let collect: ((options: object) => void) | undefined;
  let activity = performance.eventLoopUtilization();
  let trimmedTo: number | undefined = 0;
  const check = (): void => {
    const isIdle = performance.eventLoopUtilization(activity).utilization < IDLE_UTILIZATION;
    const { rss, heapUsed } = process.memoryUsage();
    // Pages go back in the background, so the result of a collection is read at the next check.
    trimmedTo ??= rss;
    if (isIdle && rss - trimmedTo >= WORTH_BYTES && heapUsed <= LARGEST_HEAP_BYTES) {
      setFlagsFromString("--expose-gc");
      collect ??= runInNewContext("gc");
      collect?.({ type: "major", execution: "sync", flavor: "last-resort" });
      trimmedTo = undefined;
    }
    activity = performance.eventLoopUtilization();
    cancel = clock.after(CHECK_MS, check);
  };
  let cancel = clock.after(CHECK_MS, check);
  return (): void => cancel();
}

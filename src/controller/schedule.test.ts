import { expect, test } from "vitest";
import { nextPassInMs } from "./schedule.ts";

const waiting = { type: "waiting", reason: "A" };
const stalled = { type: "stalled", reason: "A", retry: false };

/** The delays after these endings in turn, in whole seconds so that jitter does not show. */
function delays(...endings) {
  const memory = { uid: "u" };
  return endings.map((ending) => {
    const ms = nextPassInMs(memory, { generation: 1, deleting: false, now: 0, ...ending });
    return ms && Math.floor(ms / 1000);
  });
}

test("a wait polls less and less often, and afresh for a new reason or generation", () => {
  const again = { outcome: waiting };
  expect(delays(again, again, again, { outcome: { ...waiting, reason: "B" } })).toEqual([1, 2, 4, 1]);
  expect(delays(again, again, { ...again, generation: 2 })).toEqual([1, 2, 1]);
  expect(delays(...Array(30).fill(again)).at(-1)).toBeLessThanOrEqual(66);
});

test("a requeue replaces the polling of the author's wait, never of the runtime's", () => {
  expect(delays({ outcome: waiting, requeueAt: 900_000 })).toEqual([900]);
  expect(delays({ outcome: { ...waiting, poll: true }, requeueAt: 900_000 })).toEqual([1]);
});

test("Ready and Stalled objects rest, but a stalled finalize is retried slowly", () => {
  expect(delays({ outcome: { type: "ready" } }, { outcome: stalled })).toEqual([undefined, undefined]);
  expect(delays({ outcome: stalled, deleting: true })[0]).toBeGreaterThanOrEqual(30);
});

test("however long the backoff has grown, a pass comes when errors have lasted two minutes", () => {
  const failed = { outcome: { type: "failed" } };
  expect(delays(...Array(20).fill(failed), { ...failed, now: 110_000 }).at(-1)).toBe(10);
});

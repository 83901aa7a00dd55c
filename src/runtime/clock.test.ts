import { expect, onTestFinished, test, vi } from "vitest";
import { sleep, systemClock } from "./clock.ts";

const DAY_MS = 86_400_000;

test("a delay longer than setTimeout can hold is kept, and can be cancelled late", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [kept, cancelled] = [vi.fn(), vi.fn()];
  systemClock.after(60 * DAY_MS, kept);
  const cancel = systemClock.after(60 * DAY_MS, cancelled);
  vi.advanceTimersByTime(60 * DAY_MS - 1);
  expect(kept).not.toHaveBeenCalled();
  cancel();
  vi.advanceTimersByTime(1);
  expect([kept.mock.calls.length, cancelled.mock.calls.length]).toEqual([1, 0]);
});

test("a sleep ends with its signal", async () => {
  const stop = new AbortController();
  const asleep = sleep(systemClock, DAY_MS, stop.signal);
  stop.abort(new Error("wake up"));
  await expect(asleep).rejects.toThrow("wake up");
});

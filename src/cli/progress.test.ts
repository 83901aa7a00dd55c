import { afterEach, expect, test, vi } from "vitest";
import { PausedClock } from "../runtime/clock.fixture.ts";
import { withProgress } from "./progress.ts";

afterEach(() => vi.unstubAllEnvs());

test("a log gets a line a step, and a long step again so that it does not look hung", async () => {
  const clock = new PausedClock();
  const written = [];
  const work = async (step) => {
    step("Fetching etcd");
    await clock.advance(16_000);
    step("Starting etcd");
    return "ready";
  };
  expect(await withProgress(work, { write: (text) => written.push(text) }, clock)).toBe("ready");
  expect(written).toEqual(["[0s] Fetching etcd\n", "[15s] Fetching etcd\n", "[16s] Starting etcd\n"]);
  expect(clock.pending).toBe(0);
});

test("a terminal gets one line that fits its width and is cleared even when the work fails", async () => {
  vi.stubEnv("TERM", "xterm");
  const clock = new PausedClock();
  const written = [];
  const screen = { isTTY: true, columns: 14, write: (text) => written.push(text) };
  const work = async (step) => {
    step("Fetching etcd");
    throw new Error("no network");
  };
  await expect(withProgress(work, screen, clock)).rejects.toThrow("no network");
  expect(written).toEqual(["\r\x1b[2K| 0s Fetching", "\r\x1b[2K"]);
  expect(clock.pending).toBe(0);
});

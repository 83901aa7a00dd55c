import { expect, test } from "vitest";
import { PausedClock } from "../../../runtime/clock.fixture.ts";
import type { Probe } from "./actions.ts";
import { verdictsOf } from "./prober.ts";

/** Plays one result a try (`+` or `-`), and gives each verdict with the second at which it came. */
async function play(probe: Probe, results: string, secondLook = false) {
  const clock = new PausedClock();
  const over = new AbortController();
  const left = [...results];
  const attempt = async () => {
    if (left.length === 0) over.abort();
    if (left.shift() === "-") throw new Error("no");
  };
  const verdicts: string[] = [];
  const collect = async () => {
    for await (const passed of verdictsOf(probe, { clock, startedAt: 0, attempt, onFailure() {} }, over.signal, {
      secondLook,
    })) {
      verdicts.push(`${passed ? "+" : "-"}${clock.monotonic() / 1000}`);
    }
  };
  await Promise.all([collect(), clock.advance(1_000_000)]);
  return verdicts.join(" ");
}

test.for([
  [{}, "+--+---", "+0 +30 -60"],
  [{ initialDelaySeconds: 5, periodSeconds: 2, failureThreshold: 1 }, "-+", "-5 +7"],
  [{ successThreshold: 2 }, "+-++", "+30"],
] as const)("probe %j with results %s gives %s", async ([probe, results, verdicts]) => {
  expect(await play(probe, results)).toBe(verdicts);
});

test("a first failure gets one second look, a second later", async () => {
  expect(await play({}, "-++", true)).toBe("+1 +11");
  expect(await play({}, "--+", true)).toBe("+11");
});

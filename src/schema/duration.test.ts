import fc from "fast-check";
import { expect, test } from "vitest";
import { durationMs } from "./duration.ts";

test.each([
  ["30s", 30_000],
  ["1h30m", 5_400_000],
  ["60d", 5_184_000_000],
  ["1.1s", 1100],
  ["1m1ms", 60_001],
  ["0s", 0],
  [250, 250],
])("%j is %d ms", (duration, ms) => {
  expect(durationMs(duration)).toBe(ms);
});

test.each(["", "30", "s", "-1s", "1 s", "1S", "1w", "1s\n", "1s".repeat(1e6), -1, Number.NaN, Infinity, undefined])(
  "a bad duration is refused (%#)",
  (duration) => {
    expect(() => durationMs(duration)).toThrow(/^.{1,70} is not a duration: /);
  },
);

test("any number of milliseconds, written out in units, reads back", () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), (ms) => {
      const part = (unit, wrap) => (BigInt(ms) / unit) % wrap;
      const text = `${BigInt(ms) / 86_400_000n}d${part(3_600_000n, 24n)}h${part(60_000n, 60n)}m${part(1000n, 60n)}s${ms % 1000}ms`;
      expect(durationMs(text)).toBe(ms);
    }),
    { seed: 2 },
  );
});

/** A length of time: text such as `"30s"`, `"1h30m"` or `"60d"` (units `ms`, `s`, `m`, `h`, `d`), or milliseconds. */
export type Duration = string | number;

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const DURATION: RegExp = /^([0-9]+(\.[0-9]+)?(ms|s|m|h|d))+$/;
export const MAX_DURATION_LENGTH = 64;

/** The milliseconds in a duration. Throws a `RangeError` unless it is well formed, finite and not negative. */
export function durationMs(duration: Duration): number {
  if (typeof duration === "number") {
    if (Number.isFinite(duration) && duration >= 0) return duration;
    throw new RangeError(`${duration} is not a duration: milliseconds must be finite and not negative`);
  }
  if (typeof duration !== "string" || duration.length > MAX_DURATION_LENGTH || !DURATION.test(duration)) {
    const shown = JSON.stringify(String(duration).slice(0, MAX_DURATION_LENGTH));
    throw new RangeError(`${shown} is not a duration: write numbers with the units ms, s, m, h or d, like "1h30m"`);
  }
  let total = 0;
  for (const [, whole, fraction = "", unit = ""] of duration.matchAll(/(\d+)(?:\.(\d+))?([a-z]+)/g)) {
    // Dividing last keeps "1.1s" at exactly 1100.
    total += (Number(whole + fraction) * (UNIT_MS[unit] ?? 0)) / 10 ** fraction.length;
  }
  return total;
}

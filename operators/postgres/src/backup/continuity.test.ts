import fc from "fast-check";
import { expect, test } from "vitest";
import { SEGMENT_BYTES, segmentName } from "../protocol/wal.ts";
import { isSuperseded, OutOfRange, routeTo, windowOf } from "./continuity.ts";

const at = (segment: number, offset = 0) => BigInt(segment) * SEGMENT_BYTES + BigInt(offset);
const name = (timeline: number, segment: number) => segmentName(timeline, at(segment), SEGMENT_BYTES);
const minute = (count: number) => Date.UTC(2026, 4, 28, 12, count);
const backup = (segment: number, timeline = 1) => ({
  label: `b${segment}`,
  finished: new Date(minute(segment)),
  timeline,
  start: at(segment, 40),
  stop: at(segment, 400),
});
const stored = (timeline: number, ...segments: number[]) =>
  segments.map((each) => [name(timeline, each), minute(each)] as const);

// Timeline 4 left timeline 1 inside segment 5. The deposed primary went on, and even finished a backup.
const forks = [{ term: 1, lsn: at(5, 9000) }];
const failedOver = { timeline: 4, forks, segments: new Map([...stored(1, 2, 3, 4, 5, 6), ...stored(4, 5, 6, 7, 8)]) };
const backups = [backup(2), backup(4), backup(6), backup(7, 4)];
const without = (...names: string[]) => ({
  ...failedOver,
  segments: new Map([...failedOver.segments].filter(([each]) => !names.includes(each))),
});

test("a restore starts from the newest backup before its target that is on the surviving history", () => {
  const from = (target) => routeTo(target, backups, failedOver).base.label;
  expect(from({})).toBe("b7");
  expect(from({ time: "2026-05-28T12:06:30Z" })).toBe("b4");
  expect(from({ time: "2026-05-28 14:03:59.999+02" })).toBe("b2");
  expect(from({ lsn: "0/400018f" })).toBe("b2");
  expect(from({ lsn: "0/4000190" })).toBe("b4");
  expect(routeTo({ backup: "b6" }, backups, failedOver)).toMatchObject({ timeline: 1, end: at(6, 400) });
  expect(routeTo({}, backups, failedOver)).toMatchObject({ timeline: 4, end: at(9) });
});

test("a target outside the window is refused with the window's edge", () => {
  const to = (target) => () => routeTo(target, backups, failedOver);
  expect(to({ time: "2026-05-28T12:00:00Z" })).toThrow(
    new OutOfRange("2026-05-28T12:00:00Z is before the earliest point that can be restored, 2026-05-28T12:02:00.000Z"),
  );
  expect(to({ time: "2026-05-28T12:09:00Z" })).toThrow(
    "after the end of the archived WAL, about 2026-05-28T12:08:00.000Z",
  );
  expect(to({ lsn: "0/9000000" })).toThrow("after the end of the archived WAL, 0/9000000");
  expect(to({ backup: "b3" })).toThrow("there is no backup b3");
});

test("the deposed primary's copy of the fork's segment does not fill a gap", () => {
  const wal = without(name(4, 5));
  expect(windowOf(backups, wal)).toEqual({ first: backups[3], missing: undefined });
  expect(windowOf(backups.slice(0, 3), wal)).toEqual({ first: undefined, missing: name(4, 5) });
  expect(() => routeTo({}, backups.slice(0, 3), wal)).toThrow(`WAL file ${name(4, 5)} is missing`);
  expect(routeTo({ time: "2026-05-28T12:03:00Z" }, backups, wal).base.label).toBe("b2");
  expect(windowOf(backups, without(name(1, 5), name(1, 6))).first).toBe(backups[0]);
});

test("the window begins at the oldest backup after the last gap, also across 4 GB of WAL", () => {
  const segments = Array.from({ length: 12 }, (_, index) => 250 + index);
  fc.assert(
    fc.property(fc.subarray(segments, { minLength: 1 }), fc.subarray(segments), (held, taken) => {
      const whole = (from: number) =>
        held.includes(from) && held.filter((each) => each >= from).length === held.at(-1) - from + 1;
      const wal = { timeline: 1, forks: [], segments: new Map(stored(1, ...held)) };
      const all = taken.map((each) => backup(each));
      expect(windowOf(all, wal).first).toBe(all[taken.findIndex(whole)]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a position that the database reached only long after the request is refused", () => {
  expect(routeTo({ lsn: "0/8000100", asked: minute(0) }, backups, failedOver).base.label).toBe("b7");
  expect(() => routeTo({ lsn: "0/8000100", asked: minute(-3) }, backups, failedOver)).toThrow(
    "long after it was asked for",
  );
});

test("WAL of another archive supersedes a backup only if it lies between that and the target", () => {
  const other = { timeline: 1, forks: [], segments: new Map(stored(1, 5)) };
  expect(isSuperseded(backup(2), {}, other)).toBe(true);
  expect(isSuperseded(backup(6), {}, other)).toBe(false);
  expect(isSuperseded(backup(2), { time: "2026-05-28T12:04:00Z" }, other)).toBe(false);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { PausedClock } from "../../../../src/runtime/clock.fixture.ts";
import { familiesOf } from "./catalogue.ts";
import { renderPage } from "./exposition.ts";
import { Patience } from "./patience.ts";
import { familyFor } from "./query-rows.ts";
import { backupSamples } from "./standing.ts";

const query = { name: "q", sql: "", database: "app", type: "Gauge", runOn: "All", timeoutSeconds: 1 } as const;
const samplesIn = (page: string) => page.split("\n").filter((line) => line && !line.startsWith("#"));

test("any text stays one label's value, or the help", () => {
  const awkward = fc.string({ unit: fc.constantFrom('"', "\\", "\n", "n", "}", ",", " 1", "é", "$&") });
  fc.assert(
    fc.property(awkward, (text) => {
      const page = renderPage([familyFor({ ...query, help: text }, { columns: ["a", "value"], rows: [[text, "1"]] })]);
      const [, quoted] = /^# HELP [^\n]+\n# TYPE pgc_custom_q gauge\npgc_custom_q\{a=("(?:[^"\\\n]|\\.)*")\} 1\n$/.exec(
        page,
      );
      expect(JSON.parse(quoted)).toBe(text);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("every kind of number, and a boolean, is a value, and a null is no sample", () => {
  const values = ["-1.50", "1e+30", "Infinity", "-Infinity", "NaN", "t", "f", null];
  const family = familyFor(query, { columns: ["value", "n"], rows: values.map((value, n) => [value, `${n}`]) });
  const shown = samplesIn(renderPage([family])).map((line) => line.split(" ")[1]);
  expect(shown).toEqual(["-1.5", "1e+30", "+Inf", "-Inf", "NaN", "1", "0"]);
});

test.for([
  [["count"], [], /no column named value/],
  [["value", "?column?"], [], /"\?column\?" cannot be a label/],
  [["value", "__name__"], [], /cannot be a label/],
  [["value", "a", "a"], [], /two columns named a/],
  [["value"], [["0x10"]], /neither a number nor a boolean/],
  [["value"], [[""]], /neither a number nor a boolean/],
  [
    ["value", "a"],
    [
      ["1", ""],
      ["2", null],
    ],
    /the same labels/,
  ],
])("columns %j with rows %j are refused", ([columns, rows, message]) => {
  expect(() => familyFor(query, { columns, rows })).toThrow(message);
});

test("a backup or a drill that has never been is at time 0", () => {
  const page = (figures) => samplesIn(renderPage(familiesOf(backupSamples(figures))));
  expect(page(undefined)).toEqual([]);
  expect(page({})).toEqual([
    "pgc_backup_timestamp_seconds 0",
    "pgc_drill_passed_timestamp_seconds 0",
    "pgc_drill_failed 0",
  ]);
  expect(page({ lastBackupAt: new Date(5000), drillFailed: true })).toEqual(
    expect.arrayContaining(["pgc_backup_timestamp_seconds 5", "pgc_drill_failed 1"]),
  );
});

test("work that hangs is given up on, and is not begun again until it ends", async () => {
  const clock = new PausedClock();
  const patience = new Patience(clock, 100);
  const attempts = [];
  const run = () => patience.run(() => new Promise((resolve) => attempts.push(resolve)));
  const first = run();
  await clock.advance(100);
  expect(await first).toBeUndefined();
  const second = run();
  attempts[0]("late");
  expect([await second, attempts.length, clock.pending]).toEqual(["late", 1, 0]);
  expect(await patience.run(() => Promise.reject(new Error("no")))).toBeUndefined();
});

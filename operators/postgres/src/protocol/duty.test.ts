import fc from "fast-check";
import { expect, test } from "vitest";
import { dutyOf } from "./duty.ts";
import { active, member, primary, primaryData, standbyData, system } from "./members.fixture.ts";
import { BLANK_RECORD, recordAnnotations, recordIn } from "./record.ts";

const self = (ordinal, more = {}) => ({
  cluster: "db",
  ...member(ordinal),
  address: "10.0.0.1",
  major: 16,
  data: undefined,
  term: 0,
  ...more,
});
const claimed = { ...BLANK_RECORD, primary };
const foreign = { system: { id: "9", major: 16 }, standby: true };

test("the first member claims the record, makes the database, and publishes it before it serves", () => {
  expect(dutyOf(BLANK_RECORD, self(0))).toEqual({ do: "swap", next: claimed });
  expect(dutyOf(claimed, self(0))).toEqual({ do: "initialize" });
  expect(dutyOf(claimed, self(0, { data: primaryData }))).toEqual({ do: "swap", next: { ...claimed, system } });
  expect(dutyOf({ ...claimed, system }, self(0, { data: primaryData })).do).toBe("lead");
});

test("a primary in a new pod records its address first", () => {
  const duty = dutyOf(active, self(0, { data: primaryData, address: "10.0.0.9" }));
  expect(duty).toEqual({ do: "swap", next: { ...active, primary: { ...primary, address: "10.0.0.9" } } });
});

test.each([
  ["an empty standby", "clone", active, self(1)],
  ["a standby with data", "follow", active, self(1, { data: standbyData })],
  ["a first member wiped before it published", "swap", claimed, self(0, { incarnation: "new" })],
  ["another member of a new cluster", "Bootstrapping", BLANK_RECORD, self(1)],
  ["a wiped primary", "PrimaryDataMissing", active, self(0, { incarnation: "new" })],
  ["a primary that lost only its data directory", "PrimaryDataMissing", active, self(0, { term: 1 })],
  ["a primary restored from a copy", "PrimaryDataMissing", active, self(0, { incarnation: "new", data: primaryData })],
  ["data beside a blank record", "RecordStale", BLANK_RECORD, self(0, { data: primaryData })],
  ["a volume that has served, beside a blank record", "RecordStale", BLANK_RECORD, self(0, { term: 1 })],
  ["a volume of a later term", "RecordStale", active, self(1, { data: standbyData, term: 2 })],
  ["another database's volume", "ForeignData", active, self(1, { data: foreign })],
  ["a standby promoted by hand", "Diverged", active, self(1, { data: primaryData })],
  ["a pod of another major", "WrongMajor", active, self(1, { major: 17 })],
])("%s: %s", (_, expected, record, who) => {
  const duty = dutyOf(record, who);
  expect(duty.do === "wait" ? duty.problem.reason : duty.do).toBe(expected);
});

test("no state leads to initdb beside a system id, or to a copy over data", () => {
  const selves = fc.record({
    ordinal: fc.nat(2),
    incarnation: fc.constantFrom("v0", "v1", "new"),
    data: fc.constantFrom(undefined, primaryData, standbyData, foreign),
    term: fc.nat(2),
  });
  fc.assert(
    fc.property(fc.constantFrom(BLANK_RECORD, claimed, active), selves, (record, { ordinal, ...more }) => {
      const duty = dutyOf(record, self(ordinal, more));
      if (record.system || more.data) expect(duty.do).not.toBe("initialize");
      if (more.data) expect(duty.do).not.toBe("clone");
      if (duty.do === "swap" && record.system) expect(duty.next.system).toEqual(record.system);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a record reads back as written, and anything else is an error rather than a blank record", () => {
  const [[key, text]] = Object.entries(recordAnnotations(active));
  expect(recordIn({ [key]: text })).toEqual(active);
  expect(() => recordIn(undefined)).toThrow(/is not JSON/);
  expect(() => recordIn({ [key]: text.replace('"format":1', '"format":2') })).toThrow(/has a format that/);
  expect(() => recordIn({ [key]: text.replace("v1", "v1),*") })).toThrow(/damaged at quorums.0.standbys.0.incarnation/);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { formatBeat, parseBeat } from "./beat.ts";
import { active, member, primary, primaryData, standbyData, system } from "./members.fixture.ts";
import { BLANK_RECORD, recordAnnotations, recordIn } from "./record.ts";
import { nextStep } from "./step.ts";

const policy = { replicas: 3, synchronous: true, continueAlone: true };
const step = (lease, ordinal, own = {}, more = {}) => {
  const self = { cluster: "db", ...member(ordinal), address: "10.0.0.1", majors: [16], broken: false, ...own };
  return nextStep({ self, lease, policy, peers: [], server: undefined, source: undefined, waitedMs: 0, ...more });
};
const claimed = { ...BLANK_RECORD, serial: 1, primary };
const foreign = { system: { id: "9", major: 16 }, standby: true };
const source = { term: 1, forks: [], oldest: 0n, checkpointed: true };
const leading = { data: primaryData, promised: active, lineage: { term: 1, as: "leader" } };

test("the first member claims the record, makes the database, and publishes it before it serves", () => {
  expect(step(BLANK_RECORD, 0)).toEqual({ do: "swap", next: claimed });
  expect(step(claimed, 0)).toEqual({ do: "initialize" });
  expect(step(claimed, 0, { data: primaryData })).toEqual({ do: "swap", next: { ...claimed, serial: 2, system } });
  expect(step(active, 0, leading)).toMatchObject({ do: "run", mode: { as: "primary", open: false } });
});

test("a primary in a new pod records its address first", () => {
  const next = { ...active, serial: 1, primary: { ...primary, address: "10.0.0.9" } };
  expect(step(active, 0, { ...leading, address: "10.0.0.9" })).toEqual({ do: "swap", next });
});

test("a peer's newer record fences a member that cannot reach the API server, and another database's does not", () => {
  const record = { ...active, serial: 1, term: 2, election: {} };
  expect(step(active, 0, leading, { peers: [{ record }] })).toEqual({ do: "promise", record });
  expect(step(active, 0, leading, { peers: [{ record: { ...record, system: foreign.system } }] }).do).toBe("run");
});

test.each([
  ["an empty standby", "clone", active, 1, {}],
  ["a standby with data", "run", active, 1, { data: standbyData }],
  ["a standby whose server cannot start", "clone", active, 1, { data: standbyData, broken: true }],
  ["a rewind that was cut short", "clone", active, 1, { data: primaryData, lineage: { term: 1, as: "rewinding" } }],
  ["a first member wiped before it published", "swap", claimed, 0, { incarnation: "new", promised: undefined }],
  ["another member of a new cluster", "Bootstrapping", BLANK_RECORD, 1, { promised: undefined }],
  ["a wiped primary", "PrimaryDataMissing", active, 0, { incarnation: "new" }],
  ["a primary that lost only its data directory", "PrimaryDataMissing", active, 0, {}],
  ["a primary restored from a copy", "PrimaryDataMissing", active, 0, { incarnation: "new", data: primaryData }],
  ["data beside a blank record", "RecordStale", BLANK_RECORD, 0, { data: primaryData, promised: undefined }],
  ["a volume that has served, beside a blank record", "RecordStale", BLANK_RECORD, 0, {}],
  ["another database's volume", "ForeignData", active, 1, { data: foreign }],
  ["a standby promoted by hand", "Diverged", active, 1, { data: primaryData, lineage: { term: 1, as: "follower" } }],
  ["a former primary", "demote", active, 1, leading],
  ["a former primary that is a standby now", "note", active, 1, { ...leading, data: standbyData }],
  [
    "a former primary promoted by hand",
    "Diverged",
    active,
    1,
    { data: primaryData, lineage: { term: 1, as: "demoted" } },
  ],
  ["a pod of another major", "WrongMajor", active, 1, { majors: [17] }],
])("%s: %s", (_, expected, record, ordinal, own) => {
  const action = step(record, ordinal, { promised: active, ...own }, { source });
  expect(action.do === "rest" ? action.problem?.reason : action.do).toBe(expected);
});

test("no state leads to initdb beside a system id, or to a copy over another database", () => {
  const selves = fc.record({
    ordinal: fc.nat(2),
    incarnation: fc.constantFrom("v0", "v1", "new"),
    data: fc.constantFrom(undefined, primaryData, standbyData, foreign),
    promised: fc.constantFrom(undefined, active),
    broken: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.constantFrom(BLANK_RECORD, claimed, active), selves, (record, { ordinal, ...own }) => {
      const action = step(record, ordinal, own, { source });
      if (record.system || own.data) expect(action.do).not.toBe("initialize");
      if (own.data === foreign) expect(action.do).not.toBe("clone");
      if (action.do === "swap" && record.system) expect(action.next.system).toEqual(record.system);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a heartbeat reads back as written, with all 64 bits of a position", () => {
  const vote = { term: 3, lsn: 2n ** 64n - 2n };
  const beat = {
    format: 1,
    ...member(1),
    record: active,
    failing: false,
    suspects: true,
    willing: true,
    vote,
  } as const;
  expect(parseBeat(formatBeat(beat))).toEqual(beat);
  expect(() => parseBeat('{"format":1}')).toThrow(/heartbeat is damaged/);
});

test("a record reads back as written, and anything else is an error rather than a blank record", () => {
  const [[key, text]] = Object.entries(recordAnnotations(active));
  expect(recordIn({ [key]: text })).toEqual(active);
  expect(() => recordIn(undefined)).toThrow(/is not JSON/);
  expect(() => recordIn({ [key]: text.replace('"format":1', '"format":2') })).toThrow(/has a format that/);
  expect(() => recordIn({ [key]: text.replace("v1", "v1),*") })).toThrow(/damaged at quorums.0.standbys.0.incarnation/);
});

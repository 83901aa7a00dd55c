import { expect, test } from "vitest";
import { active, member, primaryData, standbyData } from "./members.fixture.ts";
import { RECORD_MISSING, rebuildRecord } from "./rebuild.ts";
import { BLANK_RECORD, NO_QUORUM } from "./record.ts";

function witness(ordinal, data, more = {}) {
  const { name, incarnation } = member(ordinal);
  const problem = { reason: RECORD_MISSING, message: "" };
  const report = { format: 1, state: "Waiting", incarnation, problem, data, lastRecord: data && active, ...more };
  return { name, expected: true, address: "10.0.0.1", report };
}
const idle = { name: "db-3", expected: false, address: undefined, report: undefined };
const [leader, standby] = [witness(0, primaryData), witness(1, standbyData)];
const restored = witness(0, primaryData, { incarnation: "new" });

test("a blank record needs no claims, or only empty volumes", () => {
  expect(rebuildRecord([], undefined)).toEqual({ record: BLANK_RECORD });
  expect(rebuildRecord([witness(0), witness(1)], undefined)).toEqual({ record: BLANK_RECORD });
});

test("the record is rebuilt as the primary last knew it", () => {
  expect(rebuildRecord([leader, standby, witness(2), idle], "7001")).toEqual({ record: active });
});

test("an election that was under way is taken up again, unless its winner's volume is gone", () => {
  const lastRecord = { ...active, serial: 2, term: 2, election: { winner: { ...member(2), address: "10.0.0.3" } } };
  const voters = [witness(0), witness(1, standbyData, { lastRecord })];
  expect(rebuildRecord([...voters, witness(2, standbyData)], "7001")).toEqual({ record: lastRecord });
  expect(rebuildRecord([...voters, witness(2)], "7001")).toHaveProperty("missing");
});

test("a restored primary starts over without a quorum, once no standby can be ahead of it", () => {
  const record = { ...active, serial: 1, primary: { ...active.primary, incarnation: "new" }, quorums: [NO_QUORUM] };
  expect(rebuildRecord([restored, witness(1)], "7001")).toEqual({ record });
});

test.each([
  ["a pod is silent", [leader, { ...standby, report: undefined }], undefined, /a report from db-1/],
  [
    "an agent has not looked at its volume",
    [witness(0, undefined, { problem: undefined })],
    undefined,
    /a report from db-0/,
  ],
  ["a claim has no pod", [witness(0), idle], undefined, /a look at claim data-db-3/],
  ["status remembers a database", [], "7001", /a volume that holds database system 7001/],
  ["a volume remembers one", [witness(0, undefined, { lastRecord: active })], undefined, /database system 7001/],
  ["the primary is wiped", [witness(0), standby], undefined, /the primary's volume/],
  ["there are two primaries", [leader, witness(1, primaryData)], undefined, /a choice between/],
  ["the primary holds another database", [leader], "9", /database system 9/],
  ["a standby may be ahead of a restored primary", [restored, standby], undefined, /delete claim data-db-1/],
])("there is no record while %s", (_, witnesses, known, missing) => {
  expect(rebuildRecord(witnesses, known)).toEqual({ missing: expect.stringMatching(missing) });
});

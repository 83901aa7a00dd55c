import { expect, test } from "vitest";
import { answer } from "./answer.ts";
import { isElectorate } from "./election.ts";
import { active, member, quorum, standbyData } from "./members.fixture.ts";
import { parseRequest } from "./request.ts";

const candidate = (ordinal, report = {}) => ({
  name: member(ordinal).name,
  address: `10.0.0.${ordinal + 1}`,
  report: { ...member(ordinal), term: 1, state: "Streaming", data: standbyData, ...report },
});
const serving = (followers = { "db-1": 32, "db-2": 0 }) => candidate(0, { state: "Serving", followers });
const whole = [serving(), candidate(1), candidate(2)];
const ask = (request, record = active, candidates = whole) =>
  answer({ format: 1, id: "r", action: "switchover", term: 1, ...request }, record, candidates);

test("a switchover goes to the member named, or else to the one with the least lag", () => {
  expect(ask({ member: "db-1" }).next).toEqual({ ...active, serial: 1, successor: "db-1", request: "r" });
  expect(ask({}).next?.successor).toBe("db-2");
});

test.each([
  [/made for term 7/, { term: 7 }],
  [/db-3 is not one of db-0, db-1, db-2/, { member: "db-3" }],
  [/db-0 is the primary/, { member: "db-0" }],
  [/under way already/, {}, { ...active, election: {} }],
  [/major upgrade/, {}, { ...active, upgrade: { major: 17 } }],
  [/db-2 has not caught up/, { member: "db-2" }, { ...active, quorums: [quorum(1, 1)] }],
  [/db-1 has 256 MiB .* db-2 does not stream/, {}, active, [serving({ "db-1": 256 }), candidate(1), candidate(2)]],
  [/primary does not serve/, {}, active, [candidate(0, { state: "Starting" }), candidate(1)]],
])("a switchover is refused: %s", (message, ...args) => {
  expect(ask(...args)).toEqual({ message: expect.stringMatching(message) });
});

test("only a member that is stranded with the data is promoted, and it can then elect itself", () => {
  const action = "promote-accepting-data-loss";
  const problem = { reason: "AwaitingVoters", message: "" };
  const left = [candidate(1, { problem, data: undefined }), candidate(2, { problem })];
  expect(ask({ action, member: "db-2" })).toEqual({ message: expect.stringMatching(/no loss needs to be accepted/) });
  expect(ask({ action }, active, left)).toEqual({ message: "Name the member to promote: one of db-1, db-2" });
  expect(ask({ action, member: "db-1" }, active, left)).toEqual({ message: "db-1 does not hold the data" });
  const { next } = ask({ action, member: "db-2" }, active, left);
  expect([next?.term, isElectorate(next, [member(2)]), isElectorate(next, [member(0), member(1)])]).toEqual([
    2,
    true,
    false,
  ]);
});

test("a damaged request is named as such", () => {
  expect(() => parseRequest('{"format":1,"id":"a","action":"promote","term":1}')).toThrow("damaged at action");
});

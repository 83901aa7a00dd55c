import { expect, test } from "vitest";
import { endOfTerm } from "./election.ts";
import { active, member, primaryData, quorum, standbyData, system } from "./members.fixture.ts";
import { revised } from "./record.ts";
import { nextStep } from "./step.ts";
import { beginningUpgrade, reachedSystem, withdrawingUpgrade } from "./upgrade.ts";

const policy = { replicas: 3, synchronous: true, continueAlone: true };
const step = (lease, ordinal, own = {}, more = {}) => {
  const self = { cluster: "db", ...member(ordinal), address: "10.0.0.1", majors: [16, 17], promised: lease, ...own };
  return nextStep({ self, lease, policy, peers: [], waitedMs: 0, ...more });
};
const newer = { id: "8001", major: 17 };
const [made, linked] = [
  { system: newer, made: true },
  { system, linked: true },
];
const leading = { data: primaryData, lineage: { term: 1, as: "leader" } };
const running = { server: { answers: true, mode: { as: "primary" } } };
const begun = beginningUpgrade(17, active);
const converted = step(begun, 0, { spares: [linked, made] }).next;

test("the primary links its data only if the standbys could elect another on theirs", () => {
  expect(step(begun, 0, leading, running)).toEqual({ do: "upgrade", major: 17, link: true });
  expect(step({ ...begun, quorums: [quorum(0)] }, 0, leading, running)).toMatchObject({ link: false });
});

test("the new data comes into the record with an election, and the old stays the one reached", () => {
  expect(converted).toMatchObject({
    term: 2,
    election: {},
    system: newer,
    former: [system.id],
    quorums: active.quorums,
  });
  expect(reachedSystem(converted)).toEqual(system);
});

test("a failure ends the term and is remembered until the spec goes back, and a crash only ends the term", () => {
  const failed = step(begun, 0, { ...leading, upgradeFailure: "no" }).next;
  expect(failed).toMatchObject({ term: 2, system, upgrade: undefined, failedUpgrade: { major: 17, message: "no" } });
  expect([withdrawingUpgrade(17, failed), withdrawingUpgrade(16, failed)?.failedUpgrade]).toEqual([
    undefined,
    undefined,
  ]);
  expect(step(begun, 0, { spares: [linked] }).next).toMatchObject({
    term: 2,
    upgrade: undefined,
    failedUpgrade: undefined,
  });
});

test("new data is kept while its swap could still land, and dropped before the old is unlinked", () => {
  expect(step(active, 0, { promised: begun, spares: [linked, made] })).toEqual({ do: "rest", state: "Upgrading" });
  const overtaken = revised(begun, endOfTerm(begun));
  expect(step(overtaken, 0, { spares: [linked, made] })).toEqual({ do: "discard", major: 17 });
  expect(step(overtaken, 0, { spares: [linked] })).toEqual({ do: "unlink" });
});

test("no server runs on new data beside the old that it is linked to", () => {
  const own = { ...leading, data: { system: newer, standby: false } };
  expect(step(converted, 0, { ...own, spares: [linked] })).toEqual({ do: "discard", major: 16 });
  expect(step(converted, 0, { ...own, spares: [{ system }] })).toEqual({ do: "demote" });
});

test("a standby stops before it promises the new data, and keeps the old until writes resume and it has a copy", () => {
  const before = { promised: begun, data: standbyData };
  expect(step(converted, 1, before, running)).toEqual({ do: "stop", how: "fast" });
  expect(step(converted, 1, before)).toEqual({ do: "promise", record: converted });
  expect(step(converted, 1, { ...before, lineage: { term: 1, as: "rewinding" } })).toEqual({
    do: "discard",
    major: 16,
  });

  const copied = { data: { system: newer, standby: true }, spares: [{ system }] };
  const activated = revised(converted, { election: undefined, upgrade: undefined });
  expect(step(converted, 1, copied).do).toBe("run");
  expect(step(activated, 1, { ...copied, data: undefined }).do).toBe("rest");
  expect(step(activated, 1, copied)).toEqual({ do: "discard", major: 16 });
  expect(step(activated, 1, { ...copied, spares: [{ system: { id: "9", major: 15 } }] }).do).toBe("run");
});

test("a Lease that lags does not take a member back to the old data", () => {
  const own = { promised: converted, data: { system: newer, standby: true } };
  expect(step(begun, 1, own).do).toBe("run");
});

test("withdrawing returns to the old data under the old quorum, in a later term", () => {
  const back = withdrawingUpgrade(16, converted);
  expect(back).toMatchObject({
    term: 3,
    election: {},
    system,
    former: [newer.id],
    upgrade: undefined,
    quorums: active.quorums,
  });
  expect(step(back, 1, { data: standbyData, spares: [{ system: newer }] })).toEqual({ do: "discard", major: 17 });
  expect(withdrawingUpgrade(17, converted)).toBeUndefined();
});

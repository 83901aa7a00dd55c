import fc from "fast-check";
import { expect, test } from "vitest";
import { active, member, quorum } from "./members.fixture.ts";
import { fullCount, holds, isAttended, isObeyed, nextQuorums, standbyNames } from "./quorum.ts";
import { NO_QUORUM, quorumInForce } from "./record.ts";
import { slotChanges } from "./slots.ts";
import { parseLsn, segmentStart } from "./wal.ts";

const follower = (ordinal, more = {}) => ({
  ...member(ordinal),
  caughtUp: true,
  flushed: 10n,
  counted: false,
  ...more,
});
const policy = (replicas, more = {}) => ({ replicas, synchronous: true, continueAlone: true, ...more });
const next = (quorums, wanted, up, more = {}) =>
  nextQuorums({ ...active, quorums }, wanted, {
    followers: up.map((n) => follower(n)),
    confirmed: false,
    deserted: false,
    ...more,
  });
const [two, three, five] = [quorum(1, 1), quorum(1, 1, 2), quorum(2, 1, 2, 3, 4)];

test.each([
  ["a first standby joins", [NO_QUORUM], policy(3), [1], {}, [NO_QUORUM, two]],
  ["three grow to five", [three], policy(5), [1, 2, 3, 4], {}, [three, five]],
  ["the old quorum stays until the new one is confirmed", [three, five], policy(5), [1, 2, 3, 4], {}, undefined],
  ["a confirmed quorum stands alone", [three, five], policy(5), [1, 2, 3, 4], { confirmed: true }, [five]],
  ["a change of mind is appended", [three, five], policy(2), [1], {}, [three, five, two]],
  ["standbys that are down stay", [three], policy(3), [], { deserted: true }, undefined],
  ["five do not shrink to three that are down", [five], policy(3), [3, 4], {}, undefined],
  ["five shrink to one, whoever is down", [five], policy(1), [], {}, [five, NO_QUORUM]],
  ["the primary of two allows its standby a moment", [two], policy(2), [], {}, undefined],
  ["and then goes on alone", [two], policy(2), [], { deserted: true }, [two, NO_QUORUM]],
  ["unless it is told to wait", [two], policy(2, { continueAlone: false }), [], { deserted: true }, undefined],
  [
    "asynchronous replication has no quorum",
    [three],
    policy(3, { synchronous: false }),
    [1, 2],
    {},
    [three, NO_QUORUM],
  ],
])("%s", (_, quorums, wanted, up, more, expected) => expect(next(quorums, wanted, up, more)).toEqual(expected));

test("a new volume counts only once it has caught up and been recorded", () => {
  const reborn = follower(1, { incarnation: "new", counted: true });
  expect(holds(three, [reborn], 1n)).toBe(false);
  expect(isObeyed(three, [reborn])).toBe(false);
  expect(next([three], policy(3), [], { followers: [{ ...reborn, caughtUp: false }] })).toBeUndefined();
  expect(next([three], policy(3), [], { followers: [reborn] })).toEqual([
    three,
    { count: 1, standbys: [member(1, "new"), member(2)] },
  ]);
});

test("a quorum holds a mark when enough of its own standbys have flushed it", () => {
  const followers = [follower(1, { flushed: 9n }), follower(2), follower(5)];
  expect([holds(five, followers, 10n), holds(five, followers, 9n), holds(NO_QUORUM, [], 10n)]).toEqual([
    false,
    true,
    true,
  ]);
});

test("after any history of scaling and outages, a cluster whose pods are up settles on its full quorum", () => {
  const moment = fc.record({
    replicas: fc.integer({ min: 1, max: 9 }),
    up: fc.subarray([1, 2, 3, 4, 5, 6, 7, 8]),
    confirmed: fc.boolean(),
    deserted: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(moment, { maxLength: 20 }), fc.integer({ min: 1, max: 9 }), (history, replicas) => {
      let quorums = [NO_QUORUM];
      for (const { replicas, up, ...more } of history) {
        const after = next(quorums, policy(replicas), up, more) ?? quorums;
        const [was, is] = [quorums.at(-1), after.at(-1)];
        if (is !== was)
          expect(
            isAttended(
              is,
              up.map((n) => follower(n)),
            ),
          ).toBe(true);
        if (is !== was || !more.confirmed) expect(after).toEqual(expect.arrayContaining(quorums));
        quorums = after;
      }
      const up = Array.from({ length: replicas - 1 }, (_, index) => index + 1);
      for (let step = 0; step < 2; step++)
        quorums = next(quorums, policy(replicas), up, { confirmed: true }) ?? quorums;
      expect(quorums).toEqual([quorum(fullCount(policy(replicas)), ...up)]);
    }),
    { seed: 2, numRuns: 500 },
  );
});

test("the list of standbys names volumes in one term", () => {
  expect([standbyNames(7, quorumInForce(active)), standbyNames(7, NO_QUORUM)]).toEqual(["ANY 1 (t7_v1, t7_v2)", ""]);
});

test("a lost slot is made again, and one of a member that left is dropped", () => {
  const slots = [
    { name: "a", lost: false },
    { name: "b", lost: true },
    { name: "c", lost: false },
  ];
  expect(slotChanges(slots, ["a", "b", "d"])).toEqual({ drop: ["b", "c"], create: ["b", "d"] });
});

test("WAL positions keep all 64 bits", () => {
  expect(parseLsn("FFFFFFFF/FFFFFFFE")).toBe(2n ** 64n - 2n);
  expect(segmentStart("0000000100000016000000B3", 16n * 2n ** 20n)).toBe(parseLsn("16/B3000000"));
  expect(() => parseLsn("16")).toThrow(/not a WAL position/);
});

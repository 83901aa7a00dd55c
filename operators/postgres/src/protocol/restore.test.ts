import fc from "fast-check";
import { expect, test } from "vitest";
import { adoptingRestore } from "./adoption.ts";
import { active, member, primary, primaryData, quorum, standbyData, system } from "./members.fixture.ts";
import { BLANK_RECORD, revised } from "./record.ts";
import { instantOf, ZONED_TIME } from "./restore.ts";
import { nextStep } from "./step.ts";

const policy = { replicas: 3, synchronous: true, continueAlone: true };
const step = (lease, ordinal, own = {}, more = {}) => {
  const self = { cluster: "db", ...member(ordinal), address: "10.0.0.1", majors: [16], promised: active, ...own };
  return nextStep({ self, lease, policy, peers: [], waitedMs: 0, ...more });
};
const restored = { id: "9001", major: 16 };
const adopted = adoptingRestore("r1", restored, primary, active);

test("a time means the same instant in every zone and spelling", () => {
  const spelling = fc.tuple(fc.constantFrom("T", " "), fc.constantFrom(":", ""));
  fc.assert(
    fc.property(
      fc.integer({ min: 0, max: 4e12 }),
      fc.integer({ min: -48, max: 56 }),
      spelling,
      (ms, quarters, [gap, colon]) => {
        const zone = new Date(Math.abs(quarters) * 900_000).toISOString().slice(11, 16).replace(":", colon);
        const time = new Date(ms + quarters * 900_000)
          .toISOString()
          .replace("T", gap)
          .replace("Z", (quarters < 0 ? "-" : "+") + zone);
        expect([ZONED_TIME.test(time), instantOf(time)]).toEqual([true, ms]);
      },
    ),
    { seed: 1 },
  );
  expect(ZONED_TIME.test("2026-05-28T12:00:00")).toBe(false);
  expect(["2026-02-30T12:00:00Z", "2026-13-01T12:00:00Z", "2026-05-28T25:00:00Z"].map(instantOf)).toEqual([
    NaN,
    NaN,
    NaN,
  ]);
});

test("no empty database is made while the spec names a source", () => {
  const fresh = { promised: undefined };
  expect(step(BLANK_RECORD, 0, fresh).do).toBe("swap");
  expect(step(BLANK_RECORD, 0, fresh, { policy: { ...policy, restoring: true } })).toMatchObject({
    problem: { reason: "Restoring" },
  });
});

test("restored data is used only once the record names it, and its holder alone is elected", () => {
  expect(adopted).toMatchObject({ term: 2, election: {}, system: restored, former: [system.id], quorums: [quorum(0)] });
  expect(step(active, 0, { restored: [restored] }).do).toBe("rest");
  expect(step(adopted, 0, { data: primaryData, restored: [restored] })).toEqual({ do: "discard", major: 16 });
  expect(step(adopted, 0, { data: primaryData }).do).toBe("rest");
  expect(step(adopted, 0, { promised: adopted, restored: [restored] })).toEqual({ do: "adopt" });
});

test("the other members stop, and keep the replaced data until the restored is served", () => {
  const own = { data: standbyData };
  expect(step(adopted, 1, own, { server: { mode: { as: "standby" } } })).toEqual({ do: "stop", how: "fast" });
  expect(step(adopted, 1, own)).toMatchObject({ do: "rest", problem: { reason: "Restoring" } });
  expect(step(revised(adopted, { election: undefined }), 1, own)).toEqual({ do: "discard", major: 16 });
});

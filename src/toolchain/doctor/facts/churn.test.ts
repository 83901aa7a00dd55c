import { expect, test } from "vitest";
import { thrashing } from "../findings/thrashing.ts";
import { Churn } from "./churn.ts";

const watchMs = 5000;

/** The causes found when an object's status is written so often, evenly over the first `overMs` of the watch. */
function causes(writes, statusAt, overMs = watchMs) {
  const churn = new Churn();
  for (let index = 0; index < writes; index++) {
    churn.see("MODIFIED", { metadata: { name: "a", uid: "1" }, status: statusAt(index) }, (overMs * index) / writes);
  }
  const populations = [{ kind: { kind: "Gadget" }, definition: {}, churn }];
  return thrashing({ watchMs, populations, operators: [], warnings: [] }).map(({ cause }) => cause);
}

test("a heartbeat, and a burst that dies down, are no loop", () => {
  const count = (index) => ({ count: index });
  expect(causes(5, count)).toEqual([]);
  expect(causes(20, count, 1000)).toEqual([]);
  expect(causes(20, count)).toEqual(["restless"]);
});

test("a condition that tells of progress is a loop only when it runs away", () => {
  const telling = (index) => ({ conditions: [{ message: `step ${index}` }] });
  expect(causes(20, telling)).toEqual([]);
  expect(causes(100, telling)).toEqual(["restless"]);
});

test("a value that keeps coming back is a fight, however slow", () => {
  const flipping = (index) => ({ phase: index % 2 });
  expect(causes(4, flipping)).toEqual([]);
  expect(causes(5, flipping)).toEqual(["fight"]);
});

import { expect, test } from "vitest";
import { furthestOf, standingOf } from "./positions.ts";

const furthest = (...outputs: string[]) =>
  furthestOf(outputs.map((output, ordinal) => standingOf(`db-${ordinal}`, { output }, "77")));

test("the timeline counts before the position, and positions compare as numbers", () => {
  expect(furthest("77|2|9/0|postgres\n", "77|10|1/0|postgres\n")).toBe("db-1");
  expect(furthest("77|2|0/F000000|postgres\n", "77|2|0/10000000|postgres\n", "77|2|0/10000000|postgres\n")).toBe(
    "db-1",
  );
});

test("a member with another database or with no position is never chosen", () => {
  expect(furthest("78|9|9/0|postgres\n", "", "77|1|0/1|postgres\n")).toBe("db-2");
  expect(furthest("78|9|9/0|postgres\n", "77|x|0/1|postgres\n")).toBeUndefined();
});

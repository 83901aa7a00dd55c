import { expect, test } from "vitest";
import { windowAt } from "./window.ts";

const sundays = { schedule: "0 2 * * sun", duration: "2h", timeZone: "Europe/Berlin" };

test.each([
  ["2027-01-03T00:59:59Z", false, "2027-01-03T01:00:00Z"],
  ["2027-01-03T01:00:00Z", true, "2027-01-10T01:00:00Z"],
  ["2027-01-03T02:59:59Z", true, "2027-01-10T01:00:00Z"],
  ["2027-01-03T03:00:00Z", false, "2027-01-10T01:00:00Z"],
  ["2027-07-04T00:30:00Z", true, "2027-07-11T00:00:00Z"],
])("at %s a window in Berlin is open: %s", async (now, open, next) => {
  expect(await windowAt(new Date(now), sundays)).toEqual({ open, opensNext: new Date(next) });
});

test.each([
  [{ schedule: "2027-01-03T02:00:00" }, /five fields/],
  [{ schedule: "0 25 * * *" }, /hour/],
  [{ schedule: "0 2 30 2 *" }, /no day that exists/],
  [{ timeZone: "Berlin" }, /Berlin/],
])("%j never opens, and says why", async (bad, message) => {
  const problem = { reason: "WindowInvalid", message: expect.stringMatching(message) };
  expect(await windowAt(new Date(), { ...sundays, ...bad })).toEqual({ open: false, problem });
});

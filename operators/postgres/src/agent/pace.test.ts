import { expect, test } from "vitest";
import { active, primary } from "../protocol/members.fixture.ts";
import { keepsQuiet, PACE_MS, pauseAfter } from "./pace.ts";

const electing = { ...active, term: 2, election: {} };
const at = (promised, waitedMs, server = { answers: true }) => ({ self: { promised }, waitedMs, server });

test("a member hurries only while it waits for its own server in a young election", () => {
  expect(pauseAfter("Waiting", at(electing, 10))).toBe(PACE_MS.hurried);
  expect(pauseAfter("Promoting", at({ ...electing, election: { winner: primary } }, 10))).toBe(PACE_MS.hurried);
  expect(pauseAfter("Fenced", at(electing, 10, { answers: true, position: {} }))).toBe(PACE_MS.starting);
  expect(pauseAfter("Waiting", at(electing, 60_000))).toBe(PACE_MS.resting);
  expect(pauseAfter("Serving", at(active, 10))).toBe(PACE_MS.resting);
});

test("a report is held back only in a young election, and never leaves one of the same term standing", () => {
  expect(keepsQuiet(at(electing, 10), 1)).toBe(true);
  expect(keepsQuiet(at(electing, 10), 2)).toBe(false);
  expect(keepsQuiet(at(electing, 10), undefined)).toBe(false);
  expect(keepsQuiet(at(electing, 60_000), 1)).toBe(false);
  expect(keepsQuiet(at({ ...active, term: 2 }, 10), 1)).toBe(false);
});

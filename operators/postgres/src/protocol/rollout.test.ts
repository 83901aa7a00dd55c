import { expect, test } from "vitest";
import { nextToReplace } from "./rollout.ts";

/** One word a pod, the primary first: old or new, and then down (not serving), ill (serving) or gone. */
const members = (text) =>
  text.split(" ").map((word, ordinal) => ({
    name: String(ordinal),
    primary: ordinal === 0,
    outdated: word.startsWith("old"),
    present: !word.endsWith("gone"),
    serving: !/down|gone/.test(word),
    healthy: !word.includes("-"),
  }));

test.each([
  ["old old old", true, "2"],
  ["old old new", true, "1"],
  ["old new new", true, "0"],
  ["new new new", true, undefined],
  ["old old old", false, undefined],
  ["old old new-down", true, undefined],
  ["old old new-gone", true, undefined],
  ["old-ill old old", true, undefined],
  ["new new old-down", false, "2"],
  ["old-down old-down old-down", false, "2"],
  ["old-down old-down old-gone", false, undefined],
  ["old-down", false, "0"],
])("of %s, with the quorum settled: %s, the next to go is %s", (text, settled, expected) => {
  expect(nextToReplace(members(text), settled)).toBe(expected);
});

import { expect, test } from "vitest";
import { overlaps, trespasses } from "./evidence.ts";

const report = (type, at, name = "x") => ({ type, at, name });
const history = (id, heldFrom, reports, writes = []) => ({
  id,
  reports,
  writes,
  claims: [{ at: heldFrom, holds: true }],
});
const next = history("b", 100, [report("start", 110), report("end", 120)]);

test("passes of two processes overlap only if one begins before the other has ended", () => {
  const endingAt = (at) => overlaps([history("a", 0, [report("start", 10), report("end", at)]), next]);
  expect(endingAt(90)).toEqual([]);
  expect(endingAt(115)).toEqual(["b began a pass at 110 while a was in one"]);
});

test("a frozen pass overlaps nothing, but its write after the takeover is a trespass", () => {
  const reports = [
    report("start", 9, "y"),
    report("start", 10),
    { ...report("freeze", 11), sent: ["y"] },
    report("end", 200),
  ];
  const writes = ["x", "y", "z"].map((name) => ({ at: 199, name }));
  writes.push({ at: 201, name: "y" });
  const histories = [history("a", 0, reports, writes), next];
  expect(overlaps(histories)).toEqual([]);
  expect(trespasses(histories)).toEqual({
    found: ["a wrote x at 199", "a wrote z at 199", "a wrote y at 201"],
    inFlight: 1,
  });
});

test("a pass begun after a release is a trespass", () => {
  const a = history("a", 0, [report("start", 10), report("end", 20), report("start", 60)]);
  a.claims.push({ at: 50, holds: false });
  expect(trespasses([a, next]).found).toEqual(["a began a pass at 60"]);
});

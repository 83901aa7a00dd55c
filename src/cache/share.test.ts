import fc from "fast-check";
import { expect, test } from "vitest";
import { deepFreeze } from "../runtime/json.ts";
import { share } from "./share.ts";

const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, "a", "", null, true),
    fc.array(tie("json"), { maxLength: 2 }),
    fc
      .array(fc.tuple(fc.constantFrom("a", "b", "__proto__", "constructor"), tie("json")), { maxLength: 2 })
      .map(Object.fromEntries),
  ),
}));

test("sharing never changes a value", () => {
  const unchanged = fc.property(json, json, (value, like) => {
    const text = JSON.stringify(value);
    expect(share(JSON.parse(text), deepFreeze(JSON.parse(JSON.stringify(like))))).toEqual(JSON.parse(text));
  });
  fc.assert(unchanged, { seed: 11, numRuns: 3000 });
});

test("equal parts become the very same objects", () => {
  const like = { name: "a", ports: [{ port: 80 }, { port: 81 }] };
  const value = share({ name: "b", ports: [{ port: 80 }, { port: 82 }] }, like);
  expect(value.ports[0]).toBe(like.ports[0]);
});

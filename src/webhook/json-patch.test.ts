import fc from "fast-check";
import { expect, test } from "vitest";
import { copyJson } from "../runtime/json.ts";
import { patchBetween } from "./json-patch.ts";

function applied(value, patch) {
  const root = { "": copyJson(value) };
  for (const { op, path, value } of patch) {
    const keys = path.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.pop();
    const parent = keys.reduce((each, key) => each[key], root);
    expect(Object.hasOwn(parent, last)).toBe(op !== "add");
    if (Array.isArray(parent)) parent.splice(Number(last), Number(op !== "add"), ...(op === "remove" ? [] : [value]));
    else if (op === "remove") delete parent[last];
    else parent[last] = value;
  }
  return root[""];
}

const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, "", "a", false),
    fc.array(tie("json"), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom("", "a", "a/b", "~", "~1", "0", "constructor"), tie("json"), { maxKeys: 4 }),
  ),
}));

test("the patch turns any value into any other, and is empty for an equal one", () => {
  const property = fc.property(json, json, (before, after) => {
    expect(copyJson(applied(before, patchBetween(before, after)))).toEqual(copyJson(after));
    expect(patchBetween(before, copyJson(before))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeRules, reachesSecrets } from "./rules.ts";

const core = (resources, verbs, more = {}) => ({ apiGroups: [""], resources, verbs, ...more });

test("rules for one resource are joined, and so are resources with the same verbs", () => {
  const rules = [core(["services"], ["list"]), core(["pods"], ["list", "get"]), core(["services"], ["get"])];
  expect(mergeRules(rules)).toEqual([core(["pods", "services"], ["get", "list"])]);
});

test("what is already granted is left out", () => {
  const rules = [core(["pods"], ["get", "delete"], { resourceNames: ["a"] })];
  expect(mergeRules(rules, [core(["*"], ["get"])])).toEqual([core(["pods"], ["delete"], { resourceNames: ["a"] })]);
});

test("merging allows exactly what the rules allowed, whatever their order", () => {
  const some = (...values) => fc.subarray(values, { minLength: 1 });
  const verbs = some("get", "patch", "*");
  const rule = fc.record({
    apiGroups: some("", "apps", "*"),
    resources: some("pods", "pods/status", "*"),
    resourceNames: fc.subarray(["a", "b"]),
    verbs,
  });
  const has = (list, value) => list.includes(value) || list.includes("*");
  const allowed = (rules) =>
    ["get", "patch", "delete"].flatMap((verb) => {
      const fitting = rules.filter((each) => has(each.verbs, verb));
      return ["", "apps", "batch"].flatMap((group) =>
        ["pods", "pods/status", "jobs"].flatMap((resource) =>
          ["a", "b", "c"].map((name) =>
            fitting.some(
              ({ apiGroups, resources, resourceNames }) =>
                has(apiGroups, group) &&
                has(resources, resource) &&
                (!resourceNames?.length || resourceNames.includes(name)),
            ),
          ),
        ),
      );
    });
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 4 }), (rules) => {
      expect(allowed(mergeRules(rules))).toEqual(allowed(rules));
      expect(mergeRules(rules.toReversed())).toEqual(mergeRules(rules));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  [core(["secrets"], ["list"]), true],
  [{ apiGroups: ["*"], resources: ["*"], verbs: ["get"] }, true],
  [core(["secrets"], ["get"], { resourceNames: ["licence"] }), false],
  [core(["configmaps"], ["*"]), false],
])("%j reaches Secrets: %s", (rule, expected) => {
  expect(reachesSecrets([rule])).toBe(expected);
});

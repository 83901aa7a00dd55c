import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { ConfigMap } from "../kinds/index.ts";
import { allOf, formatSelector, matcherFor, parseSelector } from "./selector.ts";
import { refusalOf, useServer } from "./server.fixture.ts";

const key = fc.constantFrom("a", "example.com/b", "constructor");
const value = fc.constantFrom("", "1", "20", "x");
const labelSets = fc.dictionary(key, value);
const requirement = fc.oneof(
  fc.record({ key, operator: fc.constantFrom("In", "NotIn"), values: fc.array(value, { minLength: 1, maxLength: 3 }) }),
  fc.record({ key, operator: fc.constantFrom("Exists", "DoesNotExist") }),
  fc.record({ key, operator: fc.constantFrom("Gt", "Lt"), values: fc.constant(["5"]) }),
);
const selectors = fc.oneof(
  labelSets,
  fc.record(
    { matchLabels: labelSets, matchExpressions: fc.array(requirement, { maxLength: 2 }) },
    { requiredKeys: [] },
  ),
);

test.each([
  [{}, ""],
  [{ b: "2", a: "1" }, "a=1,b=2"],
  [{ matchLabels: "x" }, "matchLabels=x"],
  [{ matchLabels: { a: "1" }, matchExpressions: [{ key: "a", operator: "In", values: ["1"] }] }, "a=1"],
  [" tier in ( web,api ), ! canary, app == shop,env notin (dev)", "app=shop,!canary,env!=dev,tier in (api,web)"],
])("%j is written %j", (selector, text) => {
  expect(formatSelector(selector)).toBe(text);
});

test.each([
  [undefined, "To match everything, pass {}"],
  [{ app: "a,admin=true" }, 'the value "a,admin=true" must be'],
  [{ app: undefined }, "the value undefined must be"],
  [{ "bad key": "a" }, 'on "bad key"'],
  [{ matchLabels: { a: "1" }, b: "2" }, 'on "matchLabels"'],
  [{ matchExpressions: [{ key: "a", operator: "In", values: [] }] }, "needs at least one value"],
  [{ matchExpressions: [{ key: "a", operator: "Exists", values: ["1"] }] }, "takes no values"],
  [{ matchExpressions: [{ key: "a", operator: "Equals" }] }, "must be In, NotIn, Exists or DoesNotExist"],
  ["a in (1", 'Cannot read "a in (1"'],
  ["a,".repeat(1e6), "at most 65536 characters"],
])("a bad selector is refused (%#)", (selector, message) => {
  expect(() => matcherFor(selector)).toThrow(message);
});

test("a selector's text reads back as the same selector", () => {
  fc.assert(
    fc.property(selectors, labelSets, (selector, labels) => {
      const parsed = parseSelector(formatSelector(selector));
      expect(formatSelector(parsed)).toBe(formatSelector(selector));
      expect(matcherFor(parsed)(labels)).toBe(matcherFor(selector)(labels));
    }),
    { seed: 2, numRuns: 300 },
  );
});

test("allOf matches what both selectors match", () => {
  fc.assert(
    fc.property(selectors, selectors, labelSets, (a, b, labels) => {
      expect(matcherFor(allOf(a, b))(labels)).toBe(matcherFor(a)(labels) && matcherFor(b)(labels));
    }),
    { seed: 2, numRuns: 300 },
  );
});

describe("the API server", () => {
  const server = useServer();
  const stored = fc.sample(labelSets, { seed: 2, numRuns: 24 }).map((labels, at) => ({ name: `m${10 + at}`, labels }));
  beforeAll(() =>
    Promise.all(
      stored.map((each) => server.client.create(ConfigMap, { metadata: { ...each, namespace: server.namespace } })),
    ),
  );
  const pickedHere = (selector) => stored.filter(({ labels }) => matcherFor(selector)(labels)).map(({ name }) => name);
  const pickedThere = async (text) => {
    const path = `/api/v1/namespaces/${server.namespace}/configmaps?labelSelector=${encodeURIComponent(text)}`;
    const { items } = JSON.parse(await server.client.raw(path));
    return items.map(({ metadata }) => metadata.name).filter((name) => name.startsWith("m"));
  };

  test("picks the same objects", async () => {
    await fc.assert(
      fc.asyncProperty(selectors, async (selector) => {
        expect(await pickedThere(formatSelector(selector))).toEqual(pickedHere(selector));
      }),
      { seed: 2, numRuns: 100 },
    );
  });

  test("agrees on which texts are selectors, and on what they mean", async () => {
    const unit = fc.constantFrom("a", "1", "x", "=", "!", "!=", ",", " ", " in (", " notin (", ")", ">", "-", "/");
    await fc.assert(
      fc.asyncProperty(fc.constantFrom("", "a"), fc.string({ unit, maxLength: 4 }), async (start, rest) => {
        const request = pickedThere(start + rest);
        if (await refusalOf(request)) expect(() => parseSelector(start + rest)).toThrow(RangeError);
        else expect(pickedHere(start + rest)).toEqual(await request);
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});

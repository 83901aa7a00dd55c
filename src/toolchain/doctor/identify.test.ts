import { expect, test } from "vitest";
import { definitionOf } from "./facts/definition.ts";
import { workloadOf } from "./facts/workload.ts";
import { gadgetCrd } from "./foreign-operator.fixture.ts";
import { resolveTargets, tiesByName, tiesByRights } from "./identify.ts";

const [ours, theirs] = ["shop.example.org", "mesh.example.org"].map((group) => definitionOf(gadgetCrd(group)));
const workload = (name, metadata = {}) =>
  workloadOf({ kind: "Deployment", metadata: { namespace: "a", name, ...metadata } });
const rule = ({ kind }, resource, ...verbs) => ({ apiGroups: [kind.group], resources: [resource], verbs });
const reconciles = (definition) => [rule(definition, "gadgets", "watch"), rule(definition, "gadgets/status", "patch")];

/** The names of the workloads that are tied to each of the two kinds. */
function tied(rulesByName, { builtIn = false, metadata = {} } = {}) {
  const ties = tiesByRights({
    definitions: [ours, theirs],
    workloads: Object.keys(rulesByName).map((name) => workload(name, metadata)),
    grantsOf: ({ name }) => [{ role: { builtIn, rules: rulesByName[name] }, subject: { kind: "ServiceAccount" } }],
  });
  return [ours, theirs].map((definition) => (ties.get(definition) ?? []).map(({ name }) => name));
}

test("whoever may write a kind's status is its operator, and not those who read it or own such children", () => {
  const shop = [...reconciles(ours), rule(theirs, "gadgets", "watch", "create", "patch")];
  expect(tied({ shop, dashboard: [rule(ours, "gadgets", "watch")] })).toEqual([["shop"], []]);
});

test("a wildcard, a built-in role and an operand's role tie nothing", () => {
  const nothing = [[], []];
  expect(tied({ gitops: [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }] })).toEqual(nothing);
  expect(tied({ ci: reconciles(ours) }, { builtIn: true })).toEqual(nothing);
  expect(
    tied({ agent: reconciles(ours) }, { metadata: { ownerReferences: [{ apiVersion: ours.kind.apiVersion }] } }),
  ).toEqual(nothing);
});

test("without roles, a manager's name counts before a likely name", () => {
  const all = ["shop", "shop-operator", "keeper"].map((name) => workload(name));
  expect(tiesByName(ours, ["keeper"], all)).toEqual([all[2]]);
  expect(tiesByName(ours, ["manager"], all)).toEqual([all[1]]);
});

test("a Deployment's name that two namespaces share must be narrowed", () => {
  const inventory = { workloads: [workload("shop"), workload("shop", { namespace: "b" })] };
  const targets = [{ type: "workload", kind: "Deployment", name: "shop" }];
  expect(() => resolveTargets(targets, undefined, inventory)).toThrow("in a and b. Pick one with --namespace");
  expect(resolveTargets(targets, "b", inventory).workloads).toEqual([inventory.workloads[1]]);
});

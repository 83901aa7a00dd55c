import { expect, test } from "vitest";
import { defineController } from "../controller/define-controller.ts";
import { Fleet, GROUP, Widget } from "../controller/rig.fixture.ts";
import { Namespace, Secret } from "../kinds/index.ts";
import { defineOperator } from "./define-operator.ts";

const of = (kind, options = {}) => defineController(kind, { reconcile() {}, ...options });
const operator = (...controllers) => defineOperator({ name: "x", controllers });

test("the group and the CRDs follow from the controllers", () => {
  expect(operator(of(Widget, { owns: [Fleet, Secret] }))).toMatchObject({ group: GROUP, kinds: [Widget, Fleet] });
});

test.each([
  ["two controllers are named widget", () => operator(of(Widget), of(Widget))],
  ["two controllers would manage the status", () => operator(of(Widget), of(Widget, { name: "other" }))],
  ["share no API group", () => operator(of(Secret))],
  ["must be a domain name", () => defineOperator({ name: "x", group: "no dots", controllers: [] })],
  ["its name must", () => defineOperator({ name: "My Operator", controllers: [] })],
  ["concurrency must", () => of(Widget, { concurrency: 0 })],
  ["is cluster-scoped", () => of(Widget, { reads: [{ kind: Namespace, namespaces: ["a"] }] })],
  ["is in owns twice", () => of(Widget, { owns: [Secret, Secret] })],
  ["label selector", () => of(Widget, { selector: "a in" })],
])("a bad definition says: %s", (message, define) => {
  expect(define).toThrow(message);
});

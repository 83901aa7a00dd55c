import { expect, test } from "vitest";
import { defineController } from "../controller/define-controller.ts";
import { unique } from "../controller/rig.fixture.ts";
import { CustomResourceDefinition } from "../kinds/index.ts";
import { defineOperator } from "../operator/define-operator.ts";
import { crdFor } from "../schema/crd/index.ts";
import { defineKind } from "../schema/define-kind.ts";
import { crdNameOf } from "../schema/kind.ts";
import { gatewaysIn } from "./gateway.fixture.ts";
import { installed } from "./installed.fixture.ts";

test("stored objects reach the new version through a crash and a roll-back, and the old one can then go", async () => {
  const { V1, Gateway } = gatewaysIn(`${unique("migration")}.example.com`);
  const controllers = [defineController(Gateway, { selector: { unused: "yes" }, reconcile() {} })];
  const operator = defineOperator({ name: unique("gateways"), controllers });
  const { admin, proxy, at, apply, replica, until, logs } = await installed(operator, { everywhere: true });
  const crd = { name: crdNameOf(Gateway) };
  const storedVersions = async () => (await admin.get(CustomResourceDefinition, crd)).status.storedVersions;
  const said = (text) => logs.some((line) => JSON.stringify(line).includes(text));
  const writes = () => proxy.seen(({ write, resource }) => write && resource !== "leases");
  await admin.apply(CustomResourceDefinition, crdFor(V1), { fieldManager: "kubectl" });
  for (const name of ["a", "b", "c"]) {
    await until("it is stored", () =>
      admin.apply(V1, { metadata: at(name), spec: { upstream: { host: name, port: 80 } } }),
    );
  }
  await apply();

  // Its own list needs its own conversion, so this start shows that it serves before its caches fill.
  const blocked = proxy.answer({ resource: "gateways", name: "c", verb: "patch" }, { code: 500 });
  const first = await replica();
  await until("one object has failed", () => said("1 of 3 failed"));
  await first.stop();
  expect(await storedVersions()).toEqual(["v1", "v2"]);
  blocked.lift();

  const storeAt = (index) => {
    const json = [0, 1].map((each) => ({
      op: "replace",
      path: `/spec/versions/${each}/storage`,
      value: each === index,
    }));
    return admin.patch(CustomResourceDefinition, crd, { json });
  };
  const held = proxy.hold({ resource: "gateways", name: "c", verb: "patch" });
  proxy.forget();
  const second = await replica();
  await until("it has come to the last object", () => writes().some(({ name }) => name === "c"));
  await storeAt(1);
  held.lift();
  await until("it has seen the roll-back", () => said("the CRD has changed") && said("the CRD stores v1"));
  expect(await storedVersions()).toEqual(["v1", "v2"]);
  await storeAt(0);
  await until("only v2 is stored", async () => (await storedVersions()).join() === "v2");
  await second.stop();

  proxy.forget();
  const third = await replica();
  await until(
    "the leader has looked at the CRD",
    () => proxy.seen(({ verb, name }) => verb === "get" && name === crd.name).length > 1,
  );
  await third.stop();
  expect(writes()).toEqual([]);

  await admin.patch(CustomResourceDefinition, crd, {
    json: [{ op: "replace", path: "/spec/versions/1/served", value: false }],
  });
  const fourth = await replica();
  await until("the managers have moved to v2", () => said("no object refers to"));
  await fourth.stop();

  const { group, version, kind, definition } = Gateway;
  const Alone = defineKind({ group, version, kind, spec: definition.spec, status: definition.status });
  await admin.apply(CustomResourceDefinition, crdFor(Alone), { fieldManager: "kubectl", force: true });
  expect((await admin.list(Gateway)).items.map(({ spec }) => spec.host)).toEqual(["a", "b", "c"]);
  const { metadata } = await admin.get(Gateway, at("a"));
  expect(metadata.managedFields.map(({ apiVersion }) => apiVersion)).toEqual([Gateway.apiVersion]);
  await admin.apply(Gateway, { metadata: at("a"), spec: { host: "a", port: 81 } }, { force: true });
}, 120_000);

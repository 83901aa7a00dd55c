import { expect, test } from "vitest";
import { unique } from "../controller/rig.fixture.ts";
import { ConfigMap } from "../kinds/index.ts";
import { defineOperator } from "../operator/define-operator.ts";
import { defineWebhook } from "./define-webhook.ts";
import { installed } from "./installed.fixture.ts";

const operatorWithWebhook = () =>
  defineOperator({
    name: unique("serve"),
    group: "example.com",
    webhooks: [defineWebhook(ConfigMap, { validate() {} })],
  });

test("a replica that is refused the Lease from the start fails the probe that its Deployment uses", async () => {
  const { proxy, apply, replica, until } = await installed(operatorWithWebhook());
  await apply();
  const refused = proxy.answer({ resource: "leases" }, { code: 403 });
  const { ports } = await replica();
  const probe = async () => (await fetch(`http://127.0.0.1:${ports.health}/readyz/webhooks`)).status;
  expect(await probe()).toBe(503);
  refused.lift();
  await until("it recovers", async () => (await probe()) === 200);
});

test("starts and stops with election, probes and webhooks leave no server, request or signal listener", async () => {
  const { proxy, apply, replica, until } = await installed(operatorWithWebhook());
  await apply();
  const servers = () => process.getActiveResourcesInfo().filter((name) => name === "TCPServerWrap").length;
  const [before, warnings] = [servers(), []];
  const warned = (warning) => warnings.push(warning);
  process.on("warning", warned);
  for (let round = 0; round < 50; round++) await (await replica({ propagation: 10 })).stop();
  process.off("warning", warned);
  await until("all is closed", () => proxy.seen(({ open }) => open).length === 0 && servers() === before);
  expect([proxy.connections, warnings]).toEqual([1, []]);
}, 180_000);

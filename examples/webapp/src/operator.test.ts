import { fileURLToPath } from "node:url";
import { isReady } from "trimtab";
import { Deployment, Service } from "trimtab/kinds";
import { operatorTest } from "trimtab/testing";
import { expect } from "vitest";
import webAppOperator, { WebApp } from "./operator.ts";

const test = operatorTest(webAppOperator);

test("the sample gets its pods and a Service, and drift is undone", async ({ client, namespace, kubectl, until }) => {
  const shop = { namespace, name: "shop" };
  await kubectl("apply", "-f", fileURLToPath(new URL("../sample.yaml", import.meta.url)));
  await until("shop is Ready", async () => isReady(await client.get(WebApp, shop)));
  expect((await client.get(WebApp, shop)).status.readyReplicas).toBe(2);

  await kubectl("scale", "deployment/shop", "--replicas=5");
  await kubectl("delete", "service/shop");
  await until("there are two replicas again", async () => (await client.get(Deployment, shop)).spec.replicas === 2);
  await until("the Service is back", () => client.find(Service, shop));
});

test("deletion is held for 5 s, and the hold takes no worker", async ({ client, namespace, operator, until }) => {
  const held = { namespace, name: "held" };
  await client.create(WebApp, { metadata: held, spec: { image: "nginx:1.29" } });
  await until("the Service exists", () => client.find(Service, held));

  const deletedAt = Date.now();
  const { metadata } = await client.delete(WebApp, held);
  const reasons = new Set();
  for await (const { type, object } of client.watch(WebApp, { namespace, resourceVersion: metadata.resourceVersion })) {
    if (type === "DELETED") break;
    for (const { reason } of object.status?.conditions ?? []) reasons.add(reason);
  }

  // Conditions are written when a pass ends, so this one shows that the worker was given back during the hold.
  expect(reasons).toContain("CleaningUp");
  expect(Date.now() - deletedAt).toBeGreaterThanOrEqual(5000);
  expect(operator.logs.filter(({ message }) => message === "cleanup started")).toHaveLength(1);
});

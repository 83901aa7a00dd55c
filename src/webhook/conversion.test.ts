import { expect } from "vitest";
import { defineController } from "../controller/define-controller.ts";
import { defineOperator } from "../operator/define-operator.ts";
import { sharedCluster } from "../testing/cluster.ts";
import { operatorTest } from "../testing/operator-test.ts";
import { defineWebhook } from "./define-webhook.ts";
import { gatewaysIn } from "./gateway.fixture.ts";

const { V1, Gateway } = gatewaysIn("conversion.example.com");
const test = operatorTest(
  defineOperator({
    name: "gateways",
    controllers: [
      defineController(Gateway, {
        reconcile({ spec }, ctx) {
          ctx.status.seen = `${spec.host}:${spec.port}`;
        },
      }),
    ],
    webhooks: [
      defineWebhook(Gateway, { validate: ({ spec }, { deny }) => void (spec.port === 23 && deny("no telnet")) }),
    ],
  }),
);

test("an object is written at one version, and reviewed, reconciled and read at the other", async ({
  cluster,
  client,
  namespace,
  until,
}) => {
  const metadata = { namespace, name: "a" };
  await expect(client.create(V1, { metadata, spec: { upstream: { host: "db", port: 23 } } })).rejects.toThrow(
    "no telnet",
  );
  await client.create(V1, { metadata, spec: { upstream: { host: "db", port: 80 } } });
  const { status } = await until("it is reconciled", async () =>
    (await client.list(V1, { namespace })).items.find((each) => each.status),
  );
  expect(status).toMatchObject({
    seen: "db:80",
    observedGeneration: 1,
    conditions: expect.arrayContaining([expect.objectContaining({ type: "Ready" })]),
  });

  await client.patch(Gateway, metadata, { merge: { spec: { retries: 3 } } });
  await client.patch(V1, metadata, { merge: { spec: { upstream: { port: 81 } } } });
  const stored = await client.get(Gateway, metadata);
  expect([stored.spec, stored.metadata.annotations]).toEqual([{ host: "db", port: 81, retries: 3 }, undefined]);
  expect(cluster.dir).not.toBe((await sharedCluster()).dir);
});

test("server-side apply moves from one version to the other, and removes what it no longer sends", async ({
  client,
  namespace,
  operator,
}) => {
  const metadata = { namespace, name: "a" };
  await client.apply(V1, { metadata, spec: { upstream: { host: "db", port: 80 }, note: "first" } });
  await client.apply(Gateway, { metadata, spec: { retries: 2 } }, { fieldManager: "other" });
  await operator.restart();
  await client.apply(V1, { metadata, spec: { upstream: { host: "db", port: 81 }, note: "first" } });
  const { spec } = await client.apply(Gateway, { metadata, spec: { host: "db", port: 82 } });
  expect(spec).toEqual({ host: "db", port: 82, retries: 2 });
  expect(operator.logs.filter(({ level }) => level === "error")).toEqual([]);
});

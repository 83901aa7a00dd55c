import { X509Certificate } from "node:crypto";
import { systemClock } from "trimtab";
import { ConfigMap, Deployment, Role, Secret, Service } from "trimtab/kinds";
import { operatorTest } from "trimtab/testing";
import { expect, vi } from "vitest";
import { CLUSTER_LABEL, hostOf, RESTART_ANNOTATION } from "../api/names.ts";
import { PostgresCluster } from "../api/postgres-cluster.ts";
import operator from "../operator.ts";
import { decodeSecret } from "../protocol/credentials.ts";

vi.stubEnv("OPERATOR_IMAGE", "example.com/operator:test");
let aheadMs = 0;
const test = operatorTest(operator, { clock: { ...systemClock, now: () => Date.now() + aheadMs } });
const minimal = { replicas: 1, version: "16.2" };

test("a pooler has credentials of its own, renews them, hibernates, and is removed", async ({
  client,
  namespace,
  until,
  operator,
}) => {
  const [name, pooler] = [
    { namespace, name: "db" },
    { namespace, name: "db-pooler" },
  ];
  const change = (spec) => client.patch(PostgresCluster, name, { merge: { spec } });
  const secret = async (name) => decodeSecret((await client.get(Secret, { namespace, name })).data);
  await client.create(PostgresCluster, { metadata: name, spec: { ...minimal, pooler: {} } });
  const { spec } = await until("it has a Deployment", () => client.find(Deployment, pooler));
  expect(spec.replicas).toBe(2);
  expect(spec.template.metadata.labels).not.toHaveProperty([CLUSTER_LABEL]);

  const [own, servers] = [await secret("db-pooler"), await secret("db-internal")];
  expect(Object.values(own).filter((value) => Object.values(servers).includes(value))).toEqual([servers["ca.crt"]]);
  const certificate = new X509Certificate(own["tls.crt"]);
  expect(certificate.checkHost(`db-pooler.${namespace}.svc`)).toBeDefined();
  expect(certificate.checkHost(hostOf("db", namespace, "db-0"))).toBeUndefined();

  await change({ hibernate: true });
  await until("it has no pods", async () => (await client.get(Deployment, pooler)).spec.replicas === 0);
  expect(await secret("db-pooler")).toEqual(own);
  aheadMs = 300 * 86_400_000;
  await operator.restart();
  await until("it is renewed", async () => (await secret("db-pooler"))["tls.crt"] !== own["tls.crt"]);

  await change({ pooler: null });
  for (const kind of [Deployment, Service, Role, ConfigMap, Secret]) {
    await until(`its ${kind.kind} is gone`, async () => !(await client.find(kind, pooler)));
  }
});

test("a cluster with no pooler leaves a Secret of that name alone", async ({ client, namespace, until }) => {
  const [name, secret] = [
    { namespace, name: "db" },
    { namespace, name: "db-pooler" },
  ];
  await client.create(Secret, { metadata: secret });
  await client.create(PostgresCluster, { metadata: name, spec: minimal });
  await until("a pass has reached its end", async () => (await client.get(PostgresCluster, name)).status.selector);
  expect(await client.find(Secret, secret)).toBeDefined();
});

test("a new operator's image reaches the pooler only with a restart", async ({ client, namespace, until }) => {
  const name = { namespace, name: "db" };
  const image = async () =>
    (await client.find(Deployment, { namespace, name: "db-pooler" }))?.spec.template.spec.containers[0].image;
  await client.create(PostgresCluster, { metadata: name, spec: { ...minimal, pooler: {} } });
  await until("it has a Deployment", image);
  vi.stubEnv("OPERATOR_IMAGE", "example.com/operator:next");
  await client.patch(PostgresCluster, name, { merge: { spec: { version: "16.3" } } });
  await until("the hold is shown", async () =>
    (await client.get(PostgresCluster, name)).status.conditions.some(
      ({ type, message }) => type === "UpdatePending" && message.includes("db-pooler"),
    ),
  );
  expect(await image()).toBe("example.com/operator:test");
  await client.patch(PostgresCluster, name, { merge: { metadata: { annotations: { [RESTART_ANNOTATION]: "now" } } } });
  await until("it has the new image", async () => (await image()) === "example.com/operator:next");
});

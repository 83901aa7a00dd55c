import { defineController, defineOperator } from "trimtab";
import { operatorTest } from "trimtab/testing";
import { expect } from "vitest";
import { PostgresCluster } from "./postgres-cluster.ts";

const idle = defineController(PostgresCluster, { reconcile() {} });
const test = operatorTest(defineOperator({ name: "postgres-api", controllers: [idle] }));
const minimal = { replicas: 1, version: "16.2" };

test("the API server refuses an autopilot that cannot work, with what to write", async ({ client, namespace }) => {
  const create = (autopilot) =>
    client.create(
      PostgresCluster,
      { metadata: { namespace, name: "db" }, spec: { ...minimal, autopilot } },
      { dryRun: true },
    );
  expect((await create({ vacuum: {} })).spec.autopilot).toMatchObject({ vacuum: { mode: "Apply", coolDown: "1h" } });
  for (const [autopilot, message] of [
    [{ storage: {} }, /storage.max: Required/],
    [{ storage: { max: 500 } }, /write at least 1Gi/],
    [{ resources: {} }, /write maxCpu, maxMemory or both/],
    [{ resources: { maxMemory: 16 } }, /write at least 128Mi/],
    [{ pool: { max: 50 } }, /write spec.pooler/],
    [{ replicas: { max: 5 } }, /write at least 2 replicas/],
    [{ wal: { window: "soon" } }, /must be a duration/],
  ]) {
    await expect(create(autopilot)).rejects.toThrow(message);
  }
});

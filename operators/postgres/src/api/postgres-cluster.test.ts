import { defineController, defineOperator } from "trimtab";
import { operatorTest } from "trimtab/testing";
import { expect } from "vitest";
import { PostgresCluster } from "./postgres-cluster.ts";

const recorder = defineController(PostgresCluster, {
  reconcile(_, ctx) {
    Object.assign(ctx.status, { storageSize: "10Gi", major: 17 });
  },
});
const test = operatorTest(defineOperator({ name: "postgres-api", controllers: [recorder] }));
const minimal = { replicas: 1, version: "16.2" };

test("the API server fills in defaults, and refuses a bad spec with what to write", async ({ client, namespace }) => {
  const create = (spec, name = "db") =>
    client.create(PostgresCluster, { metadata: { namespace, name }, spec: { ...minimal, ...spec } }, { dryRun: true });
  expect((await create({}, "d".repeat(52))).spec).toEqual({
    ...minimal,
    storageSize: "10Gi",
    deletionPolicy: "Retain",
    hibernate: false,
    replication: { mode: "Synchronous", whenAlone: "Continue" },
  });
  await create({
    parameters: { max_connections: 200, "pg_stat_statements.max": "10" },
    hba: ["host all all all reject"],
  });

  for (const name of ["d".repeat(53), "orders.db", "1db"]) {
    await expect(create({}, name)).rejects.toThrow(/write at most 52 lower-case letters/);
  }
  for (const [spec, message] of [
    [{ replicas: 0 }, /spec.replicas.*greater than or equal to 1/],
    [{ replicas: 10 }, /spec.replicas.*less than or equal to 9/],
    [{ version: "14" }, /write a major from 15 to 18/],
    [{ version: "latest" }, /write a major from 15 to 18/],
    [{ version: "16.2-alpine" }, /write a major from 15 to 18/],
    [{ image: "a b" }, /write an image's name/],
    [{ parameters: { wal_level: "minimal" } }, /remove wal_level/],
    [{ parameters: { zero_damaged_pages: "on" } }, /zero_damaged_pages is reserved/],
    [{ hba: ["host all @admins all reject"] }, /reads a file/],
    [{ storageSize: 50 }, /write at least 1Gi/],
    [{ parameters: { work_mem: "1MB", FSync: "off" } }, /FSync is reserved for the operator: remove it/],
    [{ parameters: { Recovery_Target_Time: "now" } }, /Recovery_Target_Time is reserved/],
    [{ parameters: { include: "/etc/passwd" } }, /include is reserved/],
    [{ parameters: { "a\nfsync": "off" } }, /write each name as PostgreSQL does/],
    [{ hba: ["host all all all reject\nlocal all all trust"] }, /write one pg_hba record on one line/],
    [{ hba: ["host all all all reject \\"] }, /write one pg_hba record on one line/],
  ]) {
    await expect(create(spec)).rejects.toThrow(message);
  }
});

test("changes are judged against what status records as reached", async ({ client, namespace, until }) => {
  const name = { namespace, name: "db" };
  await client.create(PostgresCluster, { metadata: name, spec: { ...minimal, storageSize: "50Gi" } });
  await until("status is written", async () => (await client.get(PostgresCluster, name)).status?.major);
  const change = (spec) => client.patch(PostgresCluster, name, { merge: { spec } }, { dryRun: true });

  for (const spec of [
    { storageSize: "10240Mi" },
    { version: "16.14" },
    { version: "16" },
    { version: "17" },
    { version: "18" },
  ]) {
    expect((await change(spec)).spec).toMatchObject(spec);
  }
  await expect(change({ storageSize: "9Gi" })).rejects.toThrow(/write at least the size in status.storageSize/);
  await expect(change({ version: "15" })).rejects.toThrow(/cannot go back to an earlier major/);
  await expect(change({ storageClass: "fast" })).rejects.toThrow(/cannot move to another class/);
});

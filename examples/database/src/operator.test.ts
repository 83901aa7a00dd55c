import { fileURLToPath } from "node:url";
import { Secret, StatefulSet } from "trimtab/kinds";
import { operatorTest } from "trimtab/testing";
import { expect } from "vitest";
import databaseOperator, { Database } from "./operator.ts";

// The sample names its own namespace.
const test = operatorTest(databaseOperator, { allNamespaces: true });

test("the sample runs, and kubectl scales it", async ({ client, kubectl, until }) => {
  const name = { namespace: "production", name: "prod-postgres" };
  const inProduction = (...args) => kubectl("--namespace=production", ...args);
  const running = (replicas) => async () => {
    const { status } = await client.get(Database, name);
    return status?.phase === "Running" && status.replicas === replicas;
  };
  await kubectl("create", "namespace", "production");
  await inProduction("apply", "-f", fileURLToPath(new URL("../sample.yaml", import.meta.url)));
  await until("three servers run", running(3));
  expect(await inProduction("get", "db")).toMatch(
    /^NAME +REPLICAS +PHASE +READY +AGE\nprod-postgres +3 +Running +True/,
  );
  const { spec } = await client.get(StatefulSet, name);
  expect(spec.volumeClaimTemplates[0].spec.resources.requests.storage).toBe("100Gi");
  const { data } = await client.get(Secret, name);

  await inProduction("scale", "db/prod-postgres", "--replicas=5");
  await until("five servers run", running(5));
  expect((await client.get(Secret, name)).data).toEqual(data);
  await expect(inProduction("scale", "db/prod-postgres", "--replicas=6")).rejects.toThrow("less than or equal to 5");
});

test("the API server refuses what the operator could not carry out", async ({ client, namespace }) => {
  const create = (name, spec) =>
    client.create(Database, {
      metadata: { namespace, name },
      spec: { image: "postgres:17", storageSize: "1Gi", ...spec },
    });
  await expect(create("a", { replicas: 0 })).rejects.toThrow("spec.replicas");
  await expect(create("a", { storageSize: "0" })).rejects.toThrow("must be above zero");
  await expect(create("a.b", {})).rejects.toThrow("the name is also a StatefulSet's");

  const { metadata } = await create("a", {});
  await expect(client.patch(Database, metadata, { merge: { spec: { storageSize: "2Gi" } } })).rejects.toThrow(
    "spec.storageSize",
  );
});

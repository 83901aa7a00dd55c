import { systemClock } from "trimtab";
import { Event, PersistentVolumeClaim, Pod, StatefulSet } from "trimtab/kinds";
import { operatorTest } from "trimtab/testing";
import { expect, vi } from "vitest";
import { REPORT_ANNOTATION } from "../../../operators/postgres/src/api/names.ts";
import { PostgresCluster } from "../../../operators/postgres/src/api/postgres-cluster.ts";
import { AUTOPILOT_ANNOTATION } from "../../../operators/postgres/src/autopilot/orders.ts";
import { READINGS_ANNOTATION } from "../../../operators/postgres/src/autopilot/readings.ts";
import operator from "../../../operators/postgres/src/operator.ts";

vi.stubEnv("OPERATOR_IMAGE", "example.com/operator:test");
let aheadMs = 0;
const test = operatorTest(operator, { clock: { ...systemClock, now: () => Date.now() + aheadMs } });
const minimal = { replicas: 1, version: "16.2" };

test("a grown volume outlasts a restart, a smaller spec and the loss of status", async ({
  client,
  namespace,
  until,
  operator,
}) => {
  const named = (name: string) => ({ namespace, name });
  const spec = { ...minimal, autopilot: { storage: { max: "100Gi" } } };
  const status = async () => (await client.get(PostgresCluster, named("db"))).status;
  const reaches = (size: string) =>
    until(`the claim, its template and status have ${size}`, async () => {
      const [template] = (await client.get(StatefulSet, named("db"))).spec.volumeClaimTemplates;
      const claims = [template, await client.get(PersistentVolumeClaim, named("data-db-0"))];
      return claims.every((it) => it.spec.resources.requests.storage === size) && (await status()).storageSize === size;
    });
  const fill = (sizeMiB: number) => {
    const disk = { sizeMiB, usedMiB: sizeMiB, freeMiB: 0, growthKiBps: 1000 };
    const annotations = {
      [REPORT_ANNOTATION]: JSON.stringify({ format: 1, state: "Waiting" }),
      [READINGS_ANNOTATION]: JSON.stringify({ format: 1, disk }),
    };
    return client.patch(Pod, named("db-0"), { merge: { metadata: { annotations } } });
  };

  await client.create(PostgresCluster, { metadata: named("db"), spec });
  await reaches("10Gi");
  await fill(10_240);
  await reaches("20Gi");
  await until("an Event has the evidence", async () =>
    (await client.list(Event, { namespace })).items.some(({ note }) => note?.includes("0 MiB of 10 GiB free")),
  );

  await operator.restart();
  await fill(20_480);
  await until("it is found full again", async () => (await status()).autopilot.storage.findings);
  expect((await status()).autopilot.storage.size).toBe("20Gi");
  aheadMs = 3_600_000;
  await operator.restart();
  await reaches("40Gi");

  await client.delete(PostgresCluster, named("db"), { propagationPolicy: "Orphan" });
  await until("it is gone", async () => !(await client.find(PostgresCluster, named("db"))));
  await client.create(PostgresCluster, { metadata: named("db"), spec });
  await reaches("40Gi");

  await client.patch(PostgresCluster, named("db"), { merge: { spec: { storageSize: "15Gi", autopilot: null } } });
  await until("nothing of it is left", async () => {
    const { annotations } = (await client.get(Pod, named("db-0"))).metadata;
    return !annotations[AUTOPILOT_ANNOTATION] && !(await status()).autopilot;
  });
  await reaches("40Gi");
}, 120_000);

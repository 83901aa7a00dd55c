import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi" }, { ownCluster: true });
const clients = ledger(db);

test("a hibernated cluster runs no pod, and wakes with every commit", SLOW, async () => {
  await clients.flows();
  await db.change({ hibernate: true });
  expect((await db.condition("Reconciling", "Hibernated")).status).toMatchObject({ replicas: 0, members: [] });
  expect(await db.pods()).toBe("");
  await db.change({ hibernate: false });
  await clients.intact();
});

test("a new operator restarts no database until its window opens", SLOW, async () => {
  const { deployment, namespace } = db.operator;
  const kubectl = (...args) => db.shell.kubectl(`--namespace=${namespace}`, ...args);
  const before = await db.pods();
  const image = await db.shell.field("pod/db-0", ".spec.initContainers[0].image");
  await db.shell.cluster.loadImage("localhost/postgres-operator:next", { from: image });
  await kubectl("set", "env", `deployment/${deployment}`, "OPERATOR_IMAGE=localhost/postgres-operator:next");
  expect((await db.condition("UpdatePending")).message).toMatch(/db-0, db-1, db-2/);

  await db.change({ maintenanceWindow: { schedule: "0 0 29 2 *", duration: "1s" } });
  expect((await db.condition("UpdatePending")).message).toMatch(/opens at 2\d{3}-02-29/);
  await db.ready();
  expect(await db.pods()).toBe(before);

  await db.change({ maintenanceWindow: { schedule: "* * * * *", duration: "2m" } });
  expect((await db.ready()).conditions.map(({ type }) => type)).toEqual(["Ready"]);
  expect(await db.shell.field("pods", ".items[*].spec.initContainers[0].image")).toMatch(/^(\S+:next ?){3}$/);
  await clients.intact();
});

test("an asynchronous primary hands over when its pod is deleted, and loses nothing", SLOW, async () => {
  await db.change({ replication: { mode: "Asynchronous" } });
  const { primary } = await db.ready();
  await db.shell.kubectl("delete", `pod/${primary}`);
  expect(await clients.lost()).toEqual([]);
  expect((await db.roles()).primary).not.toBe(primary);
  await db.change({ replication: null });
  await clients.intact();
});

test("a member rejoins while clients hold every connection that they may", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  await db.shell.psqlIn(primary, "create extension dblink");
  const uri = (await db.uri()).replace(/@[^/]+/, "@127.0.0.1");
  const hog = `do $$ begin for n in 1..200 loop perform dblink_connect('c' || n, '${uri}'); end loop;
    exception when others then perform pg_sleep(300); end $$`;
  const hogging = db.shell.psqlIn(primary, hog).catch(() => {});
  await db.answers(primary, "select count(*) from pg_stat_activity where wait_event = 'PgSleep'", "1");
  await expect(db.shell.psql(await db.uri(), "select 1")).rejects.toThrow(/slots are reserved/);
  const names = "show synchronous_standby_names";
  const before = await db.shell.psqlIn(primary, names);
  await db.shell.kubectl("delete", `pvc/data-${standbys[0]}`, `pod/${standbys[0]}`, "--wait=false");
  await db.until("it counts again", async () => (await db.shell.psqlIn(primary, names)) !== before);
  await db.shell.psqlIn(primary, "select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
  await hogging;
  await clients.intact();
});

test("a Lease that is rolled back is reported, and rebuilt once it is deleted", SLOW, async () => {
  const old = await db.record();
  await db.switchOver();
  await clients.intact();
  const { term } = await db.record();
  await db.setRecord(old);
  await db.condition("Stalled", "RecordStale");
  await db.shell.kubectl("delete", "lease/db-record");
  await clients.intact();
  expect((await db.record()).term).toBe(term);
});

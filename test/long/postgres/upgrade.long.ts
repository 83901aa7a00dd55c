import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi" }, { ownCluster: true });
const clients = ledger(db);
const majorsOn = (pod: string) =>
  db.shell.kubectl("exec", pod, "--container=postgres", "--", "sh", "-c", "cd /pgdata; echo */data");
const inode = async (pod: string, major: number) =>
  db.shell.kubectl(
    "exec",
    pod,
    "--container=postgres",
    "--",
    "stat",
    "--format=%i",
    `/pgdata/${major}/data/${await db.sql("select pg_relation_filepath('log')")}`,
  );

test("an upgrade that fails its check is refused while the database serves", SLOW, async () => {
  await db.sql("insert into log (note) values ('from 16'); create table awkward (f regproc)");
  await db.change({ version: "17" });
  const { message, status } = await db.condition("Stalled", "UpgradeRefused");
  expect(message).toMatch(/reg\* data types.*awkward/);
  expect(status).toMatchObject({ major: 16, version: "16.2", readyReplicas: 3 });
  await clients.flows();
});

test("one that has made its data is taken back by the spec, since writes have not resumed", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  const { systemId } = (await db.get("pgc/db")).status;
  // A read-only folder where their copies would go keeps the standbys from following.
  for (const pod of standbys) await db.inPod(pod, "mkdir /pgdata/17; chmod 500 /pgdata/17");
  await db.sql("drop table awkward");
  await db.change({ parameters: { work_mem: "5MB" } });
  await db.until(
    "the new data leads",
    async () => (await db.record()).election?.winner && (await db.record()).upgrade?.from,
  );
  expect([await majorsOn(primary), (await db.get("pgc/db")).status.major]).toEqual(["17/data", 16]);

  await db.change({ version: "16.2" });
  await clients.flows();
  for (const pod of standbys)
    await db.until("the obstacle is gone", async () => [await db.inPod(pod, "rm -rf /pgdata/17")]);
  expect(await db.ready()).toMatchObject({ major: 16, systemId });
  await clients.intact();
});

test("one whose primary is killed in pg_upgrade is begun again, links the data and loses nothing", SLOW, async () => {
  await db.change({ version: "17" });
  await db.until("it has begun", async () => (await db.record()).upgrade);
  const { primary } = await db.roles();
  const linking = "timeout 60 sh -c 'until [ -e /pgdata/16/data/global/pg_control.old ]; do sleep 0.01; done'";
  const script = `${linking} && for p in /proc/[0-9]*; do grep -qs 'agent[.]mjs.run' $p/cmdline && kill -KILL \${p#/proc/}; done`;
  await db.shell.tryKubectl(["exec", primary, "--container=postgres", "--", "bash", "-c", script]);
  expect(await db.ready()).toMatchObject({ major: 17, copies: 2, version: expect.stringMatching(/^17\./) });
  expect(await db.shell.field(`pod/${primary}`, ".status.containerStatuses[0].restartCount")).toBe("1");
  await clients.intact();
  await db.until("statistics are gathered", async () => !(await db.record()).unanalyzed);
  expect(await db.sql("select count(*) > 0 from pg_stats where tablename = 'ledger'")).toBe("t");
  for (const pod of ["db-0", "db-1", "db-2"]) expect(await majorsOn(pod)).toBe("17/data");
  await expect(db.change({ version: "16" })).rejects.toThrow(/cannot go back to an earlier major/);
});

test("a lone server upgrades by copy, and standbys of the earlier major rejoin", SLOW, async () => {
  await db.change({ replicas: 1 });
  await db.ready();
  const before = await inode("db-0", 17);
  await db.change({ version: "18" });
  expect(await db.ready()).toMatchObject({ major: 18, version: expect.stringMatching(/^18\./) });
  expect(await inode("db-0", 18)).not.toBe(before);
  await db.change({ replicas: 3 });
  await clients.intact();
  expect([await majorsOn("db-2"), await db.sql("select note from log"), await db.sql("show data_checksums")]).toEqual([
    "18/data",
    "from 16",
    "on",
  ]);
  await db.shell.cluster.fault("kill", await db.nodeOf("db-0"));
  expect(await clients.lost()).toEqual([]);
});

import { expect, test } from "vitest";
import { ledger } from "./clients.fixture.ts";
import { database, SLOW } from "./database.fixture.ts";

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi" }, { ownCluster: true });
const clients = ledger(db);
const fault = (...args: Parameters<typeof db.shell.cluster.fault>) => db.shell.cluster.fault(...args);
const routedTo = async () => (await db.get("service/db-rw")).spec.selector["statefulset.kubernetes.io/pod-name"];

test("a deleted primary hands over, and follows its successor with no repair", SLOW, async () => {
  await clients.intact();
  const { primary } = await db.roles();
  await db.shell.kubectl("delete", `pod/${primary}`);
  await clients.intact();
  expect((await db.roles()).primary).not.toBe(primary);
  expect(await db.log(primary)).not.toMatch(/next step: (rewind|clone)/);
});

test("a switchover goes to the member that is asked for, and one to the primary is refused", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  expect(await db.switchOver(primary)).toMatchObject({
    accepted: false,
    message: expect.stringMatching(/is the primary/),
  });
  expect(await db.switchOver(standbys[1])).toMatchObject({ accepted: true });
  await db.until("the Service has moved", async () => (await routedTo()) === standbys[1]);
  await clients.intact();
  expect(await db.log(primary)).not.toMatch(/next step: rewind/);
});

test(
  "the primary's node is lost while the operator is down, and the standbys fail over by themselves",
  SLOW,
  async () => {
    const { primary, standbys } = await db.roles();
    const node = await db.nodeOf(primary);
    await db.scaleOperator(0);
    await fault("kill", node);
    await clients.flows();
    expect(standbys).toContain(await routedTo());
    expect(await clients.lost()).toEqual([]);

    await fault("heal", node);
    await db.scaleOperator(1);
    await clients.intact();
    const { term } = await db.record();
    await db.answers(primary, "select received_tli from pg_stat_wal_receiver", String(term));
    const slots = "select string_agg(slot_name, ' ') filter (where not active), count(*) from pg_replication_slots";
    const now = await db.roles();
    await db.answers(now.primary, slots, "|2");
    for (const pod of now.standbys) await db.answers(pod, slots, "trimtab_peers|1");
  },
);

test("a primary that is cut off acknowledges nothing more, and is rewound when it is back", SLOW, async () => {
  const { primary } = await db.roles();
  const node = await db.nodeOf(primary);
  // One session inside the pod, which the partition does not reach. It prints each row that was acknowledged.
  const commits = `while sleep 0.05; do echo "insert into log (note) values ('inside') returning id;"; done`;
  await db.inPod(primary, `(${commits} | psql -qAt app >/tmp/acknowledged) >/dev/null 2>&1 </dev/null &`);
  await db.until("the session commits", async () => (await db.inPod(primary, "cat /tmp/acknowledged")) !== "");
  await fault("partition", node);
  await clients.flows();
  expect(await routedTo()).not.toBe(primary);

  await fault("heal", node);
  await clients.intact();
  const acknowledged = (await db.inPod(primary, "cat /tmp/acknowledged")).split("\n");
  expect((await db.sql("select id from log")).split("\n")).toEqual(expect.arrayContaining(acknowledged));
  expect(await db.log(primary)).toMatch(/next step: rewind/);
  expect(await db.log(primary)).not.toMatch(/next step: rewind[\s\S]*next step: clone/);
});

test("the primary goes on taking writes while the API server is away", SLOW, async () => {
  const { term } = await db.record();
  await fault("kill", "apiserver");
  for (let batch = 0; batch < 20; batch++) await clients.flows();
  await fault("heal", "apiserver");
  await clients.intact();
  expect((await db.record()).term).toBe(term);
});

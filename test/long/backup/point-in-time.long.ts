import fc from "fast-check";
import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { type Database, database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { archived, withCopy } from "./archive.fixture.ts";
import { ObjectStore } from "./object-store.ts";

const store = new ObjectStore();
const parameters = { archive_timeout: "3s" };
const db = database(
  async (shell) => {
    const [spared] = shell.cluster.nodes;
    await store.start(shell, spared);
    return { replicas: 3, version: "16", storageSize: "4Gi", parameters, backup: { repository: store.repository } };
  },
  { ownCluster: true },
);
const clients = ledger(db);
const span = { from: 0, failover: 0, until: 0 };

/** pgbench gives up when its server goes, so it runs in short bouts. */
async function underPgbench(work: () => Promise<void>) {
  const uri = await db.uri();
  const pgbench = (...args: string[]) =>
    db.shell.cluster.exec(["timeout", "20", "pgbench", ...args, uri], { env: { PGCONNECT_TIMEOUT: "2" } });
  expect((await pgbench("--initialize")).code).toBe(0);
  let done = false;
  const load = async () => {
    for (let bout = 0; bout < 2000 && !done; bout++)
      await pgbench("--no-vacuum", "--client=2", "--rate=50", "--time=3");
  };
  await Promise.all([load(), work().finally(() => (done = true))]);
}

async function holdsExactly(copy: Database, moment: number) {
  const held = new Set((await copy.sql("select id from ledger")).split("\n").map(Number));
  const commits = [...clients.times];
  const before = commits.filter(([, { acknowledged = Infinity }]) => acknowledged < moment).map(([id]) => id);
  const after = commits.filter(([, { begun }]) => begun > moment).map(([id]) => id);
  expect(Math.min(before.length, after.length)).toBeGreaterThan(0);
  expect(before.filter((id) => !held.has(id))).toEqual([]);
  expect(after.filter((id) => held.has(id))).toEqual([]);
  const balanced =
    "select (select sum(abalance) from pgbench_accounts) = (select coalesce(sum(delta), 0) from pgbench_history)";
  expect(await copy.sql(balanced)).toBe("t");
}

test("a failover while archiving lags leaves no hole, though the old primary's volume is lost", SLOW, async () => {
  // The object store must outlive the primary's node.
  const [spared] = db.shell.cluster.nodes;
  const { primary: first } = await db.roles();
  if ((await db.nodeOf(first)) === spared) expect((await db.pgc("switchover")).code).toBe(0);
  const { restorableFrom } = await archived(db);

  await underPgbench(async () => {
    span.from = Date.now();
    await archived(db);
    await store.kill();
    const { primary } = await db.roles();
    const waiting = "select count(*) >= 3 from pg_ls_archive_statusdir() where name like '%.ready'";
    await db.answers(primary, waiting, "t");
    // Only the slot can now keep that WAL on the standbys.
    for (const pod of [primary, ...(await db.roles()).standbys]) await db.shell.psqlIn(pod, "checkpoint");

    const node = await db.nodeOf(primary);
    span.failover = Date.now();
    await db.shell.cluster.fault("kill", node);
    await clients.flows();
    await db.shell.cluster.fault("wipe", node);
    await db.shell.cluster.fault("heal", node);
    await store.resume();
    await clients.intact();
    await db.pgcJson("backup", "--type=Incremental");
    await db.change({ parameters: { ...parameters, max_connections: 150 } });
    await clients.intact();
    span.until = Date.now();
  });
  await clients.flows();
  await clients.stop();
  expect((await archived(db)).restorableFrom).toBe(restorableFrom);
  expect(Number(await db.sql("select count(*) from pgbench_history"))).toBeGreaterThan(100);
});

const shares = fc.sample(fc.integer({ min: 0, max: 1000 }), { seed: 5, numRuns: 10, unbiased: true });

test.for(shares.map((share, index) => ({ share: share / 1000, index })))(
  "a restore to random moment %$ has every commit acknowledged before it, and none begun after it",
  SLOW,
  async ({ share, index }) => {
    const [from, until] = index % 2 === 0 ? [span.from, span.failover] : [span.failover, span.until];
    const moment = Math.round(from + share * (until - from));
    const elsewhere = new Date(moment + 5.5 * 3_600_000).toISOString().replace("Z", "+05:30");
    const restore = {
      repository: store.repository,
      cluster: "db",
      time: index % 3 ? new Date(moment).toISOString() : elsewhere,
    };
    await withCopy(db, `moment-${index}`, { restore }, (copy) => holdsExactly(copy, moment));
  },
);

test(
  "restores replay the failover from the first backup, and the rise of max_connections from the second",
  SLOW,
  async () => {
    const { backups } = await db.pgcJson("backups");
    expect(backups.map(({ type }) => type)).toEqual(["Full", "Incremental"]);
    const moment = Date.parse(backups[1].finished) - 1001;
    const restore = { repository: store.repository, cluster: "db" };
    await withCopy(db, "across", { restore: { ...restore, time: new Date(moment).toISOString() } }, (copy) =>
      holdsExactly(copy, moment),
    );
    const count = "select count(*) from ledger";
    expect(await withCopy(db, "latest", { restore }, (copy) => copy.sql(count))).toBe(await db.sql(count));
  },
);

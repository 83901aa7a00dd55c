import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi" }, { ownCluster: true });
const clients = ledger(db);
const fault = (...args: Parameters<typeof db.shell.cluster.fault>) => db.shell.cluster.fault(...args);
const anotherThan = (former: string) =>
  db.until(`another member than ${former} is the primary`, async () => (await db.roles()).primary !== former);

test("a primary whose storage freezes is replaced", SLOW, async () => {
  await clients.intact();
  const { primary } = await db.roles();
  const node = await db.nodeOf(primary);
  await fault("stall-disk", node);
  await anotherThan(primary);
  await clients.flows();
  await fault("heal", node);
  await clients.intact();
});

test("a primary that is deleted with its volume is replaced, and cloned again", SLOW, async () => {
  const { primary } = await db.roles();
  await db.shell.kubectl("delete", `pvc/data-${primary}`, `pod/${primary}`, "--wait=false");
  await anotherThan(primary);
  await clients.intact();
  expect(await db.log(primary)).toMatch(/next step: clone/);
});

test("a partition that heals in the middle of a failover leaves one primary, behind the Service", SLOW, async () => {
  const [{ primary }, { term }] = [await db.roles(), await db.record()];
  const node = await db.nodeOf(primary);
  await fault("partition", node);
  await db.until("an election has begun", async () => (await db.record()).term > term);
  await fault("heal", node);
  await clients.intact();
  const roles = await db.roles();
  expect(await db.sql("select host(inet_server_addr())")).toBe((await db.record()).primary?.address);
  for (const pod of roles.standbys) await db.answers(pod, "select pg_is_in_recovery()", "t");
});

test("a former primary whose WAL is gone from its successor is cloned", SLOW, async () => {
  const { primary: former } = await db.roles();
  await db.change({ parameters: { max_slot_wal_keep_size: "16MB" } });
  await db.ready();
  const node = await db.nodeOf(former);
  await fault("kill", node);
  await anotherThan(former);
  const { primary } = await db.roles();
  const oldest = "(select min(substr(name, 9)) from pg_ls_waldir() where name ~ '^[0-9A-F]{24}$')";
  const needed = await db.shell.psqlIn(primary, "select substr(pg_walfile_name(pg_current_wal_lsn()), 9)");
  await db.until("its slot no longer holds that WAL", async () => {
    await db.shell.psqlIn(primary, "select pg_logical_emit_message(false, 'x', 'x'), pg_switch_wal(); checkpoint");
    return (await db.shell.psqlIn(primary, `select ${oldest} > '${needed}'`)) === "t";
  });
  await fault("heal", node);
  await clients.intact();
  expect(await db.log(former)).toMatch(/next step: clone/);
  await db.change({ parameters: null });
  await db.ready();
});

test("a stale standby is not promoted while the one with the last commit is away, or is back empty", SLOW, async () => {
  const [{ primary, standbys }, { term }] = [await db.roles(), await db.record()];
  const [stale, current] = standbys;
  const resumeStale = await db.takeDown(stale);
  await clients.flows();
  const [resumeCurrent, resumePrimary] = [await db.takeDown(current), await db.takeDown(primary)];
  await resumeStale();
  const says = (pod: string) =>
    db.until(`status says what ${pod} waits for`, async () => {
      const { members } = (await db.get("pgc/db")).status;
      return /a failover that loses nothing needs .* 2 of/.test(members.find(({ name }) => name === pod).message);
    });
  await says(stale);

  await db.shell.kubectl("delete", `pvc/data-${current}`, `pod/${current}`, "--wait=false");
  await resumeCurrent();
  await db.until("its volume is a new one", async () => !/next step: run/.test(await db.log(current)));
  await says(current);
  await says(stale);
  expect((await db.record()).term).toBe(term);
  await resumePrimary();
  await clients.intact();
});

test("a standby that stops streaming is reported, and repaired", SLOW, async () => {
  const [standby] = (await db.roles()).standbys;
  await db.inPod(standby, `kill -STOP $(psql -Atc 'select pid from pg_stat_wal_receiver')`);
  expect((await db.condition("Reconciling", "NotStreaming")).message).toContain(standby);
  await clients.intact();
});

test("the primary takes writes for minutes while the API server hangs, and then is gone", SLOW, async () => {
  const { term } = await db.record();
  for (const how of ["pause", "kill"] as const) {
    await fault(how, "apiserver");
    for (const until = Date.now() + 60_000; Date.now() < until; ) await clients.flows();
  }
  await fault("heal", "apiserver");
  await clients.intact();
  expect((await db.record()).term).toBe(term);
});

test("scaling under load loses nothing, and five members outlast the loss of two", SLOW, async () => {
  for (const replicas of [9, 4, 1, 5]) {
    await db.shell.kubectl("scale", "pgc/db", `--replicas=${replicas}`);
    expect(await db.ready()).toMatchObject({ replicas, copies: Math.floor(replicas / 2) + 1 });
    await clients.intact();
  }
  const { primary, standbys } = await db.roles();
  const resumptions = [await db.takeDown(standbys[0]), await db.takeDown(primary)];
  await anotherThan(primary);
  expect(await clients.lost()).toEqual([]);
  for (const resume of resumptions) await resume();
  await db.change({ replicas: 3 });
  await clients.intact();
});

test("draining the primary's node switches over, and the drain finishes", SLOW, async () => {
  const { primary } = await db.roles();
  const node = await db.nodeOf(primary);
  await db.shell.kubectl("drain", node, "--delete-emptydir-data", "--timeout=120s");
  await anotherThan(primary);
  await clients.flows();
  await db.shell.kubectl("uncordon", node);
  await clients.intact();
});

test("of two, a standby that is still rejoining does not take over, and one that has rejoined does", SLOW, async () => {
  await db.change({ replicas: 2 });
  await db.ready();
  const [{ primary, standbys }, { term }] = [await db.roles(), await db.record()];
  const resumeStandby = await db.takeDown(standbys[0]);
  await db.until("the primary goes on alone", async () => (await db.get("pgc/db")).status.copies === 1);
  await clients.flows();
  const resumePrimary = await db.takeDown(primary);
  await resumeStandby();
  await db.until("the standby says why it waits", async () =>
    /alone is sure to hold every commit/.test(JSON.stringify((await db.get("pgc/db")).status.members)),
  );
  expect((await db.record()).term).toBe(term);
  await resumePrimary();
  await clients.intact();

  const { primary: last } = await db.roles();
  const node = await db.nodeOf(last);
  await fault("kill", node);
  await anotherThan(last);
  await clients.flows();
  await fault("heal", node);
  await clients.intact();
});

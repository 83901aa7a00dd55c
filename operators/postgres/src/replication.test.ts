import { expect, test } from "vitest";
import { database, SLOW } from "./database.fixture.ts";

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi" });
const WAITING = "select count(*) from pg_stat_activity where wait_event = 'SyncRep'";
const SLOTS = "select count(*) from pg_replication_slots";

test("a commit returns with one standby of two, and waits without either", SLOW, async () => {
  const resumeFirst = await db.takeDown("db-1");
  await db.sql("insert into log (note) values ('two copies')");
  const resumeSecond = await db.takeDown("db-2");
  await db.answers("db-0", "select count(*) from pg_stat_replication", "0");
  const commit = db.shell.psql(await db.uri(), "insert into log (note) values ('waited') returning note");
  await db.answers("db-0", WAITING, "1");
  expect((await db.condition("Reconciling", "AwaitingStandbys")).message).toMatch(/commits wait for 1 of db-1, db-2/);

  await resumeFirst();
  expect(await commit).toBe("waited");
  await resumeSecond();
  expect(await db.ready()).toMatchObject({ copies: 2, readyReplicas: 3, primary: "db-0", version: "16.2" });
});

test("a deleted record is rebuilt from the volumes, and no server stops for it", SLOW, async () => {
  const started = "select pg_postmaster_start_time()";
  const [before, since] = [await db.record(), await db.shell.psqlIn("db-0", started)];
  await db.shell.kubectl("delete", "lease/db-record");
  await db.event("RecordRebuilt");
  await db.ready();
  expect(await db.record()).toEqual(before);
  expect(await db.shell.psqlIn("db-0", started)).toBe(since);
});

test("a bad image stops at the last standby, and undoing it heals that pod", SLOW, async () => {
  const before = (await db.pods()).split(" ");
  await db.change({ image: "localhost/absent:1" });
  expect((await db.condition("Reconciling", "PodFailing")).message).toMatch(/^db-2: .*Image/);
  await db.change({ image: null });
  await db.ready();
  expect((await db.pods()).split(" ").map((uid, ordinal) => uid === before[ordinal])).toEqual([true, true, false]);
});

test("a parameter that needs a restart is rolled out to the standbys first, with a switchover", SLOW, async () => {
  await db.change({ parameters: { max_connections: 120 } });
  await db.ready();
  for (const pod of ["db-0", "db-1", "db-2"]) expect(await db.shell.psqlIn(pod, "show max_connections")).toBe("120");
  const created = (await db.shell.field("pods", ".items[*].metadata.creationTimestamp")).split(" ");
  expect(created).toEqual(created.toSorted().reverse());
  expect((await db.roles()).primary).not.toBe("db-0");
  expect(await db.event("Restarting")).toMatch(/max_connections can change only at a start/);
});

test("removing it again restarts the primary first, in its pod, and the standbys follow", SLOW, async () => {
  const pod = `pod/${(await db.roles()).primary}`;
  const uid = await db.shell.field(pod, ".metadata.uid");
  await db.change({ parameters: null });
  await db.ready();
  for (const pod of ["db-0", "db-1", "db-2"]) await db.answers(pod, "show max_connections", "100");
  await db.ready();
  expect(await db.shell.field(pod, ".metadata.uid")).toBe(uid);
});

test("a wiped standby is cloned, and counts again as a new member", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  const names = "show synchronous_standby_names";
  const before = await db.shell.psqlIn(primary, names);
  await db.shell.kubectl("delete", `pvc/data-${standbys[0]}`, `pod/${standbys[0]}`, "--wait=false");
  await db.until("the quorum has changed", async () => (await db.shell.psqlIn(primary, names)) !== before);
  expect((await db.ready()).members).toContainEqual(
    expect.objectContaining({ name: standbys[0], state: "Streaming", synchronous: true, lagMiB: expect.any(Number) }),
  );
  expect(await db.shell.psqlIn(standbys[0], "select pg_database_size('app') > 0")).toBe("t");
});

test("scaling never hangs commits, and a standby whose WAL is gone is cloned again", SLOW, async () => {
  const scale = async (replicas: number) => {
    await db.shell.kubectl("scale", "pgc/db", `--replicas=${replicas}`);
    const written = db.sql(`insert into log (note) values ('to ${replicas}')`);
    expect(await db.ready()).toMatchObject({ replicas, copies: Math.floor(replicas / 2) + 1 });
    await written;
    await db.answers((await db.roles()).primary, SLOTS, String(replicas - 1));
  };
  await scale(5);
  await db.inPod("db-4", 'touch "$PGDATA/from-before"');
  await scale(3);

  const oldest = "(select min(name) from pg_ls_waldir() where name ~ '^[0-9A-F]{24}$')";
  const { primary } = await db.roles();
  const needed = await db.shell.psqlIn(primary, "select pg_walfile_name(pg_current_wal_lsn() + 16 * 1024 * 1024)");
  await db.until("the primary has removed the WAL that db-4 needs", async () => {
    await db.shell.psqlIn(primary, "select pg_logical_emit_message(false, 'x', 'x'), pg_switch_wal(); checkpoint");
    return (await db.shell.psqlIn(primary, `select ${oldest} > '${needed}'`)) === "t";
  });
  await scale(5);
  expect(await db.inPod("db-4", 'ls "$PGDATA"')).not.toContain("from-before");
  await db.answers("db-4", "select pg_is_in_recovery()", "t");
  await scale(1);
  expect(await db.sql("select count(*) from log where note like 'to %'", "ro")).toBe("4");
});

test("the primary of two goes on alone, and status says that there is one copy", SLOW, async () => {
  await db.change({ replicas: 2 });
  expect(await db.ready()).toMatchObject({ copies: 2 });
  const resume = await db.takeDown("db-1");
  await db.sql("insert into log (note) values ('alone')");
  await db.until("status counts one copy", async () => (await db.get("pgc/db")).status.copies === 1);
  await resume();
  expect(await db.ready()).toMatchObject({ copies: 2 });
});

test("a wiped primary that held the only sure copy is not made anew, with or without its record", SLOW, async () => {
  await db.change({ replication: { mode: "Asynchronous" } });
  expect(await db.ready()).toMatchObject({ copies: 1, primary: "db-0" });
  await db.sql("insert into log (note) values ('last')");
  await db.until(
    "the standby has it",
    async () => (await db.sql("select count(*) from log where note = 'last'", "ro")) === "1",
  );
  // One that runs would hand over as its pod is deleted.
  await db.takeDown("db-0");
  await db.shell.kubectl("delete", "pvc/data-db-0", "pod/db-0", "--wait=false", "--grace-period=1");
  expect((await db.condition("Stalled", "PrimaryDataMissing")).message).toMatch(/db-0: .*its volume is empty/);
  await db.shell.kubectl("delete", "lease/db-record");
  await db.until("status names what is missing", async () =>
    /waits for the primary's volume/.test((await db.condition("Reconciling", "RecordMissing")).message),
  );
  expect(await db.shell.kubectl("exec", "db-0", "--container=postgres", "--", "ls", "/pgdata")).not.toMatch(/^16$/m);
  expect(await db.sql("select note from log order by id desc limit 1", "ro")).toBe("last");
});

import { sleep, systemClock } from "trimtab";
import { describe, expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { BRISK, piloted } from "./load.fixture.ts";

const declared = { replicas: 3, storageSize: "1Gi", pooler: { replicas: 1, poolSize: 4 } };
const { db, pilot } = piloted(declared, {
  ...{ storage: { max: "1Gi" }, replicas: { max: 3 }, resources: { maxCpu: "1" }, pool: { max: 4 } },
  ...{ settings: {}, standbys: {}, vacuum: {}, wal: {}, baseline: {} },
});
const bash = (pod: string, script: string) =>
  db.shell.kubectl("exec", pod, "--container=postgres", "--", "bash", "-c", script);

test("with every action on, a cluster at rest writes nothing", SLOW, async () => {
  await pilot.until("all are measured", async () => (await pilot.readings()).filter((it) => it.server).length === 3);
  const versions = () => db.shell.field("pgc,pods,configmaps,statefulsets", ".items[*].metadata.resourceVersion");
  await pilot.until("ten measurements in a row change nothing", async () => {
    const before = await versions();
    await sleep(systemClock, 10_000);
    return (await versions()) === before;
  });
  expect(await db.events("StorageAtBound")).toEqual([]);
  console.log(`The primary's agent has ${await db.inPod("db-0", "grep VmRSS /proc/$agent/status")}`);
});

describe("under clients that note every commit", () => {
  const clients = ledger(db);

  test("the pool grows while clients wait, but first only in words, and shrinks after them", SLOW, async () => {
    const servers = () => db.sql("select count(*) from pg_stat_activity where wait_event = 'PgSleep'");
    await pilot.set({ pool: { ...BRISK, max: 6, mode: "Recommend" } });
    await pilot.underLoad({ sql: "select pg_sleep(0.2)", clients: 10, service: "pooler" }, async () => {
      await pilot.event("Recommendation", /clients wait for pools of 4 servers.*give each pool 6 servers/);
      expect(Number(await servers())).toBeLessThanOrEqual(4);
      await pilot.set({ pool: { mode: "Apply" } });
      await pilot.event("ResizingPool", /give each pool 6 servers/);
      await pilot.until("six run at once", async () => (await servers()) === "6");
    });
    await pilot.set({ pool: { downWindow: "2s" } });
    await pilot.event("ResizingPool", /No client waits.*give each pool 4 servers/);
  });

  test("volumes that fill fast grow while they have room", SLOW, async () => {
    await db.sql("create unlogged table bulk (filler text)");
    await pilot.set({ storage: { max: "10Gi", horizon: "10m", window: "2s" } });
    const sql = "insert into bulk select repeat('x', 1000) from generate_series(1, 10000); select pg_sleep(0.4);";
    await pilot.underLoad({ sql }, () => pilot.event("GrowingStorage", /a second it is full in .*to 2Gi$/));
    await pilot.until("they have grown", async () => (await db.ready()).storageSize === "2Gi");
    for (const pod of ["db-0", "db-1", "db-2"]) {
      expect(Number(await bash(pod, "df --block-size=1M --output=size /pgdata | tail -1"))).toBe(2048);
    }
    await db.sql("drop table bulk");
  });

  test("a standby with a corrupt page gets a new copy", SLOW, async () => {
    const { primary, standbys } = await db.roles();
    const query = (sql: string) => bash(standbys[0], `psql -qAt cold -c "${sql}"`);
    await pilot.set({ standbys: { ...BRISK, maxLag: "32Mi" } });
    // Its files are copied past the buffers, so none of their pages is cached.
    await db.shell.psqlIn(primary, "create database cold strategy file_copy");
    const file = await pilot.until("it is there", () => query("select pg_relation_filepath('pg_description')"));
    await bash(standbys[0], `echo damage | dd of="$PGDATA/${file}" bs=1 seek=12000 conv=notrunc`);
    await expect(query("select max(description) from pg_description")).rejects.toThrow("invalid page");

    await pilot.event("ReplacingStandby", new RegExp(`^${standbys[0]} has read \\d+ pages? with a wrong checksum`));
    await pilot.event("StandbyReplaced", new RegExp(`^${standbys[0]} has a new copy`));
    await clients.intact();
    expect(Number(await query("select count(description) from pg_description"))).toBeGreaterThan(1000);
  });

  test("so does one that will never catch up", SLOW, async () => {
    const { standbys } = await db.roles();
    await db.shell.psqlIn(standbys[1], "select pg_wal_replay_pause()");
    await db.sql("select pg_logical_emit_message(true, 'test', repeat('x', 1 << 20)) from generate_series(1, 64)");
    await pilot.event("ReplacingStandby", new RegExp(`^${standbys[1]} has .* to replay, and is not catching up`));
    await pilot.event("StandbyReplaced", new RegExp(`^${standbys[1]} has a new copy`));
    await clients.intact();
    expect(await db.shell.psqlIn(standbys[1], "select pg_is_wal_replay_paused()")).toBe("f");
    expect(await db.events("ReplacingStandby")).toHaveLength(2);
  });

  test("a copy is called off when commits need its standby, which streams again from its old data", SLOW, async () => {
    const [slow, other] = (await db.roles()).standbys;
    const inode = () => bash(slow, "stat --format=%i $PGDATA/PG_VERSION");
    const before = await inode();
    const holding = bash(
      slow,
      "until pid=$(grep -las '[p]g_basebackup' /proc/[0-9]*/comm | cut -d/ -f3); [ \"$pid\" ]; do [ $SECONDS -lt 120 ] || exit 1; sleep 0.02; done; kill -STOP $pid",
    );
    await db.shell.psqlIn(slow, "select pg_wal_replay_pause()");
    await db.sql("select pg_logical_emit_message(true, 'test', repeat('x', 1 << 20)) from generate_series(1, 64)");
    await holding;
    const mend = await db.takeDown(other);
    await pilot.event("ReplacementFailed", new RegExp(`^${slow} keeps its old data.*called off`));
    await db.sql("insert into log default values");
    expect(await inode()).toBe(before);
    await mend();
    await clients.intact();
  });

  test("a standby is added for a load of reads, and goes with it", SLOW, async () => {
    await pilot.set({ replicas: { ...BRISK, max: 4, activeSessions: 3, downWindow: "2s", deleteClaims: true } });
    await pilot.underLoad(
      { sql: "select count(*), pg_sleep(0.1) from ledger", clients: 8, service: "ro" },
      async () => {
        await pilot.event("AddingReplica", /queries at once.*go up to 4 replicas/);
        await pilot.until("it serves", async () => (await db.get("pgc/db")).status.copies === 3);
        expect(await bash("db-3", "psql -qAt app -c 'select count(*) > 0 from ledger'")).toBe("t");
        expect(await db.events("RemovingReplica")).toEqual([]);
      },
    );
    await pilot.event("RemovingReplica", /go down to 3 replicas/);
    await pilot.event("ClaimDeleted", /data-db-3/);
    await clients.intact();
  });

  test("requests follow a sustained load, with the settings, in one rollout", SLOW, async () => {
    const work = `do 'declare held text = repeat(''x'', 200000000); began timestamptz = clock_timestamp();
      begin while clock_timestamp() < began + ''3s'' loop end loop; end'`;
    await pilot.underLoad({ sql: work }, async () => {
      await pilot.until("the load shows", async () =>
        (await pilot.readings()).some(({ server }) => server?.load.cpuMillis > 300 && server.load.memoryMiB > 270),
      );
      await pilot.set({ resources: { maxCpu: "300m", maxMemory: "384Mi", window: "2s" } });
      await pilot.event("ChangingResources", /request 300m of CPU/);
      await pilot.event("ChangingResources", /request 384Mi of memory/);
    });
    const requests = () =>
      db.shell.field("pods", ".items[*].spec.containers[0].resources.requests.*", "--selector=db.example.com/cluster");
    await pilot.until("every pod has them", async () => (await requests()).match(/300m|384Mi/g)?.length === 6);
    await clients.intact();
    expect(await db.sql("show shared_buffers")).toBe("96MB");
    expect((await db.events("Restarting")).filter((note) => !note.includes("template"))).toEqual([]);
  });

  test("the spec is still as its owner wrote it", async () => {
    const { spec } = await db.get("pgc/db");
    expect(spec).toMatchObject(declared);
    expect([spec.resources, spec.parameters]).toEqual([undefined, undefined]);
  });
});

import { open } from "node:fs/promises";
import { join } from "node:path";
import { until } from "trimtab/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { sampleServer } from "../../../operators/postgres/src/autopilot/agent/samples.ts";
import { World } from "../../../operators/postgres/src/autopilot/world.fixture.ts";
import { POSTGRES_VERSIONS } from "../../../src/local/tools/pinned.ts";
import { Loopback } from "./loopback.fixture.ts";

const wal = (mib: number) =>
  `select count(pg_logical_emit_message(true, 'test', repeat('x', 1 << 20))) from generate_series(1, ${mib})`;
const BURN = "do $$ begin for i in 1..30000 loop perform pg_current_xact_id(); commit; end loop; end $$";

/** What the controller says of these readings, of the primary and of a standby. */
function verdict(autopilot: object, ...readings: object[]) {
  const world = new World({ autopilot });
  world.show = (ordinal) => ({ reading: readings[ordinal] });
  return world.run(20).notices.map(({ reason, message }) => `${reason}: ${message}`);
}

// The statistics views differ between the oldest major and the newest.
describe.each([POSTGRES_VERSIONS[15], POSTGRES_VERSIONS[18]])("on PostgreSQL %s", { timeout: 120_000 }, (version) => {
  const [primary, standby] = [new Loopback(), new Loopback()];
  beforeAll(async () => {
    const archive = { archive_mode: "on", archive_command: `test ! -e ${primary.data}/refuse` };
    const settings = { max_wal_size: "64MB", min_wal_size: "32MB", max_prepared_transactions: "1" };
    await primary.start(version, { ...settings, ...archive });
    await standby.start(version, settings, primary);
  });
  afterAll(() => Promise.all([primary.stop(), standby.stop()]));

  test("a server at rest reads as idle", async () => {
    const { load, ...rest } = await primary.shows("it is idle", ({ load }) => load.walKiBps + load.active === 0);
    expect(load).toMatchObject({ connections: 0, transactions: 0, tempKiBps: 0, forcedCheckpoints: 0 });
    expect(load.memoryMiB).toBeGreaterThan(0);
    const limits = { connectionLimit: 97, checkpointSeconds: 300 };
    expect(rest).toEqual({ primary: true, ...limits, checksumFailures: 0, behind: {} });
    expect((await standby.shows("it is measured", Boolean)).primary).toBe(false);
  });

  test("queries on a standby are counted, whether short or long, and so is their CPU", async () => {
    await primary.run("pgbench", "--initialize", "--quiet");
    await until("the standby has the tables", () => standby.sql("select count(*) from pgbench_branches"));
    await standby.drive(
      "it is busy",
      () => standby.run("pgbench", "--no-vacuum", "--select-only", "--client=8", "--time=3"),
      ({ load }) => load.transactions > 20 && load.connections >= 4 && load.cpuMillis > 0,
    );
    await standby.shows("it is idle", ({ load }) => load.active === 0);
    const sleepers = Promise.allSettled(Array.from({ length: 5 }, () => standby.sql("select pg_sleep(100)")));
    await standby.shows("five run at once", ({ load }) => load.active >= 4);
    await standby.sql("select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
    await sleepers;
    await standby.shows("it is idle again", ({ load }) => load.active + load.transactions === 0);
  });

  test("temporary files and forced checkpoints lead to larger settings", async () => {
    const sort = "select count(*) from (select * from pgbench_accounts order by filler, abalance offset 0) as sorted";
    const spilling = await primary.drive(
      "it spills",
      () => primary.sql(sort),
      ({ load }) => load.tempKiBps,
    );
    expect(spilling.load.tempFileKiB).toBeGreaterThan(4096);
    expect(verdict({ settings: { coolDown: "1m" } }, spilling)[1]).toMatch(/temporary files.*set work_mem to \d\dMB/);

    const writing = await primary.drive(
      "checkpoints are forced",
      () => primary.sql(wal(16)),
      ({ load }) => load.forcedCheckpoints > 1 && load.walKiBps > 4096,
    );
    expect(verdict({ settings: { coolDown: "1m" } }, writing).join()).toContain("set max_wal_size to 2560MB");
  });

  test("WAL that piles up is traced to a slot, and then to the archiver", async () => {
    await primary.sql("select pg_create_physical_replication_slot('forgotten', true)");
    await primary.sql(wal(80));
    const held = await primary.shows("the slot holds it", ({ slot, archiver }) => slot.heldMiB >= 64 && !archiver);
    expect(verdict({ wal: { threshold: "64Mi" } }, held)).toEqual([
      expect.stringMatching(/^WalPilingUp: Slot forgotten holds back \d+ MiB of WAL on db-0.*is not connected/),
    ]);
    expect((await sampleServer(primary)).ordinaryWalMiB).toBe(64);
    await primary.sql("select pg_drop_replication_slot('forgotten')");

    await primary.sql(`copy (select) to '${primary.data}/refuse'`);
    await primary.sql(wal(96));
    const stuck = await primary.shows("the archiver holds it", ({ slot, archiver }) => archiver.failing && !slot);
    expect(verdict({ wal: { threshold: "64Mi" } }, stuck)).toEqual([
      expect.stringMatching(/^WalPilingUp: The archiver of db-0 fails, and \d+ MiB of WAL waits/),
    ]);
    await primary.sql(`copy (select) to program 'cat; rm ${primary.data}/refuse'`);
    await primary.drive(
      "it is archived",
      () => primary.sql("create table t (); drop table t; select pg_switch_wal()"),
      ({ archiver }) => !archiver,
    );
  });

  test("a standby that does not replay is hopelessly behind", async () => {
    await standby.sql("select pg_wal_replay_pause()");
    onTestFinished(() => standby.sql("select pg_wal_replay_resume()"));
    await primary.sql(wal(64));
    const reading = await primary.shows("it is behind", ({ behind }) => behind.trimtab_t1_m1.lagMiB > 32);
    expect(verdict({ standbys: { maxLag: "32Mi" } }, reading)).toEqual([
      expect.stringMatching(/^ReplacingStandby: db-1 has \d+ MiB of WAL to replay, and is not catching up/),
    ]);
  });

  test("a page with a wrong checksum shows a standby to be corrupt", async () => {
    // A new database's files are copied past the buffers, so nothing of them is cached.
    await primary.sql("create database copy template app strategy file_copy", "postgres");
    const file = await until("the standby has it", () =>
      standby.sql("select pg_relation_filepath('pgbench_accounts')", "copy"),
    );
    const handle = await open(join(standby.data, file), "r+");
    await handle.write("damage", 8192 + 4096).finally(() => handle.close());
    await expect(standby.sql("select sum(abalance) from pgbench_accounts", "copy")).rejects.toThrow("invalid page");
    const reading = await standby.shows("it counts that", ({ checksumFailures }) => checksumFailures);
    expect(verdict({ standbys: {} }, {}, reading)).toEqual([
      expect.stringMatching(/^ReplacingStandby: db-1 has read \d pages? with a wrong checksum/),
    ]);
  });

  test("an old database is frozen, whatever its tables are called, but not while a transaction is older", async () => {
    const vacuum = async (id: string) => {
      primary.orders = { ...primary.orders, task: { do: "vacuum", id, term: 1, age: 10_000, budgetMs: 600_000 } };
      return until("it is done", () => primary.readings.outcome?.id === id && primary.readings.outcome);
    };
    await primary.sql(`create table "x""; drop table pgbench_tellers; --" (note text)`);
    await primary.sql("begin; select pg_current_xact_id(); prepare transaction 'left'");
    await primary.sql(BURN);
    primary.orders = { ...primary.orders, age: 20_000 };
    const blocked = await primary.shows("it is old", ({ aged }) => aged.heldBy);
    expect(verdict({ vacuum: { age: 20_000 } }, blocked)).toEqual([
      expect.stringMatching(/^VacuumBlocked: Database ".*" has an age of 3\d{4}.*end prepared transaction \d+$/),
    ]);
    expect(await vacuum("in-vain")).toMatchObject({
      ok: false,
      message: expect.stringContaining("transaction is old"),
    });

    await primary.sql("rollback prepared 'left'");
    await primary.shows("nothing holds it", ({ aged }) => !aged.heldBy);
    expect(await vacuum("second")).toMatchObject({ ok: true });
    await primary.shows("it is young", ({ aged }) => !aged);
    expect(await primary.sql("select max(age(datfrozenxid)) < 10000 from pg_database where datallowconn")).toBe("t");
    expect(await primary.sql("select count(*) from pgbench_tellers")).toBe("10");
  });

  test("without orders the readings are taken back", async () => {
    primary.orders = undefined;
    await until("they are gone", () => primary.text === undefined);
  });
});

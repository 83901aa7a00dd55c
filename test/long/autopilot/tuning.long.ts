import { expect, test } from "vitest";
import { SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { BRISK, piloted } from "./load.fixture.ts";

const resources = { requests: { cpu: "100m", memory: "1Gi" } };
const { db, pilot } = piloted(
  { replicas: 1, storageSize: "8Gi", resources, parameters: { Effective_Cache_Size: "123MB" } },
  { settings: BRISK, baseline: { ...BRISK, history: "20s" } },
);
const wal = (mib: number) =>
  `select count(pg_logical_emit_message(true, 'test', repeat('x', 1 << 20))) from generate_series(1, ${mib})`;
const shows = (name: string, value: string) =>
  pilot.until(`${name} is ${value}`, async () => (await db.sql(`show ${name}`)) === value);

test("a new cluster starts with settings that fit its pod, and the owner's own", SLOW, async () => {
  await pilot.event("SizingSettings", /1024Mi of memory.*shared_buffers to 256MB/);
  expect([await db.sql("show shared_buffers"), await db.sql("show effective_cache_size")]).toEqual(["256MB", "123MB"]);
  expect(await db.events("Restarting")).toEqual([]);
});

test("a surge of rollbacks departs from the baseline", SLOW, async () => {
  await pilot.until("there is a baseline", async () => {
    return Date.now() - Date.parse((await pilot.status()).baseline.at) > 20_000;
  });
  expect(await db.events("UnusualLoad")).toEqual([]);
  await pilot.underLoad({ sql: "begin; select pg_sleep(0.005); rollback;" }, () =>
    pilot.event("UnusualLoad", /rollbacks a second, far above its usual/),
  );
  await pilot.set({ baseline: null });
});

test("sorts that spill get the memory that ends it, until the owner says otherwise", SLOW, async () => {
  await db.sql("create table wide as select md5(n::text) as text from generate_series(1, 200000) as n");
  const sort = "select * from wide order by text";
  await pilot.underLoad({ sql: `select count(*), pg_sleep(0.2) from (${sort} offset 0) as sorted` }, () =>
    pilot.event("TuningSettings", /temporary files of about .*set work_mem to \d+MB/),
  );
  await pilot.until("the sort fits", async () => (await db.sql(`explain analyze ${sort}`)).includes("quicksort"));
  await db.change({ parameters: { work_mem: "2MB" } });
  await shows("work_mem", "2MB");
});

test("forced checkpoints raise max_wal_size, to a quarter of the volume at most", SLOW, async () => {
  await pilot.underLoad({ sql: `${wal(16)}; select pg_sleep(0.2);` }, () =>
    pilot.event("TuningSettings", /came before their time.*set max_wal_size to 2048MB/),
  );
  await shows("max_wal_size", "2GB");
  expect((await db.get("pgc/db")).spec.parameters).toEqual({ Effective_Cache_Size: "123MB", work_mem: "2MB" });
});

test("WAL that piles up is traced to the slot that holds it", SLOW, async () => {
  await pilot.set({ wal: { ...BRISK, threshold: "64Mi" } });
  await db.shell.psqlIn("db-0", "select pg_create_physical_replication_slot('forgotten', true)");
  await db.sql(wal(100));
  await pilot.event("WalPilingUp", /^Slot forgotten holds back .* on db-0, and its consumer is not connected/);
  await db.shell.psqlIn("db-0", "select pg_drop_replication_slot('forgotten')");
  await pilot.until("the finding has gone", async () => !(await pilot.status()).wal.findings);
});

test("a database that grows old is vacuumed, once nothing holds that up", SLOW, async () => {
  const age = async () => Number(await db.sql("select max(age(datfrozenxid)) from pg_database where datallowconn"));
  await pilot.underLoad({ sql: "select pg_current_xact_id(), pg_sleep(300)" }, async () => {
    await db.answers("db-0", "select count(*) from pg_stat_activity where wait_event = 'PgSleep'", "1");
    await db.sql("do $$ begin for i in 1..30000 loop perform pg_current_xact_id(); commit; end loop; end $$");
    await pilot.set({ vacuum: { ...BRISK, age: 20_000 } });
    await pilot.event("VacuumBlocked", /until you end the transaction of process \d+/);
  });
  expect(await age()).toBeGreaterThan(30_000);
  await db.shell.psqlIn("db-0", "select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
  await pilot.event("Vacuuming", /has an age of 3\d{4}/);
  await pilot.event("Vacuumed", /^db-0 has vacuumed \d+ tables/);
  expect(await age()).toBeLessThan(10_000);
});

test("without the autopilot nothing of it is left", SLOW, async () => {
  await db.change({ autopilot: null });
  await shows("shared_buffers", "128MB");
  expect((await db.ready()).autopilot).toBeUndefined();
  expect(await pilot.readings()).toEqual([]);
});

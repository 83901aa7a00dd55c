// The statements behind the metrics and `top`, and the reading of the log, on every major.
import { createLogger, systemClock } from "trimtab";
import { until } from "trimtab/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseRanking, rankingCommand } from "../../../operators/postgres/src/cli/ranking.ts";
import { METRICS } from "../../../operators/postgres/src/insight/catalogue.ts";
import { Metrics } from "../../../operators/postgres/src/insight/metrics.ts";
import { ENSURE_STATEMENTS } from "../../../operators/postgres/src/insight/statements.ts";
import { POSTGRES_VERSIONS } from "../../../src/local/tools/pinned.ts";
import { installPromtool } from "./promtool.fixture.ts";
import { PlainServer } from "./server.fixture.ts";

const promtool = await installPromtool();
const query = (name: string, sql: string, more = {}) => ({
  ...{ name, sql, database: "app", type: "Gauge", runOn: "Primary", timeoutSeconds: 5 },
  ...more,
});

describe.for(Object.values(POSTGRES_VERSIONS))("PostgreSQL %s", (version) => {
  const server = new PlainServer(version);
  const complaints: string[] = [];
  const log = createLogger({ write: (line) => complaints.push(JSON.parse(line).msg) });
  const record = { term: 1, quorums: [{ count: 1, standbys: [] }] };
  const standing = {
    cluster: "db",
    name: "db-0",
    ready: true,
    state: "Serving",
    record,
    plan: { replicas: 2, queries: [] },
  };
  const now = new Date();
  const figures = { lastBackupAt: now, restorableFrom: now, restorableUntil: now, drillSeconds: 3 };
  const paths = { sockets: server.dir, volume: server.data };
  const metrics = new Metrics({ paths, clock: systemClock, log, standing: () => standing, backups: () => figures });

  /** The values by series, from a page that Prometheus can parse. */
  async function scrape(queries = []) {
    standing.plan.queries = queries;
    const page = await metrics.page();
    expect(promtool(["check", "metrics"], page)).toEqual({ status: 0, output: "" });
    const samples = [...page.matchAll(/^(pgc_.*) (\S+)$/gm)];
    return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
  }

  beforeAll(async () => {
    await server.create();
    const archive = { archive_mode: "on", archive_command: `test -e ${server.dir}/works` };
    await server.start({ ...archive, max_slot_wal_keep_size: "1GB", shared_preload_libraries: "auto_explain" });
    await server.sql("create role app login; create role trimtab_metrics login in role pg_monitor");
    await server.sql("create database app owner app");
    await server.sql(ENSURE_STATEMENTS);
    const tables = `create table public.orders as select n, n % 2 = 0 as paid from generate_series(1, 5) as n;
      create table public.secrets (n int); grant all on public.orders to trimtab_metrics;
      create function public.buy() returns int language sql as 'insert into public.orders values (6) returning n';
      create function public.stubborn() returns int language plpgsql as
        'begin for n in 1..600 loop begin perform pg_sleep(0.1); exception when query_canceled then end; end loop; return 1; end'`;
    await server.sql(tables, "app", "app");
  }, 600_000);
  afterAll(() => server.remove());

  test("a primary gives every metric but those of standbys, with values that follow what happens", async () => {
    await server.sql("select pg_create_physical_replication_slot('cdc', true)");
    const [holder, waiter] = [await server.connect("app", "app"), await server.connect("app", "app")];
    await holder.rows("begin; lock public.secrets");
    const waiting = waiter.rows("select from public.secrets");
    await server.sql("select pg_logical_emit_message(true, 'test', repeat('x', 1 << 20))");
    const seen = await until("a session waits", async () => {
      const values = await scrape([query("one", "select 1 as value")]);
      return values.pgc_waiting_for_locks === 1 && values;
    });
    holder.close();
    await waiting.finally(() => waiter.close());

    const names = new Set(Object.keys(seen).map((series) => series.split("{")[0]));
    const missing = Object.keys(METRICS).filter((name) => !names.has(name));
    expect(missing).toEqual(["pgc_standby_lag_bytes", "pgc_streaming", "pgc_replication_lag_seconds"]);
    expect(seen).toMatchObject({
      ...{ pgc_up: 1, pgc_primary: 1, pgc_term: 1, pgc_commit_copies: 2, pgc_slot_limit_bytes: 2 ** 30 },
      pgc_connections_limit: version.startsWith("15") ? 97 : 95,
      'pgc_standby_streaming{member="db-1"}': 0,
      'pgc_slot_active{slot="cdc"}': 0,
    });
    expect(seen['pgc_connections{state="idle in transaction"}']).toBeGreaterThanOrEqual(1);
    expect(seen['pgc_slot_retained_bytes{slot="cdc"}']).toBeGreaterThan(2 ** 20);
    expect(complaints).toEqual([]);
  });

  test("an archiver is seen to fail, and to catch up", async () => {
    await server.sql("select pg_switch_wal()");
    await until("it fails", async () => (await scrape()).pgc_archive_failing === 1);
    expect((await scrape()).pgc_archive_waiting_files).toBeGreaterThan(0);
    await server.sql(`copy (select) to '${server.dir}/works'`);
    await server.sql("select pg_logical_emit_message(true, 'test', ''); select pg_switch_wal()");
    await until("it has caught up", async () => (await scrape()).pgc_archive_waiting_files === 0);
    expect(await scrape()).toMatchObject({ pgc_archive_failing: 0, pgc_archive_waiting_seconds: 0 });
  });

  test("each query that oversteps fails by itself, says why once, and changes nothing", async () => {
    const bad = [
      [query("syntax", "selec 1"), /syntax error/],
      [query("two", "select 1 as value; commit; delete from orders"), /multiple commands/],
      [query("deletes", "with d as (delete from orders returning n) select n as value from d"), /data-modifying/],
      [query("writes", "select buy() as value"), /read-only transaction/],
      [query("unlocks", "select set_config('transaction_read_only', 'off', true), buy() as value"), /before any query/],
      [query("private", "select count(*) as value from secrets"), /permission denied/],
      [query("rises", "select set_config('role', 'postgres', true), 1 as value"), /permission denied/],
      [query("files", "select length(pg_read_file('PG_VERSION')) as value"), /permission denied/],
      [query("slow", "select 1 as value from pg_sleep(60)", { timeoutSeconds: 1 }), /statement timeout|more than 1 s/],
      [query("stubborn", "select stubborn() as value", { timeoutSeconds: 1 }), /takes more than 1 s/],
      [query("long", "select n, n as value from generate_series(1, 201) as n"), /more than 200 rows/],
      [query("wide", "select repeat('x', 1 << 24) as text, 1 as value"), /more than 128 KiB/],
      [query("nowhere", "select 1 as value", { database: "a b'" }), /database "a b'" does not exist/],
    ];
    const good = query("orders", `select paid, e'"\\\\\\n' as odd, count(*) as value from orders group by 1; -- all`);
    const queries = [...bad.map(([each]) => each), good, query("elsewhere", "selec", { runOn: "Standbys" })];
    const seen = await scrape(queries);
    expect(seen).toMatchObject({ pgc_up: 1, 'pgc_custom_orders{paid="f",odd="\\"\\\\\\n"}': 3 });
    for (const [{ name }, why] of bad) {
      expect(seen[`pgc_query_success{query="${name}"}`], name).toBe(0);
      expect(complaints.find((text) => text.startsWith(`cannot read query ${name}:`))).toMatch(why);
    }
    await scrape(queries.slice(0, 3));
    expect(complaints).toHaveLength(bad.length);
    expect(await server.sql("select from public.orders", "app", "app")).toHaveLength(5);
    const sessions = "select from pg_stat_activity where usename = 'trimtab_metrics'";
    await until("no query runs on", async () => (await server.sql(sessions)).length === 0);
  });

  test("no query runs as a superuser, or on a server that is closed to clients", async () => {
    const one = [query("one", "select 1 as value")];
    await server.sql("alter role trimtab_metrics superuser");
    expect(await scrape(one)).toMatchObject({ 'pgc_query_success{query="one"}': 0 });
    await server.sql("alter role trimtab_metrics nosuperuser");
    standing.ready = false;
    const closed = await scrape(one);
    standing.ready = true;
    expect([closed.pgc_primary, closed.pgc_custom_one, (await scrape(one)).pgc_custom_one]).toEqual([0, undefined, 1]);
  });

  test("statements are ranked, without the operator's own and without passwords", async () => {
    const top = (choice = {}) =>
      parseRanking(server.run(...rankingCommand({ sort: "time", limit: 100, ...choice }))).statements;
    await server.sql("select trimtab.pg_stat_statements_reset()");
    await server.sql("select pg_sleep(0.3) /* é */", "app", "app");
    for (let n = 0; n < 3; n++) await server.sql(`select from public.orders where n = ${n}`, "app", "app");
    await server.sql("alter role app password 'hush'", "app", "app");
    await scrape();
    expect(
      top()
        .map(({ query }) => query)
        .sort(),
    ).toEqual(["select from public.orders where n = $1", "select pg_sleep($1) /* é */"]);
    expect(top({ limit: 1 })).toMatchObject([{ calls: 1, role: "app", database: "app" }]);
    expect(top({ sort: "calls" }).map(({ calls }) => calls)).toEqual([3, 1]);
    expect(top({ all: true }).length).toBeGreaterThan(2);
    expect([top({ database: "app" }).length, top({ database: "a'\\" }).length]).toEqual([2, 0]);

    await server.sql(`alter extension pg_stat_statements set schema public;
      create function public.json_build_object(text, timestamptz, text, jsonb) returns json return '{}'::json`);
    expect(top({ database: "app" })).toHaveLength(2);
    await server.sql("alter extension pg_stat_statements set schema trimtab");
  });

  test("a client's text is the text of its own record, however long and however many write at once", async () => {
    const forged = "2027-01-03 01:00:00.000 UTC [1] postmaster PANIC:  forged";
    const raise = (text: string) => `do $$ begin raise warning '%', ${text} using hint = 'mine'; end $$`;
    await server.sql(raise(`e'a\\n${forged}\\r${forged}'`), "app", "app");
    expect(await until("it is logged", () => server.records.find(({ hint }) => hint === "mine"))).toMatchObject({
      ...{ level: "warn", severity: "WARNING", backend: "client backend", client: "[local]" },
      msg: `a\n${forged}\r${forged}`,
    });
    expect(server.records.filter(({ pid, msg }) => !pid || !msg)).toEqual([]);

    const long = [0, 1, 2, 3].map((n) => raise(`repeat('x', ${n}) || repeat('${forged}', 100000)`));
    await Promise.all(long.map((sql) => server.sql(sql, "app", "app")));
    await server.sql(raise("'last'"), "app", "app");
    await until("all is logged", () => server.records.some(({ msg }) => msg === "last"));
    expect(server.records.filter(({ pid, unverified }) => !(pid > 1) && !unverified)).toEqual([]);
  });

  test("a stopped server leaves the agent's own metrics, and one with old ids shows them", async () => {
    await server.sql("select pg_drop_replication_slot('cdc')");
    await server.stop();
    const down = await scrape();
    expect([down.pgc_up, down.pgc_term, down.pgc_volume_size_bytes > 0]).toEqual([0, 1, true]);
    expect(down['pgc_collector_success{collector="server"}']).toBe(0);

    server.run("pg_resetwal", "--next-transaction-id=0x42000000", "--oldest-transaction-id=3", server.data);
    await server.start({ autovacuum: "off", autovacuum_freeze_max_age: "2000000000" });
    const seen = await scrape();
    expect(seen['pgc_transaction_id_age{database="app"}']).toBeGreaterThan(1e9);
    expect([seen.pgc_up, seen.pgc_archive_failing, seen.pgc_slot_limit_bytes]).toEqual([1, undefined, undefined]);
  });
});

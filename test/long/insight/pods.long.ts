import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { connect } from "trimtab/client";
import { afterAll, expect, test } from "vitest";
import { PodMonitor, PrometheusRule } from "../../../operators/postgres/src/api/prometheus.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { ALERT_NAMES, type AlertName } from "../../../operators/postgres/src/insight/alerts.ts";
import { installCrds } from "../../../src/testing/install-crds.ts";
import { ObjectStore } from "../backup/object-store.ts";
import { sizedStorage } from "../sized-storage.fixture.ts";
import { Prometheus } from "./prometheus.fixture.ts";

const MEMBERS = ["db-0", "db-1", "db-2"];
const NEED_BACKUPS = ["PostgresBackupTooOld", "PostgresDrillFailed", "PostgresDrillTooOld"];

const db = database({
  ...{ replicas: 3, version: "16.2", storageSize: "1Gi", storageClass: sizedStorage(), pooler: { replicas: 1 } },
  parameters: { max_connections: 40, max_slot_wal_keep_size: "96MB", shared_preload_libraries: "auto_explain" },
  monitoring: {
    labels: { release: "watchers" },
    queries: [{ name: "notes", sql: "select note, count(*) as value from log group by 1", runOn: "All" }],
  },
});
const store = new ObjectStore();
const prometheus = new Prometheus(db);
afterAll(() => prometheus.stop());

const bash = (pod: string, script: string) =>
  db.shell.kubectl("exec", pod, "--container=postgres", "--", "bash", "-c", script);
const objects = () => db.shell.field("podmonitors,prometheusrules", ".items[*].kind");
const alertsInRule = async () =>
  (await db.get("prometheusrule/db-postgres")).spec.groups[0].rules.map(({ alert }) => alert);

async function pgc(...args: string[]) {
  const env = { ...process.env, ...db.shell.cluster.env };
  const line = ["bin/kubectl-pgc.js", `--namespace=${db.shell.namespace}`, ...args];
  return (await promisify(execFile)(process.execPath, line, { env })).stdout;
}

/** Waits until these alerts fire and no other does, and gives their summaries. */
function firing(...names: AlertName[]) {
  return prometheus.until(`exactly these fire: ${names}`, async () => {
    const alerts = await prometheus.firing();
    expect(Object.keys(alerts).sort().join(" ")).toBe(names.sort().join(" "));
    return alerts;
  });
}

test("a bad spec.monitoring is refused with what to write", SLOW, async () => {
  for (const [monitoring, message] of [
    [{ queries: [{ name: "a b", sql: "select" }] }, /write lower-case letters, digits and underscores/],
    [{ queries: [{ name: "a", sql: "select", timeoutSeconds: 60 }] }, /less than or equal to 5/],
    [{ withoutAlerts: ["Lag"] }, /supported values: "PostgresNoPrimary"/],
    [{ labels: { "a b": "c" } }, /write each key as a label's name/],
    [{ maxBackupAge: "a day" }, /must be a duration/],
  ]) {
    await expect(db.change({ monitoring })).rejects.toThrow(message);
  }
});

test("the objects for Prometheus are made once their kinds are installed", SLOW, async () => {
  const client = await connect({ kubeconfig: db.shell.cluster.kubeconfig, fieldManager: "test" });
  await installCrds(client, [PodMonitor, PrometheusRule]).finally(() => client.close());
  await db.until("both exist", async () => (await objects()) === "PodMonitor PrometheusRule");
  expect(await db.shell.field("podmonitors,prometheusrules", ".items[*].metadata.labels.release")).toBe(
    "watchers watchers",
  );
  expect(await alertsInRule()).toEqual(ALERT_NAMES.filter((name) => !NEED_BACKUPS.includes(name)));
  await prometheus.start();
});

test(
  "a query that lacks a grant fires an alert, and gives its metric on every member once it has it",
  SLOW,
  async () => {
    expect((await firing("PostgresMetricsFailing")).PostgresMetricsFailing).toMatch(/db-\d cannot read notes/);
    expect(await db.log("db-0")).toMatch(/cannot read query notes: (permission denied|relation)/);
    await db.sql("insert into log (note) values ('a'), ('a'); grant select on log to trimtab_metrics");
    await prometheus.until("each member counts", async () => {
      const samples = await prometheus.query('pgc_custom_notes{note="a"} == 2');
      return samples.length === MEMBERS.length;
    });
    await firing();
  },
);

test("a healthy cluster fires nothing, and being scraped causes no write to the API server", SLOW, async () => {
  const versions = () =>
    db.shell.field("pgc,pods,leases,podmonitors,prometheusrules", ".items[*].metadata.resourceVersion");
  const [{ primary, standbys }, before] = [await db.roles(), await versions()];
  await prometheus.until("five scrapes in a row have been quiet", async () => {
    const quiet = "min(sum_over_time(pgc_query_success[12s])) >= 5 unless on () count_over_time(ALERTS[10s])";
    return (await prometheus.query(quiet)).length === 1;
  });
  expect(await prometheus.query("pgc_primary == 1")).toMatchObject([{ pod: primary, postgres_cluster: "db" }]);
  expect((await prometheus.query("pgc_standby_streaming == 1")).map(({ member }) => member).sort()).toEqual(standbys);
  expect((await prometheus.ask("rules")).groups[0].rules.filter(({ health }) => health !== "ok")).toEqual([]);
  expect(await versions()).toBe(before);
});

test("top shows the costliest query of the primary or of a standby, beside the owner's libraries", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  await db.sql("select /* \x1b[2J */ pg_sleep(1)");
  const [title, , , first] = (await pgc("top", "db")).split("\n");
  expect(title).toContain(`Statements on ${primary} since`);
  expect(first).toMatch(/^\S+ s +\d+% +1 .* app +app +select \/\* \\u001b\[2J \*\/ pg_sleep\(\$1\)$/);
  const { statements } = JSON.parse(await pgc("top", "db", "--member", standbys[0], "--sort=calls", "--json"));
  expect(statements.map(({ role }) => role)).toContain("trimtab_metrics");
  expect(await db.shell.psqlIn(primary, "show shared_preload_libraries")).toBe("auto_explain,pg_stat_statements");
});

test("lag, a slot, a full volume and many connections each fire their alert, until they are mended", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  const [slow, full] = standbys;
  const sessions = "select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'";
  await db.shell.psqlIn(slow, "select pg_wal_replay_pause()");
  await db.shell.psqlIn(primary, "checkpoint; select pg_create_physical_replication_slot('forgotten', true)");
  await bash(
    primary,
    `for n in 1 2 3 4; do psql -c "select pg_logical_emit_message(true, 'test', '')" -c "select pg_switch_wal()"; done`,
  );
  const uri = await db.uri();
  const crowd = Array.from({ length: 27 }, () => db.shell.psql(uri, "select pg_sleep(180)").catch(String));
  const room = "$(df --block-size=1M --output=avail /pgdata | tail -1)";
  await bash(full, `head -c $((${room} - 90))M /dev/zero >/pgdata/ballast`);

  const alerts = await firing(
    "PostgresReplicationLag",
    "PostgresSlotHoldingWal",
    "PostgresVolumeFilling",
    "PostgresConnectionsHigh",
  );
  expect(alerts).toEqual({
    PostgresReplicationLag: expect.stringMatching(`Standby ${slow} is \\d.*s behind`),
    PostgresSlotHoldingWal: expect.stringMatching(`Slot forgotten holds [\\d.]+MiB of WAL on ${primary}`),
    PostgresVolumeFilling: expect.stringMatching(`volume of ${full} is filling up, with [\\d.]+% free`),
    PostgresConnectionsHigh: expect.stringMatching(`${primary} has [\\d.]+% of its connections`),
  });

  await db.shell.psqlIn(slow, "select pg_wal_replay_resume()");
  await db.shell.psqlIn(primary, `${sessions}; select pg_drop_replication_slot('forgotten')`);
  await bash(full, "rm /pgdata/ballast");
  await Promise.all(crowd);
  await firing();
});

test("the alerts grow as members go, and end when they are back", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  const mends = [await db.takeDown(standbys[0])];
  const alerts = await firing("PostgresAgentDown", "PostgresStandbyNotStreaming");
  for (const summary of Object.values(alerts)) expect(summary).toContain(standbys[0]);

  mends.push(await db.takeDown(standbys[1]));
  await firing("PostgresAgentDown", "PostgresStandbyNotStreaming", "PostgresOneCopy", "PostgresCommitsBlocked");
  mends.push(await db.takeDown(primary));
  await firing("PostgresAgentDown", "PostgresNoPrimary");

  for (const mend of mends) await mend();
  await db.sql("insert into log default values");
  await firing();
});

test("every line of the pods' logs is a JSON object", SLOW, async () => {
  const parse = (log: string) => log.split("\n").map((line) => JSON.parse(line));
  const members = parse((await Promise.all(MEMBERS.map((pod) => db.log(pod)))).join("\n"));
  const pooler = parse(await db.shell.kubectl("logs", "deployment/db-pooler"));
  const sources = (records) => [...new Set(records.map(({ source }) => source))].sort();
  expect([sources(members), sources(pooler)]).toEqual([
    ["agent", "postgres"],
    ["pgbouncer", "pooler"],
  ]);
  const records = [...members, ...pooler];
  expect(records.filter(({ level, time, msg }) => !level || !Date.parse(time) || msg === undefined)).toEqual([]);
  expect(records.filter(({ pid }) => !pid)).toEqual([]);
  for (const backend of ["postmaster", "startup", "client backend"]) {
    expect(members).toContainEqual(expect.objectContaining({ source: "postgres", backend }));
  }
});

test("backups bring their alerts, which stay quiet after a backup and a drill", SLOW, async () => {
  await store.start(db.shell);
  await db.change({ backup: { repository: store.repository, drill: { schedule: "0 0 29 2 *" } } });
  await db.until("there is a backup", async () => (await db.status()).backup?.lastBackup);
  await db.pgcJson("drill");
  expect(await alertsInRule()).toEqual(ALERT_NAMES);
  await prometheus.reload();
  await firing();
});

test("every query of the dashboard gives data", SLOW, async () => {
  const { panels, templating } = JSON.parse(await pgc("dashboard"));
  const values = { $__rate_interval: "1m" };
  const filled = (text: string) => text.replace(/\$\w+/g, (name) => values[name]);
  for (const { name, query } of templating.list.filter(({ type }) => type === "query")) {
    const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(query);
    [values[`$${name}`]] = await prometheus.ask(`label/${label}/values`, { "match[]": filled(series) });
  }
  expect(values).toMatchObject({ $namespace: db.shell.namespace, $cluster: "db" });

  const queries = panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => filled(expr)));
  await db.until("none gives nothing", async () => {
    const empty = [];
    for (const query of queries) {
      if (!(await prometheus.query(query)).some(({ value }) => Number.isFinite(value))) empty.push(query);
    }
    expect(empty).toEqual([]);
    return queries.length > 0;
  });
});

test("an object store that is down fires an alert, until it is back", SLOW, async () => {
  await store.kill();
  await db.sql("insert into log default values");
  await db.shell.psqlIn((await db.roles()).primary, "select pg_switch_wal()");
  await firing("PostgresArchivingFailing");
  await store.resume();
  await firing();
});

test("an old backup and a drill that fails fire their alerts", SLOW, async () => {
  await db.change({
    backup: { drill: { query: "select false" } },
    monitoring: { maxBackupAge: "1s", maxDrillAge: "1s" },
  });
  await db.pgc("drill");
  await prometheus.reload();
  await firing("PostgresBackupTooOld", "PostgresDrillFailed", "PostgresDrillTooOld");
});

test(
  "an alert can be left out, an object that is in the way is a condition, and hibernation silences all",
  SLOW,
  async () => {
    await db.change({ monitoring: { withoutAlerts: ["PostgresOneCopy"] } });
    await db.until("it is left out", async () => !(await alertsInRule()).includes("PostgresOneCopy"));
    await prometheus.reload();
    expect((await prometheus.ask("rules")).groups[0].rules.map(({ name }) => name)).toEqual(await alertsInRule());

    const { apiVersion, kind, spec } = await db.get("podmonitor/db-postgres");
    await db.change({ monitoring: { podMonitor: false } });
    await db.until("the PodMonitor is gone", async () => (await objects()) === "PrometheusRule");
    await db.shell.tryKubectl(
      ["create", "--filename=-"],
      JSON.stringify({ apiVersion, kind, metadata: { name: "db-postgres" }, spec }),
    );
    await db.change({ monitoring: { podMonitor: true } });
    expect((await db.condition("MonitoringFailing")).message).toContain("was not made for this PostgresCluster");
    await db.ready();

    await db.change({ hibernate: true });
    await db.until("the rule is gone", async () => (await objects()) === "PodMonitor");
  },
);

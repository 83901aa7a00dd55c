// The rules as they ship, with their full waits, in Prometheus's own engine on series that are made up.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { durationMs } from "trimtab";
import { afterAll, expect, test } from "vitest";
import { ALERT_NAMES, type AlertName, alertsFor } from "../../../operators/postgres/src/insight/alerts.ts";
import { installPromtool } from "./promtool.fixture.ts";

const promtool = await installPromtool();
const dir = mkdtempSync(join(tmpdir(), "trimtab-rules-"));
afterAll(() => rmSync(dir, { recursive: true }));

const MINUTES = 200;
const subject = { namespace: "prod", name: "db", createdAt: new Date(0), maxBackupAge: 600, maxDrillAge: 600 };
const rules = alertsFor(subject);

/** Values by `POD METRIC LABELS`: one that stays, or `first+step` for each minute. Null takes a series away. */
type World = Record<string, number | string | null>;

const member = (pod: string): World => ({
  [`${pod} up`]: 1,
  [`${pod} pgc_primary`]: Number(pod === "db-0"),
  [`${pod} pgc_connections state="active"`]: 40,
  [`${pod} pgc_connections state="idle"`]: 10,
  [`${pod} pgc_connections_limit`]: 100,
  [`${pod} pgc_volume_size_bytes`]: 8000,
  [`${pod} pgc_volume_free_bytes`]: 6000,
  [`${pod} pgc_slot_limit_bytes`]: 2000,
  [`${pod} pgc_transaction_id_age database="app"`]: 2e8,
  [`${pod} pgc_multixact_id_age database="app"`]: 0,
  [`${pod} pgc_collector_success collector="wal"`]: 1,
  ...(pod !== "db-0" && {
    [`db-0 pgc_standby_streaming member="${pod}"`]: 1,
    [`${pod} pgc_streaming`]: 1,
    [`${pod} pgc_replication_lag_seconds`]: 1,
    [`${pod} pgc_slot_retained_bytes slot="trimtab_peers"`]: 1500,
  }),
});
const HEALTHY: World = {
  ...{ ...member("db-0"), ...member("db-1"), ...member("db-2") },
  "db-0 pgc_commit_copies": 2,
  'db-0 pgc_slot_retained_bytes slot="cdc"': 10,
  "db-0 pgc_archive_failing": 0,
  "db-0 pgc_archive_waiting_seconds": 0,
  "db-0 pgc_backup_timestamp_seconds": "1+60",
  "db-0 pgc_drill_passed_timestamp_seconds": "1+60",
  "db-0 pgc_drill_failed": 0,
  'db-0 pgc_query_success query="orders"': 1,
};

const away = (...pods: string[]): World =>
  Object.fromEntries(pods.map((pod) => [`db-0 pgc_standby_streaming member="${pod}"`, 0]));
const SLOT = 'db-0 pgc_slot_retained_bytes slot="cdc"';

/** What differs from a healthy cluster, and all that then fires. */
const CASES: [what: string, change: World, firing: AlertName[]][] = [
  ["nothing is wrong", {}, []],
  ["no member serves", { "db-0 pgc_primary": 0 }, ["PostgresNoPrimary"]],
  ["no pod is left", Object.fromEntries(Object.keys(HEALTHY).map((key) => [key, null])), ["PostgresNoPrimary"]],
  ["a standby is away", away("db-1"), ["PostgresStandbyNotStreaming"]],
  ["both are away", away("db-1", "db-2"), ["PostgresCommitsBlocked", "PostgresOneCopy", "PostgresStandbyNotStreaming"]],
  [
    "the primary goes on alone",
    { ...away("db-1", "db-2"), "db-0 pgc_commit_copies": 1 },
    ["PostgresOneCopy", "PostgresStandbyNotStreaming"],
  ],
  [
    "no standby is wanted",
    { ...Object.fromEntries(Object.keys(away("db-1", "db-2")).map((key) => [key, null])), "db-0 pgc_commit_copies": 1 },
    [],
  ],
  ["replay is behind", { "db-1 pgc_replication_lag_seconds": 31 }, ["PostgresReplicationLag"]],
  ["replay is a little behind", { "db-1 pgc_replication_lag_seconds": 30 }, []],
  [
    "a standby is behind because it is away",
    { "db-1 pgc_replication_lag_seconds": 900, "db-1 pgc_streaming": 0, ...away("db-1") },
    ["PostgresStandbyNotStreaming"],
  ],
  ["an agent does not answer", { "db-2 up": 0 }, ["PostgresAgentDown"]],
  ["86 of 100 connections are taken", { 'db-0 pgc_connections state="idle"': 46 }, ["PostgresConnectionsHigh"]],
  ["85 are", { 'db-0 pgc_connections state="idle"': 45 }, []],
  ["a volume is nearly full", { "db-1 pgc_volume_free_bytes": 700 }, ["PostgresVolumeFilling"]],
  ["a volume will be full in hours", { "db-1 pgc_volume_free_bytes": "3000-10" }, ["PostgresVolumeFilling"]],
  ["a volume will be full in days", { "db-1 pgc_volume_free_bytes": "3000-1" }, []],
  ["a volume fills fast, but is mostly empty", { "db-1 pgc_volume_free_bytes": "8000-20" }, []],
  ["a slot is half way to its limit", { [SLOT]: 600, "db-0 pgc_slot_limit_bytes": 1000 }, ["PostgresSlotHoldingWal"]],
  ["a slot with no limit holds much", { [SLOT]: 1001, "db-0 pgc_slot_limit_bytes": null }, ["PostgresSlotHoldingWal"]],
  ["a slot with a vast limit does", { [SLOT]: 1001, "db-0 pgc_slot_limit_bytes": 1e6 }, ["PostgresSlotHoldingWal"]],
  ["a slot holds less", { [SLOT]: 1000 }, []],
  ["archiving fails", { "db-0 pgc_archive_failing": 1 }, ["PostgresArchivingFailing"]],
  ["archiving hangs", { "db-0 pgc_archive_waiting_seconds": 61 }, ["PostgresArchivingFailing"]],
  ["archiving is busy", { "db-0 pgc_archive_waiting_seconds": 20 }, []],
  ["backups have stopped", { "db-0 pgc_backup_timestamp_seconds": 1 }, ["PostgresBackupTooOld"]],
  ["there has been no backup", { "db-0 pgc_backup_timestamp_seconds": 0 }, ["PostgresBackupTooOld"]],
  ["a drill failed", { "db-0 pgc_drill_failed": 1 }, ["PostgresDrillFailed"]],
  ["no drill has passed", { "db-0 pgc_drill_passed_timestamp_seconds": 0 }, ["PostgresDrillTooOld"]],
  ["transaction ids are old", { 'db-0 pgc_transaction_id_age database="app"': 1.1e9 }, ["PostgresWraparound"]],
  ["multixact ids are old", { 'db-0 pgc_multixact_id_age database="app"': 1.1e9 }, ["PostgresWraparound"]],
  ["a query fails", { 'db-0 pgc_query_success query="orders"': 0 }, ["PostgresMetricsFailing"]],
  ["a collector fails", { 'db-1 pgc_collector_success collector="wal"': 0 }, ["PostgresMetricsFailing"]],
];

function seriesOf(world: World, namespace: string, cluster: string) {
  return Object.entries(world).flatMap(([key, value]) => {
    const [pod, metric, ...rest] = key.split(" ");
    const labels = [`namespace="${namespace}"`, `postgres_cluster="${cluster}"`, `pod="${pod}"`, ...rest];
    const values = `${value}${typeof value === "number" ? "+0" : ""}x${MINUTES}`;
    return value === null ? [] : [{ series: `${metric}{${labels}}`, values }];
  });
}

/** Fails unless exactly these alerts fire at each of these minutes. */
function check(series: object[], firingAt: Record<number, AlertName[]>, group = rules) {
  const moments = Object.entries(firingAt).map(([minute, firing]) => ({
    eval_time: `${minute}m`,
    expr: 'group by (alertname, namespace, postgres_cluster) (ALERTS{alertstate="firing"})',
    exp_samples: firing.map((name) => ({
      labels: `{alertname="${name}",namespace="prod",postgres_cluster="db"}`,
      value: 1,
    })),
  }));
  const tests = [{ interval: "1m", input_series: series, promql_expr_test: moments }];
  writeFileSync(join(dir, "rules.json"), JSON.stringify({ groups: [{ name: "postgres", rules: group }] }));
  writeFileSync(join(dir, "test.json"), JSON.stringify({ rule_files: ["rules.json"], tests }));
  const { status, output } = promtool(["test", "rules", join(dir, "test.json")]);
  expect(status, output).toBe(0);
}

test.for(CASES)("%s: nothing fires at once, and later what should", ([, change, firing]) => {
  const neighbours = [...seriesOf(HEALTHY, "prod", "other"), ...seriesOf(HEALTHY, "test", "db")];
  check([...seriesOf({ ...HEALTHY, ...change }, "prod", "db"), ...neighbours], { 0: [], 180: firing });
});

test("those cases fire every alert", () => {
  expect(new Set(CASES.flatMap(([, , firing]) => firing))).toEqual(new Set(ALERT_NAMES));
});

test("the troubles of other clusters fire nothing", () => {
  const troubled = Object.assign(
    {},
    HEALTHY,
    ...CASES.slice(3).map(([, change, firing]) => (firing.length > 0 ? change : {})),
  );
  const others = [...seriesOf(troubled, "prod", "other"), ...seriesOf(troubled, "test", "db")];
  check([...seriesOf(HEALTHY, "prod", "db"), ...others], { 180: [] });
});

test("a failover between two scrapes fires nothing", () => {
  const steps = { "db-0": "1x9 0x20", "db-1": "0x10 1x19" };
  const series = Object.entries(steps).map(([pod, values]) => ({
    ...seriesOf({ [`${pod} pgc_primary`]: 0 }, "prod", "db")[0],
    values,
  }));
  check(series, { 10: [], 11: [], 12: [], 13: [] });
});

test("a new cluster has time for its first drill", () => {
  const young = alertsFor({ ...subject, createdAt: new Date(durationMs("2h")) });
  const series = seriesOf({ ...HEALTHY, "db-0 pgc_drill_passed_timestamp_seconds": 0 }, "prod", "db");
  check(series, { 180: [], 195: ["PostgresDrillTooOld"] }, young);
});

/** The label by which a scrape says whose pod a target is. `cluster` usually names the Kubernetes cluster. */
export const TARGET_LABEL = "postgres_cluster";

/** The cluster that the alerts are about. */
export interface Subject {
  readonly namespace: string;
  readonly name: string;
  readonly createdAt: Date;
  /** In seconds. Each is absent if the cluster has no backups, or no drills. */
  readonly maxBackupAge: number | undefined;
  readonly maxDrillAge: number | undefined;
}

interface Alert {
  /** `{S}` stands for the cluster's selector. No expression means that the alert does not apply. */
  readonly expr: string | ((subject: Subject) => string | undefined);
  readonly for: string;
  readonly severity: "critical" | "warning";
  readonly summary: string;
}

// What only a primary reports is aggregated, so that a failover does not start an alert's wait anew.
const ALERTS = {
  PostgresNoPrimary: {
    expr: "absent(pgc_primary{S} == 1)",
    for: "2m",
    severity: "critical",
    summary: "No member takes writes.",
  },
  PostgresCommitsBlocked: {
    expr: "sum(pgc_standby_streaming{S}) < max(pgc_commit_copies{S}) - 1",
    for: "1m",
    severity: "critical",
    summary: "Too few standbys stream for commits to return.",
  },
  PostgresOneCopy: {
    expr: "max(pgc_standby_streaming{S}) == 0",
    for: "5m",
    severity: "critical",
    summary: "No standby streams, so only the primary is up to date.",
  },
  PostgresStandbyNotStreaming: {
    expr: "max by (member) (pgc_standby_streaming{S}) == 0",
    for: "5m",
    severity: "warning",
    summary: "Standby {{ $labels.member }} does not stream from the primary.",
  },
  PostgresReplicationLag: {
    expr: "max by (pod) (pgc_replication_lag_seconds{S} and pgc_streaming{S} == 1) > 30",
    for: "5m",
    severity: "warning",
    summary: "Standby {{ $labels.pod }} is {{ $value | humanizeDuration }} behind.",
  },
  PostgresAgentDown: {
    expr: "max by (pod) (up{S}) == 0",
    for: "2m",
    severity: "warning",
    summary: "The agent of {{ $labels.pod }} cannot be scraped.",
  },
  PostgresConnectionsHigh: {
    expr: "sum by (pod) (pgc_connections{S}) / sum by (pod) (pgc_connections_limit{S}) > 0.85",
    for: "5m",
    severity: "warning",
    summary: "{{ $labels.pod }} has {{ $value | humanizePercentage }} of its connections in use.",
  },
  PostgresVolumeFilling: {
    expr: [
      "min by (pod) (pgc_volume_free_bytes{S} / pgc_volume_size_bytes{S} < 0.1",
      "or pgc_volume_free_bytes{S} / pgc_volume_size_bytes{S} < 0.4",
      "and predict_linear(pgc_volume_free_bytes{S}[1h], 6 * 3600) < 0)",
    ].join(" "),
    for: "5m",
    severity: "critical",
    summary: "The volume of {{ $labels.pod }} is filling up, with {{ $value | humanizePercentage }} free.",
  },
  PostgresSlotHoldingWal: {
    // A standby's own slot always reaches back to its last checkpoint.
    expr: [
      'max by (pod, slot) (pgc_slot_retained_bytes{S,slot!="trimtab_peers"}) > on (pod) group_left',
      "min by (pod) (pgc_slot_limit_bytes{S} / 2 < pgc_volume_size_bytes{S} / 8 or pgc_volume_size_bytes{S} / 8)",
    ].join(" "),
    for: "10m",
    severity: "warning",
    summary: "Slot {{ $labels.slot }} holds {{ $value | humanize1024 }}B of WAL on {{ $labels.pod }}.",
  },
  PostgresArchivingFailing: {
    expr: "max(pgc_archive_failing{S} == 1 or pgc_archive_waiting_seconds{S} > 60)",
    for: "5m",
    severity: "critical",
    summary: "WAL does not reach the archive.",
  },
  PostgresBackupTooOld: {
    expr: ({ maxBackupAge: age }) =>
      age === undefined ? undefined : `time() - max(pgc_backup_timestamp_seconds{S}) > ${age}`,
    for: "1h",
    severity: "critical",
    summary: "There is no backup within spec.monitoring.maxBackupAge.",
  },
  PostgresDrillFailed: {
    expr: ({ maxDrillAge: age }) => (age === undefined ? undefined : "max(pgc_drill_failed{S}) == 1"),
    for: "1m",
    severity: "critical",
    summary: "The last restore drill failed.",
  },
  PostgresDrillTooOld: {
    // A new cluster has until then for its first.
    expr: ({ maxDrillAge: age, createdAt }) =>
      age === undefined
        ? undefined
        : `time() - clamp_min(max(pgc_drill_passed_timestamp_seconds{S}), ${createdAt.getTime() / 1000}) > ${age}`,
    for: "1h",
    severity: "warning",
    summary: "No restore drill has passed within spec.monitoring.maxDrillAge.",
  },
  PostgresWraparound: {
    expr: "max by (database) (pgc_transaction_id_age{S} > 1e9 or pgc_multixact_id_age{S} > 1e9)",
    for: "10m",
    severity: "critical",
    summary: "Database {{ $labels.database }} is half way to the wraparound of its ids.",
  },
  PostgresMetricsFailing: {
    expr: "min by (pod, query, collector) (pgc_query_success{S} or pgc_collector_success{S}) == 0",
    for: "15m",
    severity: "warning",
    summary: "{{ $labels.pod }} cannot read {{ $labels.query }}{{ $labels.collector }}.",
  },
} as const satisfies Record<string, Alert>;

export type AlertName = keyof typeof ALERTS;
export const ALERT_NAMES = Object.keys(ALERTS) as [AlertName, ...AlertName[]];

/** As a rule file and a PrometheusRule have it. */
export interface AlertRule {
  readonly alert: AlertName;
  readonly expr: string;
  readonly for: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
}

export function alertsFor(subject: Subject): AlertRule[] {
  const { namespace, name } = subject;
  const selector = `{namespace=${JSON.stringify(namespace)},${TARGET_LABEL}=${JSON.stringify(name)}`;
  return ALERT_NAMES.flatMap((alert) => {
    const { expr: template, for: wait, severity, summary }: Alert = ALERTS[alert];
    const expr = (typeof template === "string" ? template : template(subject))?.replaceAll("{S", selector);
    if (expr === undefined) return [];
    const runbook = `docs/postgres-alerts.md#${alert.toLowerCase()}`;
    const annotations = { summary: `${namespace}/${name}: ${summary}`, runbook };
    return [{ alert, expr, for: wait, labels: { severity, namespace, [TARGET_LABEL]: name }, annotations }];
  });
}

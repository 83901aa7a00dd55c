import { TARGET_LABEL } from "./alerts.ts";

/** `{S}` in a query stands for the chosen cluster's selector, and `[R]` for the range of a rate. */
type Panel = readonly [title: string, unit: string, queries: Readonly<Record<string, string>>];

interface Row {
  readonly title: string;
  /** Single figures, or graphs. */
  readonly type: "stat" | "timeseries";
  readonly panels: readonly Panel[];
}

const perPod = (metric: string): string => `sum by (pod) (${metric}{S})`;
const rate = (metric: string): string => `sum by (pod) (rate(${metric}{S}[R]))`;
const age = (metric: string): string => `time() - max(${metric}{S} > 0)`;

const ROWS: readonly Row[] = [
  {
    title: "Overview",
    type: "stat",
    panels: [
      ["Primary", "name", { "{{pod}}": "max by (pod) (pgc_primary{S}) == 1" }],
      ["Ready members", "none", { members: "sum(pgc_ready{S})" }],
      ["Copies of a commit", "none", { copies: "max(pgc_commit_copies{S})" }],
      ["Term", "none", { term: "max(pgc_term{S})" }],
    ],
  },
  {
    title: "Clients",
    type: "timeseries",
    panels: [
      [
        "Transactions",
        "ops",
        { "{{pod}} commits": rate("pgc_commits_total"), "{{pod}} rollbacks": rate("pgc_rollbacks_total") },
      ],
      ["Connections", "none", { "{{pod}}": perPod("pgc_connections"), limit: "min(pgc_connections_limit{S})" }],
      [
        "Waiting sessions",
        "none",
        { "for locks": "sum(pgc_waiting_for_locks{S})", "for standbys": "sum(pgc_waiting_for_standbys{S})" },
      ],
      [
        "Rows",
        "rowsps",
        { "{{pod}} read": rate("pgc_rows_read_total"), "{{pod}} written": rate("pgc_rows_written_total") },
      ],
      [
        "Blocks",
        "ops",
        { "{{pod}} from memory": rate("pgc_blocks_hit_total"), "{{pod}} from files": rate("pgc_blocks_read_total") },
      ],
      ["Oldest transaction", "s", { "{{pod}}": perPod("pgc_oldest_transaction_seconds") }],
    ],
  },
  {
    title: "Replication",
    type: "timeseries",
    panels: [
      ["Standbys streaming", "none", { "{{member}}": "max by (member) (pgc_standby_streaming{S})" }],
      ["Lag in time", "s", { "{{pod}}": perPod("pgc_replication_lag_seconds") }],
      ["Lag in WAL", "bytes", { "{{member}}": "max by (member) (pgc_standby_lag_bytes{S})" }],
      ["WAL written or replayed", "Bps", { "{{pod}}": rate("pgc_wal_bytes_total") }],
      ["WAL held by slots", "bytes", { "{{pod}} {{slot}}": "max by (pod, slot) (pgc_slot_retained_bytes{S})" }],
      [
        "Checkpoints an hour",
        "none",
        {
          "{{pod}} timed": `3600 * ${rate("pgc_checkpoints_timed_total")}`,
          "{{pod}} requested": `3600 * ${rate("pgc_checkpoints_requested_total")}`,
        },
      ],
    ],
  },
  {
    title: "Storage",
    type: "timeseries",
    panels: [
      [
        "Volume in use",
        "percentunit",
        { "{{pod}}": `1 - ${perPod("pgc_volume_free_bytes")} / ${perPod("pgc_volume_size_bytes")}` },
      ],
      ["Databases", "bytes", { "{{database}}": "max by (database) (pgc_database_size_bytes{S})" }],
      ["WAL on the volume", "bytes", { "{{pod}}": perPod("pgc_wal_size_bytes") }],
      ["Temporary files", "Bps", { "{{pod}}": rate("pgc_temp_bytes_total") }],
      [
        "Way to wraparound",
        "percentunit",
        {
          "transaction ids": "max(pgc_transaction_id_age{S}) / 2^31",
          "multixact ids": "max(pgc_multixact_id_age{S}) / 2^31",
        },
      ],
      [
        "Deadlocks and bad checksums",
        "ops",
        {
          "{{pod}} deadlocks": rate("pgc_deadlocks_total"),
          "{{pod}} bad checksums": rate("pgc_checksum_failures_total"),
        },
      ],
    ],
  },
  {
    title: "Backups",
    type: "stat",
    panels: [
      ["Newest backup", "s", { age: age("pgc_backup_timestamp_seconds") }],
      [
        "Restorable span",
        "s",
        { span: "max(pgc_restorable_until_timestamp_seconds{S}) - max(pgc_restorable_from_timestamp_seconds{S})" },
      ],
      ["Last passed drill", "s", { age: age("pgc_drill_passed_timestamp_seconds") }],
      ["That drill took", "s", { took: "max(pgc_drill_duration_seconds{S})" }],
    ],
  },
  {
    title: "Archive",
    type: "timeseries",
    panels: [
      [
        "Archiving",
        "ops",
        { archived: "sum(rate(pgc_archived_total{S}[R]))", failed: "sum(rate(pgc_archive_failures_total{S}[R]))" },
      ],
      ["Files waiting", "none", { files: "max(pgc_archive_waiting_files{S})" }],
      ["Not yet restorable", "s", { behind: age("pgc_restorable_until_timestamp_seconds") }],
    ],
  },
];

const DATASOURCE = { type: "prometheus", uid: "$datasource" } as const;
const GRID_WIDTH: number = 24;
const SIZES = { stat: { w: 6, h: 4 }, timeseries: { w: 8, h: 8 } } as const;

/** The Grafana dashboard, as the JSON that Grafana imports. */
export function dashboard(): object {
  const panels: object[] = [];
  let top = 0;
  for (const { title, type, panels: members } of ROWS) {
    panels.push({ type: "row", title, collapsed: false, gridPos: { x: 0, y: top++, w: GRID_WIDTH, h: 1 } });
    const { w, h } = SIZES[type];
    const across = GRID_WIDTH / w;
    for (const [at, panel] of members.entries()) {
      const gridPos = { x: (at % across) * w, y: top + Math.floor(at / across) * h, w, h };
      panels.push({ ...panelFor(type, panel), gridPos });
    }
    top += Math.ceil(members.length / across) * h;
  }
  const variables = [
    { type: "datasource", name: "datasource", label: "Prometheus", query: "prometheus" },
    choiceOf("namespace", "Namespace", "label_values(pgc_up, namespace)"),
    choiceOf("cluster", "PostgresCluster", `label_values(pgc_up{namespace="$namespace"}, ${TARGET_LABEL})`),
  ];
  return {
    uid: "trimtab-postgres",
    title: "PostgresCluster",
    tags: ["postgresql"],
    schemaVersion: 39,
    refresh: "30s",
    time: { from: "now-3h", to: "now" },
    graphTooltip: 1,
    templating: { list: variables },
    panels: panels.map((panel, at) => ({ id: at + 1, ...panel })),
  };
}

function choiceOf(name: string, label: string, query: string): object {
  return { type: "query", name, label, query, datasource: DATASOURCE, refresh: 2, sort: 1 };
}

function panelFor(type: Row["type"], [title, unit, queries]: Panel): object {
  const isFigure = type === "stat";
  const targets = Object.entries(queries).map(([legendFormat, query], at) => ({
    refId: "ABCD"[at],
    legendFormat,
    expr: query
      .replaceAll("{S}", `{namespace="$namespace",${TARGET_LABEL}="$cluster"}`)
      .replaceAll("[R]", "[$__rate_interval]"),
    instant: isFigure,
    range: !isFigure,
  }));
  const isName = unit === "name";
  const figure = { colorMode: "none", graphMode: "none", textMode: isName ? "name" : "value" };
  return {
    type,
    title,
    datasource: DATASOURCE,
    targets,
    fieldConfig: { defaults: { unit: isName ? "none" : unit, min: 0 }, overrides: [] },
    // A rate needs two scrapes, whatever interval the data source assumes.
    ...(isFigure ? { options: figure } : { interval: "30s" }),
  };
}

import type { Family, Labels } from "./exposition.ts";

/** Every built-in metric, with what it means. A name that ends in `_total` is a counter. */
export const METRICS = {
  pgc_up: "Whether PostgreSQL answered this scrape.",
  pgc_ready: "Whether this member admits clients.",
  pgc_primary: "Whether this member is the primary and admits clients.",
  pgc_member_state: "1 for the state that the member is in.",
  pgc_term: "The last term that the member has promised. It rises with each election.",
  pgc_commit_copies: "How many servers hold a commit when it returns.",
  pgc_start_timestamp_seconds: "When PostgreSQL started.",
  pgc_agent_memory_bytes: "The agent's resident memory.",

  pgc_connections: "Client connections, the agent's among them.",
  pgc_connections_limit: "The connections that clients may fill: max_connections less the reserved ones.",
  pgc_waiting_for_locks: "Sessions that wait for a lock.",
  pgc_waiting_for_standbys: "Sessions whose commit waits for standbys.",
  pgc_oldest_transaction_seconds: "The age of the oldest open transaction of a client.",

  pgc_commits_total: "Transactions that committed.",
  pgc_rollbacks_total: "Transactions that rolled back.",
  pgc_deadlocks_total: "Deadlocks.",
  pgc_rows_read_total: "Rows that scans returned.",
  pgc_rows_written_total: "Rows inserted, updated or deleted.",
  pgc_blocks_hit_total: "Blocks found in shared buffers.",
  pgc_blocks_read_total: "Blocks read from files.",
  pgc_temp_bytes_total: "Bytes written to temporary files.",
  pgc_checksum_failures_total: "Pages that were read with a wrong checksum.",
  pgc_transaction_id_age: "The age of the oldest transaction id that is not frozen.",
  pgc_multixact_id_age: "The age of the oldest multixact id that is not frozen.",

  pgc_standby_streaming: "Whether the primary streams to this member, for each standby that the spec asks for.",
  pgc_standby_lag_bytes: "The WAL that an attached standby has yet to replay.",
  pgc_streaming: "Whether this standby receives WAL.",
  pgc_replication_lag_seconds: "The age of the last commit that this standby replayed. A primary commits every second.",

  pgc_wal_bytes_total: "The position in the WAL: written on a primary, replayed on a standby.",
  pgc_wal_size_bytes: "The size of the WAL on the volume.",
  pgc_checkpoints_timed_total: "Checkpoints that checkpoint_timeout called for.",
  pgc_checkpoints_requested_total: "Checkpoints that max_wal_size or a command called for.",
  pgc_slot_active: "Whether a replication slot is in use.",
  pgc_slot_lost: "Whether it has lost WAL that it needs.",
  pgc_slot_retained_bytes: "The WAL that it holds back.",
  pgc_slot_limit_bytes: "max_slot_wal_keep_size, if it is set.",

  pgc_archived_total: "WAL files that were archived.",
  pgc_archive_failures_total: "Attempts to archive that failed.",
  pgc_archive_failing: "Whether files wait, and the last attempt failed.",
  pgc_archive_waiting_files: "WAL files that wait to be archived.",
  pgc_archive_waiting_seconds: "How long the oldest of them has waited.",

  pgc_volume_size_bytes: "The size of the volume's file system.",
  pgc_volume_free_bytes: "What is free of it.",
  pgc_database_size_bytes: "The size of a database.",

  pgc_backup_timestamp_seconds: "When the newest backup ended, or 0 if there is none.",
  pgc_restorable_from_timestamp_seconds: "The earliest time that can be restored.",
  pgc_restorable_until_timestamp_seconds: "The latest time that is sure to be in the archive.",
  pgc_drill_passed_timestamp_seconds: "When a restore drill last passed, or 0 if none has.",
  pgc_drill_failed: "Whether the last drill failed.",
  pgc_drill_duration_seconds: "How long the last drill that passed took.",

  pgc_collector_success: "Whether this group of built-in metrics could be read.",
  pgc_query_success: "Whether this query of spec.monitoring gave its metric.",
  pgc_query_duration_seconds: "How long it took.",
} as const;

export type MetricName = keyof typeof METRICS;

export interface Sample {
  readonly name: MetricName;
  readonly labels: Labels;
  readonly value: number;
}

/** Values by their metrics' names. One that is not known gives no sample. */
export type Readings = { readonly [Name in MetricName]?: number | boolean | undefined };

export function samplesOf(readings: Readings, labels: Labels = {}): Sample[] {
  return Object.entries(readings).flatMap(([name, value]) =>
    isMetric(name) && value !== undefined ? [{ name, labels, value: Number(value) }] : [],
  );
}

export function isMetric(name: string): name is MetricName {
  return Object.hasOwn(METRICS, name);
}

export function familiesOf(samples: readonly Sample[]): Family[] {
  return Object.entries(METRICS).map(([name, help]) => ({
    name,
    help,
    type: name.endsWith("_total") ? "counter" : "gauge",
    samples: samples.filter((sample) => sample.name === name),
  }));
}

import { applicationName } from "../protocol/quorum.ts";
import { slotName } from "../protocol/slots.ts";
import { isMetric, type Sample } from "./catalogue.ts";
import { expectedStandbys, type Standing } from "./standing.ts";

/** One statement. The columns that are named after metrics are samples, unless null, and the others are their labels. */
export interface Collector {
  readonly name: string;
  readonly sql: string;
  readonly values?: readonly unknown[];
}

/** A role that may create databases must not be able to swell the page without bound. */
const MOST_DATABASES: number = 200;

/** `pg_current_wal_lsn` fails on a standby. */
const POSITION: string = "case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_lsn() end";

const SERVER: string = `
  select extract(epoch from pg_postmaster_start_time()) as pgc_start_timestamp_seconds,
    current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
      - coalesce(current_setting('reserved_connections', true)::int, 0) as pgc_connections_limit,
    (select setting::float8 * 2 ^ 20 from pg_settings where name = 'max_slot_wal_keep_size' and setting <> '-1')
      as pgc_slot_limit_bytes,
    ${POSITION} - '0/0' as pgc_wal_bytes_total,
    count(*) filter (where wait_event_type = 'Lock') as pgc_waiting_for_locks,
    count(*) filter (where wait_event = 'SyncRep') as pgc_waiting_for_standbys,
    greatest(extract(epoch from now() - min(xact_start)), 0) as pgc_oldest_transaction_seconds
  from pg_stat_activity where backend_type = 'client backend'`;

const CONNECTIONS: string = `
  select wanted as state, count(pid) as pgc_connections
  from unnest(array['active', 'idle', 'idle in transaction']) as wanted
  left join pg_stat_activity on backend_type = 'client backend'
    and wanted = case when state = 'idle' then state when state like 'idle in%' then 'idle in transaction' else 'active' end
  group by 1`;

const DATABASES: string = `
  select datname as database, xact_commit as pgc_commits_total, xact_rollback as pgc_rollbacks_total,
    deadlocks as pgc_deadlocks_total, tup_returned as pgc_rows_read_total,
    tup_inserted + tup_updated + tup_deleted as pgc_rows_written_total,
    blks_hit as pgc_blocks_hit_total, blks_read as pgc_blocks_read_total,
    temp_bytes as pgc_temp_bytes_total, checksum_failures as pgc_checksum_failures_total
  from pg_stat_database where datname not in ('template0', 'template1') order by datid limit ${MOST_DATABASES}`;

/** A database that was half dropped is never vacuumed, and does not count towards wraparound. */
const WRAPAROUND: string = `
  select datname as database, age(datfrozenxid) as pgc_transaction_id_age, mxid_age(datminmxid) as pgc_multixact_id_age
  from pg_database where datconnlimit <> -2
  order by greatest(age(datfrozenxid), mxid_age(datminmxid)) desc, oid limit ${MOST_DATABASES}`;

/** A clone streams through the member's slot too, but under another name. */
const STANDBYS: string = `
  select member, coalesce(r.state = 'streaming', false) as pgc_standby_streaming,
    case when r.replay_lsn is not null then greatest(${POSITION} - r.replay_lsn, 0) end as pgc_standby_lag_bytes
  from unnest($1::text[], $2::text[]) as expected (member, slot)
  left join pg_replication_slots s on s.slot_name = slot
  left join pg_stat_replication r on r.pid = s.active_pid and starts_with(r.application_name, $3)`;

const RECOVERY: string = `
  select exists (select from pg_stat_wal_receiver where status = 'streaming') as pgc_streaming,
    case when last is not null then greatest(extract(epoch from now() - last), 0) end as pgc_replication_lag_seconds
  from pg_last_xact_replay_timestamp() as last where pg_is_in_recovery()`;

const SLOTS: string = `
  select slot_name as slot, active as pgc_slot_active, coalesce(wal_status = 'lost', false) as pgc_slot_lost,
    greatest(${POSITION} - restart_lsn, 0) as pgc_slot_retained_bytes
  from pg_replication_slots`;

const ARCHIVER: string = `
  select archived_count as pgc_archived_total, failed_count as pgc_archive_failures_total,
    files > 0 and coalesce(last_failed_time > coalesce(last_archived_time, '-infinity'), false) as pgc_archive_failing,
    files as pgc_archive_waiting_files, greatest(extract(epoch from now() - oldest), 0) as pgc_archive_waiting_seconds
  from pg_stat_archiver,
    (select count(*) as files, min(modification) as oldest from pg_ls_archive_statusdir() where name like '%.ready') as w
  where current_setting('archive_mode') <> 'off' and not pg_is_in_recovery()`;

const SIZES: string = `
  select datname as database, pg_database_size(oid) as pgc_database_size_bytes
  from pg_database where not datistemplate order by oid limit ${MOST_DATABASES}`;

function checkpoints(major: number): string {
  const [view, timed, requested] =
    major >= 17
      ? ["pg_stat_checkpointer", "num_timed", "num_requested"]
      : ["pg_stat_bgwriter", "checkpoints_timed", "checkpoints_req"];
  return `select ${timed} as pgc_checkpoints_timed_total, ${requested} as pgc_checkpoints_requested_total from ${view}`;
}

/** Those that read directories come last, since they are the ones that can be slow. */
export function collectorsFor(standing: Standing, major: number): Collector[] {
  const term = standing.record?.term ?? 0;
  const standbys = expectedStandbys(standing);
  const slots = standbys.map((member) => slotName(term, member));
  return [
    { name: "server", sql: SERVER },
    { name: "connections", sql: CONNECTIONS },
    { name: "databases", sql: DATABASES },
    { name: "wraparound", sql: WRAPAROUND },
    { name: "standbys", sql: STANDBYS, values: [standbys, slots, applicationName(term, "")] },
    { name: "recovery", sql: RECOVERY },
    { name: "slots", sql: SLOTS },
    { name: "checkpoints", sql: checkpoints(major) },
    { name: "archiver", sql: ARCHIVER },
    { name: "wal", sql: "select sum(size) as pgc_wal_size_bytes from pg_ls_waldir()" },
    { name: "sizes", sql: SIZES },
  ];
}

export function samplesInRow(row: Readonly<Record<string, unknown>>): Sample[] {
  const columns = Object.entries(row);
  const labels = Object.fromEntries(columns.filter(([name]) => !isMetric(name)).map(([name, it]) => [name, `${it}`]));
  return columns.flatMap(([name, it]) => (isMetric(name) && it !== null ? [{ name, labels, value: Number(it) }] : []));
}

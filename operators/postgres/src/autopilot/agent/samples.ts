import { statfs } from "node:fs/promises";
import type { Postmaster } from "../../agent/postmaster.ts";
import { PEERS_SLOT } from "../../protocol/slots.ts";

export type Connector = Pick<Postmaster, "connect" | "pid">;

export interface DiskSample {
  readonly usedMiB: number;
  readonly freeMiB: number;
}

/** What a server says at one moment. Fields that end in `Total` count up from some start. */
export interface ServerSample {
  /** Changes with a restart or a promotion, across which no rate can be taken. */
  readonly run: string;
  readonly primary: boolean;
  readonly active: number;
  readonly connections: number;
  readonly activeMsTotal: number;
  readonly transactionsTotal: number;
  readonly rollbacksTotal: number;
  readonly walBytesTotal: number;
  readonly tempBytesTotal: number;
  readonly tempFilesTotal: number;
  readonly forcedCheckpointsTotal: number;
  /** The part of its WAL that max_wal_size allows for, and that so does not grow on. */
  readonly ordinaryWalMiB: number;
  readonly checksumFailures: number;
  readonly connectionLimit: number;
  readonly checkpointSeconds: number;
  /** Never the one in which a standby mirrors the primary's, which rises and falls with each checkpoint. */
  readonly slot: { readonly name: string; readonly active: boolean; readonly heldMiB: number } | null;
  readonly archiver: { readonly failing: boolean; readonly heldMiB: number } | null;
  /** By slot. */
  readonly lagsMiB: Readonly<Record<string, number>> | null;
  readonly oldest: { readonly database: string; readonly age: number };
  /** What holds back the horizon of vacuums the most. */
  readonly holder: { readonly what: string; readonly age: number } | null;
}

export async function sampleDisk(root: string): Promise<DiskSample> {
  const { blocks, bfree, bavail, bsize } = await statfs(root);
  return { usedMiB: ((blocks - bfree) * bsize) / 2 ** 20, freeMiB: (bavail * bsize) / 2 ** 20 };
}

/** It holds no connection between two samples, since those that are kept for the agents are few. */
export async function sampleServer(server: Connector): Promise<ServerSample> {
  const session = await server.connect({ query_timeout: 10_000 });
  try {
    const { version } = await session.row<{ version: number }>(
      "select current_setting('server_version_num')::int as version",
    );
    const forced =
      version >= 170_000 ? "num_requested from pg_stat_checkpointer" : "checkpoints_req from pg_stat_bgwriter";
    return (await session.row<{ sample: ServerSample }>(sampleQuery(forced))).sample;
  } finally {
    session.close();
  }
}

function sampleQuery(forcedCheckpoints: string): string {
  return `with here as (
      select not pg_is_in_recovery() as leads,
        case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_flush_lsn() end as lsn
    ), clients as (
      select count(*) as connections,
        count(*) filter (where state = 'active') as active
      from pg_stat_activity where backend_type = 'client backend' and client_addr is not null
    ), work as (
      select coalesce(sum(active_time), 0) as "activeMsTotal",
        coalesce(sum(xact_commit + xact_rollback), 0) as "transactionsTotal",
        coalesce(sum(xact_rollback), 0) as "rollbacksTotal",
        coalesce(sum(temp_bytes), 0) as "tempBytesTotal", coalesce(sum(temp_files), 0) as "tempFilesTotal"
      from pg_stat_database where datname <> 'postgres'
    ), holders (what, age) as (
      select 'the transaction of process ' || pid, greatest(age(backend_xid), age(backend_xmin)) from pg_stat_activity
        where backend_type in ('client backend', 'walsender') and pid not in (select pid from pg_stat_progress_vacuum)
      union all select 'prepared transaction ' || transaction, age(transaction) from pg_prepared_xacts
      union all select 'the hold of slot ' || slot_name, greatest(age(xmin), age(catalog_xmin)) from pg_replication_slots
    )
    select to_json(sample) as sample from (select
      pg_postmaster_start_time() || '/' || leads as run, leads as primary, clients.*, work.*,
      (select wal_bytes from pg_stat_wal) as "walBytesTotal",
      (select ${forcedCheckpoints}) as "forcedCheckpointsTotal",
      least((select sum(size) from pg_ls_waldir()),
        pg_size_bytes(current_setting('max_wal_size')) * case when leads then 1 else 2 end) / 2 ^ 20 as "ordinaryWalMiB",
      (select coalesce(sum(checksum_failures), 0) from pg_stat_database) as "checksumFailures",
      current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
        - coalesce(current_setting('reserved_connections', true)::int, 0) as "connectionLimit",
      extract(epoch from current_setting('checkpoint_timeout')::interval) as "checkpointSeconds",
      (select json_build_object('name', slot_name, 'active', active, 'heldMiB', (lsn - restart_lsn) / 2 ^ 20)
        from pg_replication_slots where restart_lsn is not null and wal_status <> 'lost'
          and (leads or slot_name <> '${PEERS_SLOT}')
        order by restart_lsn, slot_name limit 1) as slot,
      (select json_build_object(
          'failing', coalesce(last_failed_time > coalesce(last_archived_time, '-infinity'), false),
          'heldMiB', (select count(*) from pg_ls_archive_statusdir() where name ~ '^[0-9A-F]{24}[.]ready$')
            * pg_size_bytes(current_setting('wal_segment_size')) / 2 ^ 20)
        from pg_stat_archiver where leads and current_setting('archive_mode') <> 'off') as archiver,
      (select json_object_agg(slot_name, (lsn - replay_lsn) / 2 ^ 20 order by slot_name)
        from pg_stat_replication join pg_replication_slots on active_pid = pid
        where slot_type = 'physical' and replay_lsn is not null) as "lagsMiB",
      (select json_build_object('database', datname, 'age', years)
        from pg_database, greatest(age(datfrozenxid), mxid_age(datminmxid)) as years
        where datallowconn and datconnlimit <> -2 order by years desc, datname limit 1) as oldest,
      (select to_json(holders) from holders where age is not null order by age desc, what limit 1) as holder
      from here, clients, work) as sample`;
}

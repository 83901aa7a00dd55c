import type { Parameters } from "./postgresql-conf.ts";

const MEBIBYTE: bigint = 1024n * 1024n;

/** What a server runs with where the spec says nothing. */
export function defaultParameters(volumeBytes: bigint): Parameters {
  const quarterMb = volumeBytes / 4n / MEBIBYTE;
  const atMost = (limitMb: bigint): string => `${quarterMb < limitMb ? quarterMb : limitMb}MB`;
  return {
    // An absent standby's slot must not fill the primary's volume. The second figure is PostgreSQL's own limit.
    max_slot_wal_keep_size: atMost(2n ** 31n - 1n),
    max_wal_size: atMost(1024n),
    wal_sender_timeout: "15s",
    wal_receiver_timeout: "15s",
    wal_retrieve_retry_interval: "1s",
    timezone: "UTC",
    log_timezone: "UTC",
    default_text_search_config: "pg_catalog.english",
  };
}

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
    // Until it has logged in, a connection can take any of the slots that are kept for the agents.
    authentication_timeout: "10s",
    superuser_reserved_connections: "5",
    wal_sender_timeout: "15s",
    wal_receiver_timeout: "15s",
    wal_retrieve_retry_interval: "1s",
    timezone: "UTC",
    log_timezone: "UTC",
    default_text_search_config: "pg_catalog.english",
  };
}

/** The defaults that not every major knows. The agent adds them, since a pod may run either of two. */
export function defaultsOfMajor(major: number): Parameters {
  return {
    // Other members need a connection to rejoin, however many the clients hold.
    ...(major >= 16 && { reserved_connections: "2" }),
    // The text of a command such as ALTER ROLE would be kept as it is, password and all.
    "pg_stat_statements.track_utility": "off",
  };
}

/** The owner's libraries, and the one that `kubectl pgc top` needs. That comes last, as some others must come first. */
export function preloadParameters({ shared_preload_libraries: owners = "" }: Parameters): Parameters {
  const loaded = /(^|[,/])\s*"?pg_stat_statements(\.so)?"?\s*(,|$)/.test(owners);
  const libraries = [owners.trim(), loaded ? "" : "pg_stat_statements"];
  return { shared_preload_libraries: libraries.filter(Boolean).join(",") };
}

/** Parameters that a spec may not set, in lower case: durability, replication or the agent depend on them. */
export const RESERVED_PARAMETERS: readonly string[] = [
  "allow_alter_system",
  "archive_cleanup_command",
  "archive_command",
  "archive_library",
  "archive_mode",
  "config_file",
  "data_directory",
  "data_sync_retry",
  "external_pid_file",
  "fsync",
  "full_page_writes",
  "hba_file",
  "hot_standby",
  "ident_file",
  "ignore_checksum_failure",
  "ignore_invalid_pages",
  "include",
  "include_dir",
  "include_if_exists",
  "lc_messages",
  "listen_addresses",
  "local_preload_libraries",
  "log_destination",
  "log_line_prefix",
  "logging_collector",
  "max_replication_slots",
  "max_wal_senders",
  "password_encryption",
  "port",
  "primary_conninfo",
  "primary_slot_name",
  "promote_trigger_file",
  "recovery_end_command",
  "recovery_min_apply_delay",
  "restart_after_crash",
  "restore_command",
  "session_preload_libraries",
  "ssl",
  "ssl_ca_file",
  "ssl_cert_file",
  "ssl_ciphers",
  "ssl_crl_dir",
  "ssl_crl_file",
  "ssl_dh_params_file",
  "ssl_ecdh_curve",
  "ssl_groups",
  "ssl_key_file",
  "ssl_max_protocol_version",
  "ssl_tls13_ciphers",
  "synchronous_commit",
  "synchronous_standby_names",
  "zero_damaged_pages",
];

export const RESERVED_PREFIXES: readonly string[] = ["recovery_target", "ssl_passphrase_", "trimtab.", "unix_socket_"];

/** Written so that JavaScript and the API server's RE2 read them alike. */
export const PARAMETER_NAME: RegExp = /^[A-Za-z_][A-Za-z0-9_]{0,62}([.][A-Za-z_][A-Za-z0-9_]{0,62})?$/;

export function isReserved(name: string): boolean {
  const lower = name.toLowerCase();
  return RESERVED_PARAMETERS.includes(lower) || RESERVED_PREFIXES.some((prefix) => lower.startsWith(prefix));
}

import { isIP } from "node:net";
import { posix } from "node:path";
import { POOLER } from "../api/names.ts";
import type { PoolerCredentials, PoolerPlan } from "../protocol/pooling.ts";

/** Where PgBouncer looks up passwords. */
export const AUTH_DATABASE = "postgres";
export const AUTH_SCHEMA = "trimtab";
export const AUTH_FUNCTION: string = `${AUTH_SCHEMA}.pooler_login`;

/** What DISCARD ALL does. On older minors that also forgets the role that a rotated login acts as. */
const RESET: string = [
  "close all; reset role; reset all; deallocate all; unlisten *; select pg_catalog.pg_advisory_unlock_all()",
  "discard plans; discard temp; discard sequences",
].join("; ");

export type PoolerFiles = Readonly<Record<"pgbouncer.ini" | "users.txt" | "ca.crt" | "tls.crt" | "tls.key", string>>;

/** Where PgBouncer runs. It listens on the port that the servers do. */
export interface Site {
  readonly folder: string;
  readonly listen: string;
  readonly port: number;
}

/** PgBouncer's files, for a primary at this address. */
export function poolerFiles(
  site: Site,
  plan: PoolerPlan,
  credentials: PoolerCredentials,
  primary: string,
): PoolerFiles {
  const { password, ...tls } = credentials;
  if (!isIP(primary)) throw new RangeError(`${JSON.stringify(primary)} is not the address of a primary`);
  if (!/^[0-9a-f]+$/.test(password)) throw new RangeError("The pooler's password is not one that the operator made");
  const path = (name: keyof PoolerFiles): string => posix.join(site.folder, name);
  const settings = {
    listen_addr: site.listen,
    listen_port: site.port,
    listen_backlog: 1024,
    unix_socket_dir: site.folder,
    pool_mode: plan.mode.toLowerCase(),
    default_pool_size: plan.poolSize,
    max_client_conn: plan.maxClients,
    max_prepared_statements: 200,
    server_reset_query: RESET,
    // The JDBC driver sends it.
    ignore_startup_parameters: "extra_float_digits",

    auth_type: "scram-sha-256",
    auth_file: path("users.txt"),
    auth_user: POOLER,
    auth_dbname: AUTH_DATABASE,
    auth_query: `select username, verifier from ${AUTH_FUNCTION}($1)`,

    client_tls_sslmode: "require",
    // No client needs a certificate, but without this PgBouncer looks for the system's authorities, which the image lacks.
    client_tls_ca_file: path("ca.crt"),
    client_tls_cert_file: path("tls.crt"),
    client_tls_key_file: path("tls.key"),
    // The primary is reached by its address, which no certificate names. The authority signs for this cluster alone.
    server_tls_sslmode: "verify-ca",
    server_tls_ca_file: path("ca.crt"),

    // After one failed login a pool refuses clients until it tries again, by default for 15 s.
    server_login_retry: 0.2,
    server_connect_timeout: 5,
    // A check that was sent to a lost primary would hold up the client that waits for it.
    server_check_query: "",
    tcp_keepidle: 10,
    tcp_keepintvl: 5,
    tcp_keepcnt: 3,

    log_connections: 0,
    log_disconnections: 0,
    log_stats: 0,
  };
  const lines = [
    "[databases]",
    `* = host=${primary} port=${site.port}`,
    "[users]",
    `${POOLER} = pool_size=2`,
    "[pgbouncer]",
    ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
  ];
  return { ...tls, "users.txt": `"${POOLER}" "${password}"\n`, "pgbouncer.ini": `${lines.join("\n")}\n` };
}

import pg from "pg";
import { APP, REPLICATOR } from "../api/names.ts";
import { scramVerifier } from "../config/scram.ts";
import { ENSURE_STATEMENTS } from "../insight/statements.ts";
import type { Credentials } from "../protocol/credentials.ts";
import type { Session } from "./session.ts";

/** A standby asks which WAL the primary has, and `pg_rewind` reads its files. */
const REPAIR_FUNCTIONS: readonly string[] = [
  "pg_ls_waldir()",
  "pg_ls_dir(text, boolean, boolean)",
  "pg_stat_file(text, boolean)",
  "pg_read_binary_file(text)",
  "pg_read_binary_file(text, bigint, bigint, boolean)",
];

/** Makes whatever is missing of the two roles, the application's database and the statistics' view, and sets the passwords. */
export async function ensureAccounts(session: Session, credentials: Credentials): Promise<void> {
  await ensureRole(session, REPLICATOR, "login replication", credentials["replicator-password"]);
  await session.rows(`grant execute on function ${REPAIR_FUNCTIONS.join(", ")} to ${REPLICATOR}`);
  const reserving = await session.rows("select from pg_roles where rolname = 'pg_use_reserved_connections'");
  if (reserving.length > 0) await session.rows(`grant pg_use_reserved_connections to ${REPLICATOR}`);
  await ensureRole(session, APP, "login", credentials["app-password"]);
  const databases = await session.rows("select from pg_database where datname = $1", APP);
  if (databases.length === 0) await session.rows(`create database ${APP} owner ${APP} template template0`);
  await session.rows(ENSURE_STATEMENTS);
}

async function ensureRole(session: Session, name: string, attributes: string, password: string): Promise<void> {
  const sql = "select rolpassword as stored from pg_authid where rolname = $1";
  const [role] = await session.rows<{ stored: string | null }>(sql, name);
  const verb = role ? "alter" : "create";
  await session.rows(
    `${verb} role ${name} ${attributes} password ${pg.escapeLiteral(scramVerifier(password, role?.stored))}`,
  );
}

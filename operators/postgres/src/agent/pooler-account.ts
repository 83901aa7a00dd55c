import pg from "pg";
import { POOLER } from "../api/names.ts";
import { AUTH_FUNCTION, AUTH_SCHEMA } from "../config/pgbouncer.ts";
import { scramVerifier } from "../config/scram.ts";
import type { Credentials } from "../protocol/credentials.ts";
import { poolerPassword } from "../protocol/pooling.ts";
import type { Session } from "./session.ts";

const NO_KEY: string = Buffer.alloc(32).toString("base64");

/**
 * A name that may not log in gets a verifier which no password fits. Given no row or a null, PgBouncer would tell
 * strangers which roles exist, or go on with a stand-in password of its own.
 */
const LOOK_UP: string = `
  select wanted, coalesce(
    (select rolpassword from pg_authid
     where rolname::text = wanted and rolname <> '${POOLER}'
       and rolcanlogin and not rolsuper and not rolreplication
       and (rolvaliduntil is null or rolvaliduntil > now())
       and rolpassword like 'SCRAM-SHA-256$%'),
    'SCRAM-SHA-256$4096:' || encode(substr(sha256(convert_to(wanted, 'UTF8')), 1, 16), 'base64') || '$${NO_KEY}:${NO_KEY}')`;

/** Makes the role with which PgBouncer looks up its clients' passwords, and the one function that it may call. */
export async function ensurePoolerAccount(session: Session, credentials: Credentials): Promise<void> {
  const roles = await session.rows("select from pg_roles where rolname = $1", POOLER);
  const verifier = pg.escapeLiteral(scramVerifier(poolerPassword(credentials)));
  // One transaction, so that there is no moment at which everyone may call a new function.
  await session.rows(`
    ${roles.length > 0 ? "alter" : "create"} role ${POOLER} login password ${verifier};
    create schema if not exists ${AUTH_SCHEMA};
    create or replace function ${AUTH_FUNCTION}(wanted text, out username text, out verifier text)
      language sql stable security definer set search_path = pg_catalog, pg_temp as ${pg.escapeLiteral(LOOK_UP)};
    revoke all on function ${AUTH_FUNCTION} from public;
    grant usage on schema ${AUTH_SCHEMA} to ${POOLER};
    grant execute on function ${AUTH_FUNCTION} to ${POOLER}`);
}

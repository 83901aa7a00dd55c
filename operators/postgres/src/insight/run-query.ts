import { Socket } from "node:net";
import pg from "pg";
import type { Clock } from "trimtab";
import { POSTGRES_PORT } from "../api/names.ts";
import { type OwnersQuery, QUERY_ROLE } from "../protocol/queries.ts";
import { MOST_ROWS, type Table } from "./query-rows.ts";
import { APPLICATION_NAME, SCRAPE_OPTIONS } from "./server-reader.ts";

const MOST_KIB: number = 128;
/** PostgreSQL's own limit comes first, and gives the better message. */
const GRACE_MS: number = 250;

/**
 * Runs a query on a connection of its own, which it cannot outlast. It logs in as the unprivileged role, since a
 * superuser's session that only took that role could be made to drop it again.
 */
export async function runQuery(query: OwnersQuery, sockets: string, clock: Clock): Promise<Table> {
  const { sql, database, timeoutSeconds } = query;
  const socket = new Socket();
  const cutOff = (why: string): void => void socket.destroy(new Error(why));
  socket.on("data", () => socket.bytesRead > MOST_KIB * 1024 && cutOff(`it gives more than ${MOST_KIB} KiB`));
  const cancel = clock.after(timeoutSeconds * 1000 + GRACE_MS, () => cutOff(`it takes more than ${timeoutSeconds} s`));
  const client = new pg.Client({
    host: sockets,
    port: POSTGRES_PORT,
    user: QUERY_ROLE.name,
    database,
    ssl: false,
    stream: () => socket,
    application_name: APPLICATION_NAME,
    // A query that catches its cancellation is ended by the check for a lost client.
    options: `${SCRAPE_OPTIONS} -c statement_timeout=${timeoutSeconds}s -c client_connection_check_interval=500ms`,
    types: { getTypeParser: () => String },
  });
  try {
    await client.on("error", () => {}).connect();
    await client.query("begin isolation level read committed read only");
    // Being a query, this also makes it too late to ask for a writable transaction.
    const mighty = await client.query("select from pg_catalog.pg_roles where rolname = session_user and rolsuper");
    if (mighty.rows.length > 0) throw new Error(`role ${QUERY_ROLE.name} has been made a superuser`);
    // The extended protocol takes one statement only.
    const declaration = { text: `declare result no scroll cursor for ${sql}`, queryMode: "extended" };
    await client.query(declaration);
    const text = `fetch ${MOST_ROWS + 1} from result`;
    const { fields, rows } = await client.query<(string | null)[]>({ text, rowMode: "array" });
    await client.query("rollback");
    return { columns: fields.map(({ name }) => name), rows };
  } finally {
    await client.end().catch(() => {});
    cancel();
  }
}

import { childNames, POSTGRES_PORT, REPLICATOR } from "../api/names.ts";
import { renderConninfo } from "../config/conninfo.ts";
import { slotName } from "../protocol/slots.ts";
import { segmentStart } from "../protocol/wal.ts";
import { type Parts, TERM_PARAMETER, type Turn } from "./role.ts";
import { Session } from "./session.ts";

/** The name that the primary's certificate must have. Connections go to its address, never through DNS or a Service. */
function hostOf({ namespace }: Parts, { self, record }: Turn): string {
  return `${record.primary.name}.${childNames(self.cluster).headless}.${namespace}.svc`;
}

/** How PostgreSQL's programs reach the primary. The password is in a file, so that no command line or log has it. */
export function primaryConninfo(parts: Parts, turn: Turn, extra: Readonly<Record<string, string>>): string {
  return renderConninfo({
    host: hostOf(parts, turn),
    hostaddr: turn.record.primary.address,
    port: POSTGRES_PORT,
    user: REPLICATOR,
    passfile: parts.files.path("pgpass"),
    sslmode: "verify-full",
    sslrootcert: parts.files.path("ca.crt"),
    channel_binding: "require",
    connect_timeout: 5,
    keepalives_idle: 10,
    keepalives_interval: 5,
    keepalives_count: 3,
    ...extra,
  });
}

interface Answer {
  readonly id: string;
  readonly term: string | null;
  readonly recovering: boolean;
  readonly slot: boolean;
  readonly oldest: string;
  readonly segmentBytes: string;
}

/**
 * Asks the recorded primary where the WAL that it still has begins.
 * Throws unless it runs this database, in this term, with a slot for this member.
 */
export async function oldestWalOfPrimary(parts: Parts, turn: Turn): Promise<bigint> {
  const { self, record, credentials } = turn;
  const session = await Session.connect({
    host: record.primary.address,
    port: POSTGRES_PORT,
    user: REPLICATOR,
    password: credentials["replicator-password"],
    ssl: { ca: credentials["ca.crt"], servername: hostOf(parts, turn) },
    enableChannelBinding: true,
    connectionTimeoutMillis: 3000,
    query_timeout: 5000,
  });
  try {
    const answer = await session.row<Answer>(
      `select (select system_identifier::text from pg_control_system()) as id, current_setting($1, true) as term,
         pg_is_in_recovery() as recovering, exists (select from pg_replication_slots where slot_name = $2) as slot,
         (select min(name) from pg_ls_waldir() where name ~ '^[0-9A-F]{24}$') as oldest,
         (select setting from pg_settings where name = 'wal_segment_size') as "segmentBytes"`,
      TERM_PARAMETER,
      slotName(record.term, self.name),
    );
    if (answer.id !== record.system.id || answer.recovering || answer.term !== String(record.term)) {
      throw new Error("the server at its address is not the primary that the record names");
    }
    if (!answer.slot) throw new Error("it has no slot for this member");
    return segmentStart(answer.oldest, BigInt(answer.segmentBytes));
  } finally {
    session.close();
  }
}

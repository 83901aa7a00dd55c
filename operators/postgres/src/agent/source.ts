import { hostOf, POSTGRES_PORT, REPLICATOR } from "../api/names.ts";
import { renderConninfo } from "../config/conninfo.ts";
import type { Source, Upstream } from "../protocol/situation.ts";
import { slotName } from "../protocol/slots.ts";
import { parseForks, segmentStart } from "../protocol/wal.ts";
import { type Parts, TERM_PARAMETER, type Turn } from "./role.ts";
import { Session } from "./session.ts";
import { historyFile } from "./timelines.ts";

/** How PostgreSQL's programs reach the primary. The password is in a file, so that no command line or log has it. */
export function primaryConninfo(
  parts: Parts,
  turn: Turn,
  upstream: Upstream,
  extra: Readonly<Record<string, string>>,
): string {
  return renderConninfo({
    host: hostOf(turn.self.cluster, parts.namespace, upstream.name),
    hostaddr: upstream.address,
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
  readonly checkpointed: number;
  readonly history: string | null;
  readonly segmentBytes: string;
}

/**
 * Asks the leader about its WAL.
 * Throws unless it runs this database, in this term, with a slot for this member.
 */
export async function askSource(parts: Parts, turn: Turn, upstream: Upstream): Promise<Source> {
  const { self, record, credentials } = turn;
  const { term } = upstream;
  const session = await Session.connect({
    host: upstream.address,
    port: POSTGRES_PORT,
    user: REPLICATOR,
    password: credentials["replicator-password"],
    ssl: { ca: credentials["ca.crt"], servername: hostOf(turn.self.cluster, parts.namespace, upstream.name) },
    enableChannelBinding: true,
    connectionTimeoutMillis: 3000,
    query_timeout: 5000,
  });
  try {
    const answer = await session.row<Answer>(
      `select (select system_identifier::text from pg_control_system()) as id, current_setting($1, true) as term,
         pg_is_in_recovery() as recovering, exists (select from pg_replication_slots where slot_name = $2) as slot,
         (select name from pg_ls_waldir() where name ~ '^[0-9A-F]{24}$' order by substr(name, 9) limit 1) as oldest,
         (select timeline_id from pg_control_checkpoint()) as checkpointed,
         encode(pg_read_binary_file($3, 0, 16777216, true), 'escape') as history,
         (select setting from pg_settings where name = 'wal_segment_size') as "segmentBytes"`,
      TERM_PARAMETER,
      slotName(term, self.name),
      `pg_wal/${historyFile(term)}`,
    );
    if (answer.id !== record.system.id || answer.recovering || answer.term !== String(term)) {
      throw new Error("the server at its address is not the primary that the record names");
    }
    if (!answer.slot) throw new Error("it has no slot for this member");
    return {
      term,
      forks: parseForks(answer.history ?? ""),
      oldest: segmentStart(answer.oldest, BigInt(answer.segmentBytes)),
      checkpointed: answer.checkpointed === term,
    };
  } finally {
    session.close();
  }
}

const RECENT_MS = 500;

/** Joining a leader takes several looks in a row, and a login for each would hold up the leader too. */
export class RecentSource {
  #last: { readonly source: Source; readonly at: number } | undefined;

  async ask(parts: Parts, turn: Turn, upstream: Upstream): Promise<Source> {
    if (this.#last?.source.term !== upstream.term || parts.clock.monotonic() - this.#last.at >= RECENT_MS) {
      this.#last = { source: await askSource(parts, turn, upstream), at: parts.clock.monotonic() };
    }
    return this.#last.source;
  }
}

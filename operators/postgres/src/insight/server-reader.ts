import { Session } from "../agent/session.ts";
import { POSTGRES_PORT, SUPERUSER } from "../api/names.ts";
import { type Sample, samplesOf } from "./catalogue.ts";
import { collectorsFor, samplesInRow } from "./collectors.ts";
import type { Complaints } from "./complaints.ts";
import type { Standing } from "./standing.ts";

/** A scrape is not worth a compiler, or more processes. */
export const SCRAPE_OPTIONS: string = "-c jit=off -c max_parallel_workers_per_gather=0";
/** The built-in statements are no work that the owner wants logged or ranked. */
const OWN_OPTIONS: string = [
  "-c statement_timeout=2s -c default_transaction_read_only=on -c pg_stat_statements.track=none",
  "-c log_statement=none -c log_min_duration_statement=-1 -c log_min_duration_sample=-1 -c log_min_error_statement=panic",
].join(" ");

export const APPLICATION_NAME: string = "trimtab-metrics";

/** Reads the built-in metrics. Its connection stays open, so they go on when clients have taken every other. */
export class ServerReader {
  readonly #sockets: string;
  readonly #complaints: Complaints;
  #session: Session | undefined;

  constructor(sockets: string, complaints: Complaints) {
    this.#sockets = sockets;
    this.#complaints = complaints;
  }

  /** Throws if the server does not answer. */
  async read(standing: Standing): Promise<Sample[]> {
    const session = await this.#connect();
    const version = "select current_setting('server_version_num')::int / 10000 as major";
    const { major } = await session.row<{ major: number }>(version);
    const samples: Sample[] = [];
    for (const { name, sql, values = [] } of collectorsFor(standing, major)) {
      const rows = await this.#complaints.attempt(`the metrics of ${name}`, () => session.rows(sql, ...values));
      if (!session.open) throw new Error("PostgreSQL has closed the connection");
      samples.push(...(rows ?? []).flatMap(samplesInRow));
      samples.push(...samplesOf({ pgc_collector_success: rows !== undefined }, { collector: name }));
    }
    return samples;
  }

  async #connect(): Promise<Session> {
    if (!this.#session?.open) {
      this.#session = await Session.connect({
        host: this.#sockets,
        port: POSTGRES_PORT,
        user: SUPERUSER,
        ssl: false,
        application_name: APPLICATION_NAME,
        options: `${SCRAPE_OPTIONS} ${OWN_OPTIONS}`,
      });
    }
    return this.#session;
  }
}

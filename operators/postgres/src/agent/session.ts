import pg from "pg";

/** Whatever the owner's parameters say, the agent's statements run, wait for no standby and stay out of the log. */
export const SESSION_OPTIONS: string = [
  "search_path=pg_catalog",
  "synchronous_commit=local",
  "default_transaction_read_only=off",
  "default_transaction_isolation=read\\ committed",
  "statement_timeout=0",
  "idle_session_timeout=0",
  "lock_timeout=10s",
]
  .map((setting) => `-c ${setting}`)
  .join(" ");

/** One connection to a server. */
export class Session {
  readonly #client: pg.Client;
  #open: boolean = true;

  private constructor(client: pg.Client) {
    this.#client = client;
    const lose = (): void => {
      this.#open = false;
    };
    client.on("error", lose).on("end", lose);
  }

  static async connect(config: pg.ClientConfig): Promise<Session> {
    const client = new pg.Client({
      database: "postgres",
      application_name: "trimtab-agent",
      connectionTimeoutMillis: 5000,
      ...config,
      options: `${SESSION_OPTIONS} ${config.options ?? ""}`,
    });
    const session = new Session(client);
    try {
      await client.connect();
    } catch (error) {
      session.close();
      throw error;
    }
    return session;
  }

  get open(): boolean {
    return this.#open;
  }

  async rows<Row extends pg.QueryResultRow>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#client.query<Row>(sql, values)).rows;
  }

  /** For a query that always gives one row. */
  async row<Row extends pg.QueryResultRow>(sql: string, ...values: unknown[]): Promise<Row> {
    const [row] = await this.rows<Row>(sql, ...values);
    if (!row) throw new Error(`No row came from: ${sql}`);
    return row;
  }

  close(): void {
    this.#open = false;
    this.#client.end().catch(() => {});
  }
}

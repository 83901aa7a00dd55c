import pg from "pg";
import { sleep, systemClock } from "trimtab";
import { afterAll, beforeAll, expect } from "vitest";
import type { Database } from "./database.fixture.ts";

const CLIENTS = 3;
const PAUSE_MS = 20;

/** Clients that commit through the read-write Service for as long as a file's tests run, and note what was acknowledged. */
export function ledger(db: Database) {
  const clients = new Ledger(db);
  beforeAll(() => clients.start());
  afterAll(() => clients.stop());
  return clients;
}

class Ledger {
  readonly #db: Database;
  readonly #acknowledged: number[] = [];
  /** When each commit was sent and, unless it failed, acknowledged. */
  readonly times = new Map<number, { begun: number; acknowledged?: number }>();
  #config: pg.ClientConfig;
  #next = 0;
  #stopped = false;
  #close = async () => {};

  constructor(db: Database) {
    this.#db = db;
  }

  async start() {
    const { shell } = this.#db;
    await this.#db.sql("create table ledger (id int primary key)");
    const forward = await shell.cluster.forward({ namespace: shell.namespace, service: "db-rw", port: 5432 });
    const [password, ca] = [await shell.secret("db-app", "password"), await shell.secret("db-app", "ca.crt")];
    const login = { user: "app", database: "app", password, ssl: { ca, checkServerIdentity: () => undefined } };
    this.#config = {
      ...login,
      host: "127.0.0.1",
      port: forward.port,
      connectionTimeoutMillis: 1000,
      query_timeout: 2000,
    };
    const running = Array.from({ length: CLIENTS }, () => this.#keepCommitting());
    this.#close = async () => {
      await Promise.all(running);
      await forward.close();
    };
  }

  stop() {
    this.#stopped = true;
    return this.#close();
  }

  get acknowledged() {
    return this.#acknowledged.length;
  }

  /** Waits until commits that begin after this call are acknowledged. */
  flows() {
    const from = this.#next;
    return this.#db.until("commits are acknowledged", () => (this.#acknowledged.at(-1) ?? 0) > from + 10);
  }

  /** The acknowledged commits that the primary lacks. */
  async lost() {
    await this.flows();
    const expected = [...this.#acknowledged];
    const held = new Set((await this.#db.sql("select id from ledger")).split("\n").map(Number));
    return expected.filter((id) => !held.has(id));
  }

  /** The cluster is whole again, takes commits, and has lost none. */
  async intact() {
    const db = this.#db;
    await this.flows();
    // The WAL sender of a dead standby lingers, and looks well but for its position.
    const lsn = await db.sql("select pg_current_wal_flush_lsn()");
    await db.until("every member streams from the primary, and counts", async () => {
      const { term, election, quorums, primary } = await db.record();
      const { spec, status } = await db.get("pgc/db");
      const counted = `select count(*) from pg_stat_replication
        where state = 'streaming' and sync_state = 'quorum' and flush_lsn > '${lsn}'`;
      expect([election, quorums.length, status.term, status.primary]).toEqual([undefined, 1, term, primary?.name]);
      expect(await db.shell.psqlIn(status.primary, counted)).toBe(String(spec.replicas - 1));
      return status.conditions.some(({ type, status }) => type === "Ready" && status === "True");
    });
    expect(await this.lost()).toEqual([]);
  }

  async #keepCommitting() {
    while (!this.#stopped) {
      const client = new pg.Client(this.#config).on("error", () => {});
      try {
        await client.connect();
        while (!this.#stopped) await this.#commit(client);
      } catch {
        await sleep(systemClock, 5 * PAUSE_MS);
      }
      client.end().catch(() => {});
    }
  }

  async #commit(client: pg.Client) {
    const id = ++this.#next;
    const begun = Date.now();
    this.times.set(id, { begun });
    await client.query("insert into ledger values ($1)", [id]);
    this.times.set(id, { begun, acknowledged: Date.now() });
    this.#acknowledged.push(id);
    await sleep(systemClock, PAUSE_MS);
  }
}

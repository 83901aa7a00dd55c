import { type ChildProcess, spawn } from "node:child_process";
import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pg from "pg";
import { type Clock, sleep } from "trimtab";
import { forEachLine } from "../agent/each-line.ts";
import { POOLER } from "../api/names.ts";
import { type PoolUse, poolUseOf } from "../autopilot/pool-use.ts";
import { AUTH_DATABASE, type PoolerFiles, type Site } from "../config/pgbouncer.ts";

const POLL_MS = 5;
/** PgBouncer answers at once, or is stuck for good. */
const PATIENCE_MS = 30_000;
const LOGINS_END_MS = 1000;

export interface PgBouncerOptions {
  readonly command: readonly [program: string, ...args: string[]];
  readonly site: Site;
  readonly clock: Clock;
  /** Takes each line of its log. */
  readonly onLine: (line: string) => void;
}

/** One run of PgBouncer. Every method throws once it has exited, or has stopped answering. */
export class PgBouncer {
  readonly #options: PgBouncerOptions;
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  #failure: Error | undefined;
  #files: PoolerFiles;
  #console: pg.Client | undefined;
  #paused: boolean = false;
  #draining: boolean = false;

  private constructor(options: PgBouncerOptions, files: PoolerFiles) {
    const [program, ...args] = options.command;
    this.#options = options;
    this.#files = files;
    const settings = join(options.site.folder, "pgbouncer.ini");
    const child = spawn(program, [...args, settings], { stdio: ["ignore", "ignore", "pipe"] });
    forEachLine(child.stderr, options.onLine);
    this.#child = child;
    this.#child.on("error", (error) => {
      this.#failure = new Error(`PgBouncer cannot be started: ${error.message}`);
    });
    this.#exited = new Promise((resolve) => {
      this.#child.once("close", (code, signal) => {
        this.#failure ??= new Error(`PgBouncer has exited with ${signal ?? code}. The pod's log says why`);
        resolve();
      });
    });
  }

  static async start(options: PgBouncerOptions, files: PoolerFiles): Promise<PgBouncer> {
    const { folder, port } = options.site;
    // The folder outlasts a container.
    await rm(join(folder, `.s.PGSQL.${port}`), { force: true });
    await write(folder, files);
    const started = new PgBouncer(options, files);
    try {
      await started.#until("open its console", async () => {
        started.#console = await started.#connect().catch(() => undefined);
        return started.#console !== undefined;
      });
    } catch (error) {
      await started.stop("now");
      throw error;
    }
    return started;
  }

  get paused(): boolean {
    return this.#paused;
  }

  async load(files: PoolerFiles): Promise<void> {
    if (isDeepStrictEqual(files, this.#files)) return;
    await write(this.#options.site.folder, files);
    await this.#ask("RELOAD");
    this.#files = files;
  }

  /**
   * A first step towards a pause, which lets logins through: a program may be unable to end one transaction until it has
   * opened another connection. Gives whether the transactions have ended, but for those in the database of logins.
   */
  async drain(): Promise<boolean> {
    const inUse = (await this.#ask("SHOW DATABASES")).filter(
      ({ name, current_connections: servers }) => name !== AUTH_DATABASE && Number(servers) > 0,
    );
    for (const { name, paused } of inUse) if (!Number(paused)) await this.#pauseDatabase(String(name));
    return inUse.length === 0;
  }

  /** Makes new transactions and logins wait, and lets those that run go on. */
  async pause(): Promise<void> {
    if (this.#paused) return;
    await this.#awaitLogins();
    await this.#setPaused(true);
  }

  async resume(): Promise<void> {
    for (const { name, paused } of this.#draining ? await this.#ask("SHOW DATABASES") : []) {
      if (Number(paused)) await this.#ask(`RESUME ${pg.escapeIdentifier(String(name))}`);
    }
    this.#draining = false;
    if (this.#paused) await this.#setPaused(false);
  }

  /** How many server connections are in use. */
  busy(): Promise<number> {
    return this.#servers("sv_active", "sv_tested");
  }

  async use(): Promise<PoolUse> {
    return poolUseOf(await this.#ask("SHOW POOLS"), POOLER);
  }

  /** Disconnects the clients that are using a server, and gives their number. KILL would drop all the others too. */
  async abandonServers(): Promise<number> {
    await this.#ask("RECONNECT");
    const linked = (await this.#ask("SHOW CLIENTS")).filter(({ link }) => link);
    for (const { id } of linked) {
      await this.#ask(`KILL_CLIENT ${id}`).catch((error: unknown) => {
        if (!(error instanceof pg.DatabaseError && error.message === "client not found")) throw error;
      });
    }
    return linked.length;
  }

  async check(): Promise<void> {
    await this.#ask("SHOW STATE");
  }

  /** `gently` lets running transactions end first. */
  stop(how: "gently" | "now"): Promise<void> {
    this.#child.kill(how === "gently" ? "SIGINT" : "SIGKILL");
    return this.#exited;
  }

  /** A server's login that a pause cuts short counts as failed, and its pool then refuses clients just after the pause. */
  async #awaitLogins(): Promise<void> {
    const { clock } = this.#options;
    const deadline = clock.monotonic() + LOGINS_END_MS;
    while ((await this.#servers("sv_login")) > 0 && clock.monotonic() < deadline) await sleep(clock, 1);
  }

  /** The command holds its console until the last transaction has ended, and stays in force when that is closed. */
  async #pauseDatabase(database: string): Promise<void> {
    const aside = await this.#connect();
    this.#draining = true;
    await this.#awaitLogins();
    let answered = false;
    const settle = (): void => {
      answered = true;
    };
    aside.query(`PAUSE ${pg.escapeIdentifier(database)}`).then(settle, settle);
    const isPaused = async (): Promise<boolean> =>
      answered || (await this.#ask("SHOW DATABASES")).some(({ name, paused }) => name === database && Number(paused));
    await this.#until("pause a database", isPaused).finally(() => aside.end());
  }

  /** By signal, since the PAUSE command holds the console until the last transaction has ended. */
  async #setPaused(paused: boolean): Promise<void> {
    this.#child.kill(paused ? "SIGUSR1" : "SIGUSR2");
    await this.#until(paused ? "pause" : "resume", async () =>
      (await this.#ask("SHOW STATE")).some(({ key, value }) => key === "paused" && (value === "yes") === paused),
    );
    this.#paused = paused;
  }

  async #servers(...states: string[]): Promise<number> {
    const pools = await this.#ask("SHOW POOLS");
    return pools.flatMap((pool) => states.map((state) => Number(pool[state]))).reduce((sum, each) => sum + each, 0);
  }

  /** The console admits this name without a password, from the process's own user on its socket. */
  async #connect(): Promise<pg.Client> {
    const { folder, port } = this.#options.site;
    const limits = { connectionTimeoutMillis: PATIENCE_MS, query_timeout: PATIENCE_MS };
    const client = new pg.Client({
      host: folder,
      port,
      user: "pgbouncer",
      database: "pgbouncer",
      ssl: false,
      ...limits,
    });
    await client.on("error", () => {}).connect();
    return client;
  }

  async #ask(command: string): Promise<Record<string, unknown>[]> {
    if (this.#failure || !this.#console) throw this.#failure ?? new Error("PgBouncer has no console");
    return (await this.#console.query<Record<string, unknown>>(command)).rows;
  }

  async #until(what: string, isDone: () => Promise<boolean>): Promise<void> {
    const { clock } = this.#options;
    const deadline = clock.monotonic() + PATIENCE_MS;
    while (!(await isDone())) {
      if (this.#failure) throw this.#failure;
      if (clock.monotonic() > deadline) throw new Error(`PgBouncer does not ${what}`);
      await sleep(clock, POLL_MS);
    }
  }
}

async function write(folder: string, files: PoolerFiles): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    await writeFile(`${path}.new`, content, { mode: 0o600 });
    await rename(`${path}.new`, path);
  }
}

import type { ChildProcess } from "node:child_process";
import { chmod, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { systemClock } from "trimtab";
import { POSTGRES_PORT, SUPERUSER } from "../api/names.ts";
import { type MissingBlock, missingBlock, pleaForWal } from "../config/log.ts";
import { ProgramError, type Programs } from "./programs.ts";
import { Session } from "./session.ts";

const KEPT_LINES = 30;
const ORPHANS_MS = 10_000;
/** The agent's statements hold password verifiers, so nothing may record them. */
const QUIET: string = [
  "-c log_statement=none -c log_min_duration_statement=-1 -c log_min_error_statement=panic",
  "-c log_min_duration_sample=-1 -c log_transaction_sample_rate=0 -c pg_stat_statements.track_utility=off",
].join(" ");

export interface PostmasterOptions {
  readonly programs: Programs;
  readonly dataDir: string;
  readonly configFile: string;
  readonly sockets: string;
  readonly onLine: (line: string) => void;
  readonly onExit: () => void;
}

/** One run of the PostgreSQL server, from its start to its exit. */
export class Postmaster {
  /** How often recovery has run out of WAL. Before the server takes connections, only its log tells. */
  pleasForWal: number = 0;
  /** The last that its log has told of, until somebody looks into it. */
  missingBlock: MissingBlock | undefined;
  readonly #child: ChildProcess;
  readonly #sockets: string;
  readonly #lastLines: string[] = [];
  readonly #exited: Promise<void>;
  #running: boolean = true;
  #answered: boolean = false;
  #admits: boolean = false;
  #session: Session | undefined;
  #wantedWal: bigint | undefined;

  private constructor({ programs, dataDir, configFile, sockets, onLine, onExit }: PostmasterOptions) {
    this.#sockets = sockets;
    const keep = (line: string): void => {
      if (this.#lastLines.push(line) > KEPT_LINES) this.#lastLines.shift();
    };
    this.#child = programs.start("postgres", ["-D", dataDir, "-c", `config_file=${configFile}`], (line) => {
      keep(line);
      this.#admits ||= line.endsWith("database system is ready to accept connections");
      this.missingBlock = missingBlock(line) ?? this.missingBlock;
      const wanted = pleaForWal(line);
      if (wanted !== undefined) {
        this.pleasForWal++;
        this.#wantedWal = wanted;
      }
      onLine(line);
    });
    const abandon = (): void => void this.#child.kill("SIGQUIT");
    process.once("exit", abandon);
    this.#child.on("error", (error) => keep(error.message));
    // A backend can outlive a killed postmaster for good, holding the data. Only the container's end is sure to stop it.
    this.#child.once("exit", () => {
      const cancel = systemClock.after(ORPHANS_MS, () => {
        onLine("error: PostgreSQL has exited and left processes behind, so the container restarts");
        process.exit(1);
      });
      this.#child.once("close", cancel);
    });
    // Backends share the pipes, so these close only when the last process of this run has gone.
    this.#exited = new Promise((resolve) => {
      this.#child.once("close", () => {
        process.off("exit", abandon);
        this.#running = false;
        this.disconnect();
        resolve();
        onExit();
      });
    });
  }

  /** The caller must hold the volume's lock, and the last run must have ended. */
  static async start(options: PostmasterOptions): Promise<Postmaster> {
    const { dataDir, sockets } = options;
    // A kubelet that applies fsGroup opens the directory to the group, which PostgreSQL refuses.
    await chmod(dataDir, 0o700);
    // Process ids repeat from one container to the next, so a lock file left by a crash can look alive.
    const automatic = join(dataDir, "postgresql.auto.conf");
    const stale = [join(dataDir, "postmaster.pid"), join(sockets, `.s.PGSQL.${POSTGRES_PORT}.lock`), automatic];
    await Promise.all(stale.map((file) => rm(file, { force: true })));
    // ALTER SYSTEM would override the spec and the quorum. It fails on a file that it cannot write.
    await writeFile(automatic, "", { mode: 0o400 });
    return new Postmaster(options);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get running(): boolean {
    return this.#running;
  }

  /** Whether this run ever took a connection. */
  get answered(): boolean {
    return this.#answered;
  }

  /** Whether its log has said that recovery is over. */
  get admits(): boolean {
    return this.#admits;
  }

  /** The end of the WAL that recovery last said it was waiting for. */
  get wantedWal(): bigint | undefined {
    return this.#wantedWal;
  }

  /** Why it has exited, in its own words. */
  get failure(): ProgramError {
    return new ProgramError("postgres", this.#lastLines);
  }

  /** The agent's connection as superuser. Throws while the server takes none. */
  async session(): Promise<Session> {
    if (this.#session?.open) return this.#session;
    this.#session = await this.connect();
    this.#answered = true;
    return this.#session;
  }

  /** A further connection, which the caller closes. */
  connect(extra: { database?: string; replication?: "database"; query_timeout?: number } = {}): Promise<Session> {
    const config = { host: this.#sockets, port: POSTGRES_PORT, user: SUPERUSER, ssl: false, options: QUIET, ...extra };
    return Session.connect(config);
  }

  /** Runs one statement on a connection of its own, so that the agent's is not held up. */
  async aside<Row extends object>(sql: string, extra?: Parameters<Postmaster["connect"]>[0]): Promise<Row[]> {
    const session = await this.connect(extra);
    try {
      return await session.rows<Row>(sql);
    } finally {
      session.close();
    }
  }

  /** The databases that take connections. */
  async databases(): Promise<string[]> {
    const sql = "select datname as name from pg_database where datallowconn and datconnlimit <> -2 order by 1";
    return (await this.aside<{ name: string }>(sql)).map(({ name }) => name);
  }

  disconnect(): void {
    this.#session?.close();
  }

  reload(): void {
    this.#child.kill("SIGHUP");
  }

  /** Either way sessions end, and no waiting commit returns. In a fast shutdown attached standbys get all WAL. */
  stop(how: "fast" | "immediate"): Promise<void> {
    this.#child.kill(how === "fast" ? "SIGINT" : "SIGQUIT");
    return this.#exited;
  }
}

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { createLogger, systemClock } from "trimtab";
import { until } from "trimtab/testing";
import { Session } from "../../../operators/postgres/src/agent/session.ts";
import { Copilot } from "../../../operators/postgres/src/autopilot/agent/copilot.ts";
import { parseReadings } from "../../../operators/postgres/src/autopilot/readings.ts";
import { relocate } from "../../../src/local/images/relocate.ts";
import { unprivilegedUser } from "../../../src/local/tools/cluster-user.ts";
import { BUILT_PREFIX_FILE, condaFolder } from "../../../src/local/tools/conda.ts";
import { postgresPackages } from "../../../src/local/tools/pinned.ts";

/** The programs name the folder in which they were installed, and the cache has moved that. */
async function install(version: string, prefix: string) {
  const folder = await condaFolder(postgresPackages(version), {});
  const built = readFileSync(join(folder, BUILT_PREFIX_FILE), "utf8");
  mkdirSync(join(prefix, "bin"), { recursive: true });
  for (const name of ["lib", "share"]) symlinkSync(join(folder, name), join(prefix, name));
  for (const name of ["initdb", "pg_basebackup", "pgbench", "postgres", "psql"]) {
    const program = readFileSync(join(folder, "bin", name));
    writeFileSync(join(prefix, "bin", name), relocate(program, built, prefix) ?? program, { mode: 0o755 });
  }
  return join(prefix, "bin");
}

/** A plain PostgreSQL on loopback, with a copilot beside it whose orders and readings lie in memory. */
export class Loopback {
  readonly dir = mkdtempSync(join(tmpdir(), "trimtab-autopilot-"));
  readonly data = join(this.dir, "data");
  readonly #stopping = new AbortController();
  readonly #user = unprivilegedUser();
  orders: object | undefined = { format: 1, intervalMs: 200 };
  text: string | undefined;
  port = 0;
  pid: number | undefined;
  #bin = "";
  #stopServer = async () => {};

  async start(version: string, settings: Record<string, string>, source?: Loopback) {
    this.#bin = await install(version, join(this.dir, "programs"));
    if (this.#user) chownSync(this.dir, this.#user.uid, this.#user.gid);
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    this.port = (probe.address() as AddressInfo).port;
    await once(probe.close(), "close");

    const copy = ["--checkpoint=fast", "--write-recovery-conf", "--create-slot", "--slot=trimtab_t1_m1"];
    if (source) await source.run("pg_basebackup", `--pgdata=${this.data}`, "--no-sync", ...copy);
    else await this.run("initdb", this.data, "--username=postgres", "--data-checksums", "--no-sync", "--auth=trust");
    const own = { port: this.port, listen_addresses: "127.0.0.1", unix_socket_directories: this.dir, fsync: "off" };
    const flags = Object.entries({ ...own, ...settings }).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const server = spawn(join(this.#bin, "postgres"), ["-D", this.data, ...flags], { ...this.#user, stdio: "ignore" });
    this.pid = server.pid;
    const closed = once(server, "close");
    this.#stopServer = async () => void (server.kill("SIGQUIT") && (await closed));
    await until("it takes connections", () => this.sql("select 1", "postgres"));
    if (!source) await this.sql("create database app", "postgres");

    const copilot = new Copilot({
      orders: () => this.orders && JSON.stringify(this.orders),
      published: () => this.text,
      publish: async (text) => {
        this.text = text;
      },
      root: this.dir,
      clock: systemClock,
      log: createLogger(),
    });
    void copilot.run({ cockpit: { server: this, term: 1, poolerFigures: [] } }, this.#stopping.signal);
  }

  async stop() {
    this.#stopping.abort();
    await this.#stopServer();
    rmSync(this.dir, { recursive: true, force: true });
  }

  /** As the agent connects. */
  connect(extra = {}) {
    return Session.connect({ host: this.dir, port: this.port, user: "postgres", ...extra });
  }

  /** As a client does, over the network. */
  async run(program: string, ...args: string[]) {
    const env = { PGHOST: "127.0.0.1", PGPORT: String(this.port), PGUSER: "postgres", PGDATABASE: "app" };
    const options = { ...this.#user, env, cwd: this.dir };
    return (await promisify(execFile)(join(this.#bin, program), args, options)).stdout.trim();
  }

  sql(sql: string, database = "app") {
    return this.run("psql", "-XqAt", `--dbname=${database}`, `--command=${sql}`);
  }

  get readings() {
    return parseReadings(this.text);
  }

  /** Waits for a reading of the server that passes, and gives it. */
  shows(what: string, passes: (server) => unknown) {
    const probe = () => passes(this.readings.server) && this.readings.server;
    return until(what, probe, { timeoutMs: 60_000, explain: () => this.text ?? "" });
  }

  /** Repeats a piece of load until a reading passes. */
  drive(what: string, load: () => Promise<unknown>, passes: (server) => unknown) {
    const probe = () => load().then(() => passes(this.readings.server) && this.readings.server);
    return until(what, probe, { timeoutMs: 60_000, explain: () => this.text ?? "" });
  }
}

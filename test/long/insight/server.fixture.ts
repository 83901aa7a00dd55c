import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { systemClock } from "trimtab";
import { until } from "trimtab/testing";
import { forEachLine } from "../../../operators/postgres/src/agent/each-line.ts";
import { Session } from "../../../operators/postgres/src/agent/session.ts";
import { defaultsOfMajor, preloadParameters } from "../../../operators/postgres/src/config/defaults.ts";
import { openHba, renderIdent } from "../../../operators/postgres/src/config/hba.ts";
import { logParameters } from "../../../operators/postgres/src/config/log.ts";
import { renderConf } from "../../../operators/postgres/src/config/postgresql-conf.ts";
import { JsonLog } from "../../../operators/postgres/src/insight/json-log.ts";
import { relocate } from "../../../src/local/images/relocate.ts";
import { unprivilegedUser } from "../../../src/local/tools/cluster-user.ts";
import { BUILT_PREFIX_FILE, condaFolder } from "../../../src/local/tools/conda.ts";
import { postgresPackages } from "../../../src/local/tools/pinned.ts";

/** One PostgreSQL outside any cluster, with the agent's settings. It listens on its socket only. */
export class PlainServer {
  readonly dir = join(tmpdir(), `trimtab-server-${randomBytes(4).toString("hex")}`);
  readonly data = join(this.dir, "data");
  readonly records = [];
  readonly #version: string;
  readonly #bin = join(this.dir, "bin");
  #child: ReturnType<typeof spawn>;
  #closed: Promise<unknown>;

  constructor(version: string) {
    this.#version = version;
  }

  async create() {
    const folder = await condaFolder(postgresPackages(this.#version), {});
    for (const path of [this.dir, this.#bin]) mkdirSync(path);
    // The programs look for their files where they were first installed.
    const built = readFileSync(join(folder, BUILT_PREFIX_FILE), "utf8");
    for (const name of ["initdb", "pg_resetwal", "postgres", "psql"]) {
      const program = readFileSync(join(folder, "bin", name));
      writeFileSync(join(this.#bin, name), relocate(program, built, this.dir) ?? program, { mode: 0o755 });
    }
    for (const name of ["lib", "share"]) symlinkSync(join(folder, name), join(this.dir, name));
    const user = unprivilegedUser();
    if (user) chownSync(this.dir, user.uid, user.gid);
    this.run(
      "initdb",
      "--pgdata",
      this.data,
      "--username=postgres",
      "--data-checksums",
      "--encoding=UTF8",
      "--no-sync",
    );
    writeFileSync(join(this.dir, "hba"), openHba(["local all app trust"]));
    writeFileSync(join(this.dir, "ident"), renderIdent(userInfo().username));
  }

  run(program: string, ...args: string[]) {
    const env = { LC_ALL: "C", PGHOST: this.dir, PGUSER: "postgres" };
    const user = program === "psql" ? undefined : unprivilegedUser();
    return execFileSync(join(this.#bin, program), args, { ...user, env, cwd: "/", encoding: "utf8", stdio: "pipe" });
  }

  async start(owners: Record<string, string> = {}) {
    const [conf, dir] = [join(this.dir, "conf"), this.dir];
    const place = {
      listen_addresses: "",
      unix_socket_directories: dir,
      hba_file: `${dir}/hba`,
      ident_file: `${dir}/ident`,
    };
    const defaults = { ...defaultsOfMajor(Number.parseInt(this.#version, 10)), log_timezone: "UTC", fsync: "off" };
    writeFileSync(
      conf,
      renderConf({ ...defaults, ...owners, ...place, ...preloadParameters(owners), ...logParameters(owners) }),
    );
    const options = { ...unprivilegedUser(), cwd: "/", env: { LC_ALL: "C" } };
    this.#child = spawn(join(this.#bin, "postgres"), ["-D", this.data, "-c", `config_file=${conf}`], options);
    this.#closed = once(this.#child, "close");
    const log = new JsonLog("postgres", systemClock, (line) => this.records.push(JSON.parse(line)));
    forEachLine(this.#child.stderr, log.take);
    await until("the server answers", () => this.sql("select"), { explain: () => JSON.stringify(this.records) });
  }

  connect(user = "postgres", database = "postgres") {
    return Session.connect({ host: this.dir, user, database });
  }

  async sql(sql: string, ...login: [user?: string, database?: string]) {
    const session = await this.connect(...login);
    return session.rows(sql).finally(() => session.close());
  }

  async stop() {
    this.#child?.kill("SIGINT");
    await this.#closed;
  }

  async remove() {
    await this.stop();
    rmSync(this.dir, { recursive: true, force: true });
  }
}

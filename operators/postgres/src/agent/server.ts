import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type Clock, messageOf, sleep } from "trimtab";
import { defaultsOfMajor, preloadParameters } from "../config/defaults.ts";
import { closedHba, openHba } from "../config/hba.ts";
import { logParameters } from "../config/log.ts";
import { mergeParameters, type Parameters, renderConf } from "../config/postgresql-conf.ts";
import { isReserved } from "../config/reserved.ts";
import { lowersFloor } from "../config/standby-floors.ts";
import type { Credentials } from "../protocol/credentials.ts";
import type { Plan } from "../protocol/plan.ts";
import type { ConfigFiles } from "./config-files.ts";
import { Postmaster } from "./postmaster.ts";
import type { Programs } from "./programs.ts";
import type { Session } from "./session.ts";
import { confObjection, hbaObjection, startupObjection } from "./vetting.ts";
import type { Volume } from "./volume.ts";

/** How the server should run. */
export interface Wanted {
  readonly plan: Pick<Plan, "defaults" | "parameters" | "hba">;
  readonly credentials: Credentials;
  /** The parameters of its role, given those of the owner. They override all others. */
  readonly role: (owners: Parameters) => Parameters;
  /** Whether clients may connect. */
  readonly open: boolean;
}

export interface ServerOptions {
  readonly programs: Programs;
  readonly volume: Volume;
  readonly files: ConfigFiles;
  readonly clock: Clock;
  readonly onLine: (line: string) => void;
  readonly onExit: () => void;
}

export interface Facts {
  readonly version: string;
  readonly pendingRestart: readonly string[];
}

const RELOAD_TIMEOUT_MS = 10_000;

/** Keeps PostgreSQL running with the wanted settings or, where it rejects those, with the last that it took. */
export class Server {
  readonly #options: ServerOptions;
  #run: Postmaster | undefined;
  /** The owner's parameters, and all parameters, at the last start. */
  #startedWith: Parameters = {};
  #startedConf: Parameters = {};
  /** What the running server has loaded, once that is certain. */
  #loaded: { owners: Parameters; conf: Parameters; hba: string } | undefined;
  #reviewed: { readonly loaded: object | undefined; readonly facts: Facts } | undefined;
  #vetted: Partial<Record<"parameters" | "hba", unknown>> = {};
  /** PostgreSQL's objections, by the JSON of the settings that they were to. */
  readonly #objections: Map<string, string> = new Map();

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  /** What PostgreSQL has rejected of this plan. */
  rejected({ parameters, hba }: Wanted["plan"]): string | undefined {
    const parts = Object.entries({ parameters, hba }).flatMap(([field, value]) => {
      const objection = this.#objectionTo(value);
      return objection ? [`PostgreSQL rejects spec.${field}: ${objection}`] : [];
    });
    return parts.join(". ") || undefined;
  }

  /** Starts the server, closed to clients. */
  async start(wanted: Wanted): Promise<Postmaster> {
    if (this.#run) throw new Error("PostgreSQL has been started already");
    this.#run = await this.#start(wanted);
    return this.#run;
  }

  /** Gives a session once the server takes connections. Throws once for each run that has ended by itself. */
  async session(): Promise<Session | undefined> {
    if (this.#run && !this.#run.running) this.#bury(this.#run);
    return this.#run?.session().catch((error: unknown) => {
      if (isStarting(error) || !this.#run?.running) return undefined;
      throw error;
    });
  }

  /** Whether the loaded settings lower one that no standby can lower before this server has. */
  get lowersFloor(): boolean {
    return this.#loaded !== undefined && lowersFloor(this.#startedConf, this.#loaded.conf);
  }

  /** Brings the running server's settings up to date, and gives a session that has seen them. */
  async configure(wanted: Wanted): Promise<Session> {
    const { files, volume } = this.#options;
    const run = this.#run;
    if (!run) throw new Error("PostgreSQL is not running");
    await this.#vetParameters(run, wanted);
    if (wanted.open) await this.#vetHba(run, wanted);

    const owners = this.#parametersFor(wanted);
    const loaded = {
      owners,
      conf: this.#confFor(wanted, owners),
      hba: wanted.open ? openHba(volume.state.hba) : closedHba(),
    };
    if (await files.writeCredentials(wanted.credentials)) this.#loaded = undefined;
    if (!isDeepStrictEqual(loaded, this.#loaded)) {
      this.#loaded = undefined;
      await this.#reload(run, renderConf(loaded.conf), loaded.hba);
      this.#loaded = loaded;
    }
    return run.session();
  }

  /** Follows `configure`. Parameters that are wholly in effect become the ones to fall back on after a failed start. */
  async review(session: Session): Promise<Facts> {
    if (this.#loaded && this.#reviewed?.loaded === this.#loaded) return this.#reviewed.facts;
    const { version, pending } = await session.row<{ version: string; pending: string[] }>(
      `select split_part(current_setting('server_version'), ' ', 1) as version,
         array(select name from pg_settings where pending_restart order by 1) as pending`,
    );
    // PostgreSQL keeps the mark on a parameter that was added and removed again, which no restart would change.
    const pendingRestart = pending.filter((name) => this.#loaded?.conf[name] !== this.#startedConf[name]);
    if (this.#loaded && pendingRestart.length === 0)
      await this.#options.volume.remember({ bootable: this.#loaded.owners });
    this.#reviewed = { loaded: this.#loaded, facts: { version, pendingRestart } };
    return this.#reviewed.facts;
  }

  async stop(how: "fast" | "immediate"): Promise<void> {
    await this.#run?.stop(how);
    this.#run = undefined;
  }

  async #start(wanted: Wanted): Promise<Postmaster> {
    const { programs, volume, files, onLine, onExit } = this.#options;
    await files.writeCredentials(wanted.credentials);
    await this.#vetForStartup(wanted);
    this.#startedWith = this.#parametersFor(wanted);
    this.#startedConf = this.#confFor(wanted, this.#startedWith);
    await files.write({ "postgresql.conf": renderConf(this.#startedConf), "pg_hba.conf": closedHba() });
    this.#loaded = undefined;
    this.#vetted = {};
    const configFile = files.path("postgresql.conf");
    return Postmaster.start({ programs, dataDir: volume.dataDir, configFile, sockets: files.sockets, onLine, onExit });
  }

  /** A start that failed is blamed on new parameters, until one with the old parameters fails as well. */
  #bury(run: Postmaster): never {
    this.#run = undefined;
    if (run.answered) throw new Error("PostgreSQL has exited. The pod's log says why");
    const { bootable } = this.#options.volume.state;
    const changed = Object.keys({ ...bootable, ...this.#startedWith }).filter(
      (name) => this.#startedWith[name] !== bootable[name],
    );
    if (changed.length === 0) this.#objections.clear();
    else
      this.#object(this.#startedWith, `it does not start with the new ${changed.join(", ")}: ${run.failure.complaint}`);
    throw run.failure;
  }

  #parametersFor({ plan }: Wanted): Parameters {
    const { parameters, bootable } = this.#options.volume.state;
    return [plan.parameters, parameters].find((each) => !this.#objectionTo(each)) ?? bootable;
  }

  #confFor({ plan, role }: Wanted, parameters: Parameters): Parameters {
    const { files, volume } = this.#options;
    const owners = mergeParameters(defaultsOfMajor(volume.major), plan.defaults, parameters);
    return mergeParameters(
      owners,
      files.fixedParameters,
      preloadParameters(owners),
      logParameters(owners),
      role(owners),
    );
  }

  async #vetForStartup(wanted: Wanted): Promise<void> {
    const { programs, volume, files } = this.#options;
    const { parameters } = wanted.plan;
    await this.#vet(parameters, () => {
      const reserved = Object.keys(parameters).find(isReserved);
      if (reserved) throw new RangeError(`parameter "${reserved}" is reserved`);
      return startupObjection(
        programs,
        volume.dataDir,
        files.path("scratch"),
        renderConf(this.#confFor(wanted, parameters)),
      );
    });
  }

  async #vetParameters(run: Postmaster, wanted: Wanted): Promise<void> {
    const { parameters } = wanted.plan;
    if (isDeepStrictEqual(parameters, this.#vetted.parameters)) return;
    if (parameters !== this.#startedWith) await this.#vetForStartup(wanted);
    const accepted = await this.#vet(parameters, async () => {
      this.#loaded = undefined;
      await this.#options.files.write({ "postgresql.conf": renderConf(this.#confFor(wanted, parameters)) });
      // Reading that view marks parameters as waiting for a restart, in the session that reads it.
      return confObjection(await run.session()).finally(() => run.disconnect());
    });
    if (accepted) await this.#options.volume.remember({ parameters });
    this.#vetted.parameters = parameters;
  }

  async #vetHba(run: Postmaster, { plan: { hba } }: Wanted): Promise<void> {
    if (isDeepStrictEqual(hba, this.#vetted.hba)) return;
    const accepted = await this.#vet(hba, async () => {
      this.#loaded = undefined;
      await this.#options.files.write({ "pg_hba.conf": openHba(hba) });
      return hbaObjection(await run.session(), hba);
    });
    if (accepted) await this.#options.volume.remember({ hba });
    this.#vetted.hba = hba;
  }

  /** Returns whether the settings stand. A `RangeError` is an objection by the code that renders them. */
  async #vet(settings: object, check: () => Promise<string | undefined>): Promise<boolean> {
    if (this.#objectionTo(settings)) return false;
    try {
      const objection = await check();
      if (objection) this.#object(settings, objection);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.#object(settings, messageOf(error));
    }
    return !this.#objectionTo(settings);
  }

  #object(settings: object, objection: string): void {
    this.#objections.set(JSON.stringify(settings), objection);
  }

  #objectionTo(settings: object): string | undefined {
    return this.#objections.get(JSON.stringify(settings));
  }

  /** A reload is only a signal. A marker among the parameters shows when it has happened. */
  async #reload(run: Postmaster, conf: string, hba: string): Promise<void> {
    const { files, clock } = this.#options;
    const marker = randomUUID();
    await files.write({ "postgresql.conf": conf + renderConf({ "trimtab.reload": marker }), "pg_hba.conf": hba });
    run.reload();
    const deadline = clock.monotonic() + RELOAD_TIMEOUT_MS;
    const session = await run.session();
    const sql = "select current_setting('trimtab.reload', true) as seen";
    while ((await session.row<{ seen: string | null }>(sql)).seen !== marker) {
      if (clock.monotonic() > deadline) throw new Error("PostgreSQL has not reloaded its configuration");
      await sleep(clock, 10);
    }
    // The postmaster takes a new connection only after it has passed the signal on to every process.
    run.disconnect();
  }
}

/** No socket yet, or "cannot connect now". */
function isStarting(error: unknown): boolean {
  return error instanceof Error && "code" in error && ["ENOENT", "ECONNREFUSED", "57P03"].includes(String(error.code));
}

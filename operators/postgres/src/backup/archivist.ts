import type { Clock } from "trimtab";
import type { Postmaster } from "../agent/postmaster.ts";
import type { Turn } from "../agent/role.ts";
import { historyFile } from "../agent/timelines.ts";
import { POSTGRES_PORT, SUPERUSER } from "../api/names.ts";
import { backupOptions } from "../config/pgbackrest.ts";
import type { Parameters } from "../config/postgresql-conf.ts";
import { type ArchiveState, archiveName } from "../protocol/backup.ts";
import { parseRepository, REPOSITORY_KEY } from "../protocol/repository.ts";
import type { Mode } from "../protocol/situation.ts";
import { Backrest, type BackrestOptions } from "./backrest.ts";
import { backlogOf } from "./markers.ts";
import { cutPushes } from "./pushes.ts";
import { Shift } from "./shift.ts";

export interface ArchivistOptions extends BackrestOptions {
  readonly clock: Clock;
  readonly sockets: string;
  readonly dataDir: () => string;
  /** The order for a backup that stands on this pod. */
  readonly order: () => string | undefined;
  readonly onNews: () => void;
}

/** With a successor the standbys hold what is not archived, and clients are waiting. */
const GRACE_MS = { handingOver: 500, stopping: 20_000 } as const;
const DISCARD = "true";

/** A member's part in archiving: it tells PostgreSQL how to, and as the primary looks after the archive. */
export class Archivist {
  readonly #options: ArchivistOptions;
  readonly #backrest: Backrest;
  #shift: Shift | undefined;
  /** The last archive that this agent has reached. */
  #reached: string | undefined;
  #pushing: boolean = false;
  #state: ArchiveState | undefined;

  constructor(options: ArchivistOptions) {
    this.#options = options;
    this.#backrest = new Backrest(options);
  }

  /** What the primary last found. */
  get state(): ArchiveState | undefined {
    return this.#shift && this.#state;
  }

  /** An empty command holds WAL back. A winner that may never be activated must leave no timeline in the archive. */
  async parameters(mode: Mode, { plan: { backup }, record, credentials }: Turn): Promise<Parameters> {
    this.#pushing = false;
    if (!backup) return { archive_mode: "off", archive_command: DISCARD };
    const archive = archiveName(record.system.id, backup.owner);
    const repository = credentials[REPOSITORY_KEY];
    const { sockets, dataDir } = this.#options;
    if (repository) {
      const server = {
        "pg1-path": dataDir(),
        "pg1-socket-path": sockets,
        "pg1-port": POSTGRES_PORT,
        "pg1-user": SUPERUSER,
      };
      await this.#backrest.configure(parseRepository(repository), backupOptions(backup), { [archive]: server });
    }
    const by = (command: string): Parameters => ({ archive_mode: "on", archive_command: command });
    if (mode.as !== "primary" || !mode.quorum) return by("");
    if (backup.established !== archive && this.#reached !== archive) return by(DISCARD);
    if (!repository) return by("");
    this.#pushing = true;
    // Its errors quote the object store's answers, which are not for the log.
    const push = `${this.#backrest.commandFor(archive)} archive-push %p 2>${this.#backrest.path("push.err")}`;
    // Code 45 says that the archive has other bytes under that name. For an earlier timeline those are its writer's own.
    const own = historyFile(mode.term).slice(0, 8);
    return by(`${push} || { code=$?; case $code/%f in 45/${own}*) exit 45;; 45/*) ;; *) exit $code;; esac; }`);
  }

  /** Where the WAL begins that a primary has yet to archive. Its standbys must keep that. */
  async unarchived({ plan, record }: Turn): Promise<bigint | undefined> {
    return plan.backup && (await backlogOf(this.#options.dataDir(), record.term)).start;
  }

  /** Called at each turn of the loop while the primary is open, with the settings of `parameters` in force. */
  async tend(server: Postmaster, { plan: { backup }, record, credentials }: Turn): Promise<ArchiveState | undefined> {
    const { clock, dataDir, order, onNews } = this.#options;
    const repository = credentials[REPOSITORY_KEY];
    const archive = backup && repository ? archiveName(record.system.id, backup.owner) : undefined;
    const key = `${archive}/${repository}`;
    if (this.#shift?.key !== key) this.end();
    if (!archive) return undefined;
    const place = { archive, timeline: record.term, dataDir: dataDir() };
    this.#shift ??= new Shift({ key, ...place, server, backrest: this.#backrest, clock, onNews });
    const shift = this.#shift;
    this.#state = await shift.look(this.#pushing, order());
    if (shift.reached) this.#reached = archive;
    return this.#state;
  }

  /** Keeps a server that is stopping from waiting long for its archiver. */
  async during(stop: () => Promise<void>, handingOver: boolean): Promise<void> {
    const { clock, program } = this.#options;
    this.end();
    const spare = this.#pushing
      ? cutPushes(clock, program, GRACE_MS[handingOver ? "handingOver" : "stopping"])
      : undefined;
    await stop().finally(spare);
  }

  /** Ends all work for this run of the server. */
  end(): void {
    this.#shift?.end();
    this.#shift = undefined;
  }
}

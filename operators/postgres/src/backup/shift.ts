import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { backoffMs, type Clock, messageOf } from "trimtab";
import type { Postmaster } from "../agent/postmaster.ts";
import { historyFile } from "../agent/timelines.ts";
import type { ArchiveState } from "../protocol/backup.ts";
import type { Backrest } from "./backrest.ts";
import { windowOf } from "./continuity.ts";
import { causeIn, type StoredBackup } from "./inventory.ts";
import { type Backlog, backlogOf } from "./markers.ts";
import { Taker } from "./taker.ts";

export interface ShiftOptions {
  /** Changes with the archive, or the way to it. */
  readonly key: string;
  readonly archive: string;
  readonly timeline: number;
  readonly dataDir: string;
  readonly server: Postmaster;
  readonly backrest: Backrest;
  readonly clock: Clock;
  readonly onNews: () => void;
}

const RETRY = { firstMs: 2000, capMs: 30_000 } as const;
const SURVEY_MS = 3_600_000;
/** Clients are coming back from a failover. */
const SETTLE_MS = 2000;
/** The agent commits every second, so a segment has a commit from after this long before it was closed. */
const MARGIN_MS = 2000;
/** A busy server would otherwise report a new end of the window with every segment. */
const UNTIL_STEP_MS = 10_000;
const OVERDUE_MS = 120_000;

/** One run of a primary with one archive: it opens the archive, surveys it, watches the archiver and takes backups. */
export class Shift {
  readonly key: string;
  readonly #options: ShiftOptions;
  readonly #ending: AbortController = new AbortController();
  readonly #taker: Taker;
  #open: boolean = false;
  #survey: ArchiveState["survey"];
  /** How many surveys have begun, and the number of the one that stands. */
  #surveys: number = 0;
  #surveyed: number = 0;
  #openedAt: number | undefined;
  #workedAt: number = 0;
  #until: { readonly time: number; readonly setAt: number; readonly afterSurvey: number } | undefined;
  #unreachable: string | undefined;
  #pushFailure: string | undefined;
  #failures: number = 0;
  #busy: boolean = false;
  #dueAt: number;

  constructor(options: ShiftOptions) {
    this.key = options.key;
    this.#options = options;
    this.#dueAt = options.clock.monotonic() + SETTLE_MS;
    this.#taker = new Taker({ ...options, signal: this.#ending.signal, survey: () => this.#takeStock() });
  }

  get reached(): boolean {
    return this.#open;
  }

  end(): void {
    this.#ending.abort();
  }

  /** Starts what is due, and waits for none of it. */
  async look(pushing: boolean, order: string | undefined): Promise<ArchiveState> {
    const { archive, timeline, dataDir, clock } = this.#options;
    const backlog = await backlogOf(dataDir, timeline);
    const now = clock.monotonic();
    const open = this.#open && pushing;
    if (open) this.#openedAt ??= clock.now();
    this.#noteEnd(backlog.archivedUntil);
    const failure = await this.#archiverProblem(backlog);
    // The archive may have been removed.
    if (failure && now - this.#workedAt >= RETRY.capMs) this.#dueAt = now;
    if (!this.#busy && now >= this.#dueAt) void this.#work();
    const problem = failure ?? this.#unreachable;
    const until = this.#surveyed > (this.#until?.afterSurvey ?? Infinity) ? this.#until?.time : undefined;
    return {
      archive,
      open,
      problem,
      survey: this.#survey,
      until: until === undefined ? undefined : new Date(until).toISOString(),
      order: this.#taker.follow(order, open),
    };
  }

  /** Earlier segments may have been thrown away. A gap that they leave shows only in a survey after a later one. */
  #noteEnd(writtenAt: number | undefined): void {
    const now = this.#options.clock.monotonic();
    if (writtenAt === undefined || writtenAt <= (this.#openedAt ?? Infinity)) return;
    const time = Math.floor((writtenAt - MARGIN_MS) / 1000) * 1000;
    if (!this.#until) {
      this.#dueAt = now;
      this.#until = { time, setAt: now, afterSurvey: this.#surveys };
    } else if (time !== this.#until.time && now - this.#until.setAt >= UNTIL_STEP_MS) {
      this.#until = { ...this.#until, time, setAt: now };
    }
  }

  async #archiverProblem({ since }: Backlog): Promise<string | undefined> {
    const { server, backrest, clock } = this.#options;
    if (since === undefined) return undefined;
    const sql = "select from pg_stat_archiver where last_failed_time > coalesce(last_archived_time, '-infinity')";
    if ((await (await server.session()).rows(sql)).length > 0) {
      // Each new try empties the file.
      const said = await readFile(backrest.path("push.err"), "utf8").catch(() => "");
      if (said.includes("ERROR: ")) this.#pushFailure = causeIn(said);
      return this.#pushFailure ?? "the archive command fails";
    }
    return clock.now() - since > OVERDUE_MS ? "WAL has been waiting to be archived for over 2 minutes" : undefined;
  }

  async #work(): Promise<void> {
    const { clock } = this.#options;
    this.#busy = true;
    this.#dueAt = clock.monotonic() + SURVEY_MS;
    try {
      if (!this.#open) await this.#openArchive();
      await this.#takeStock();
      // This wakes an archiver that has failed, which would otherwise sleep for a minute.
      this.#options.server.reload();
      this.#unreachable = undefined;
      this.#failures = 0;
    } catch (error) {
      this.#unreachable = messageOf(error);
      this.#dueAt = clock.monotonic() + backoffMs(RETRY, ++this.#failures);
    }
    this.#workedAt = clock.monotonic();
    this.#busy = false;
  }

  async #openArchive(): Promise<void> {
    const { archive, timeline, dataDir, backrest } = this.#options;
    const run = (...args: string[]): Promise<string> =>
      backrest.run([`--stanza=${archive}`, ...args], this.#ending.signal);
    await run("stanza-create");
    // A restore follows the highest timeline that has a history here, and this one's may be older than the archive.
    if (timeline > 1) await run("archive-push", join(dataDir, "pg_wal", historyFile(timeline)));
    this.#open = true;
  }

  async #takeStock(): Promise<readonly StoredBackup[]> {
    const { archive, backrest } = this.#options;
    const { signal } = this.#ending;
    const number = ++this.#surveys;
    const [found] = await backrest.archives(signal, archive);
    if (found?.problem) throw new Error(found.problem);
    if (found?.major === undefined) {
      this.#open = false;
      throw new Error(`archive ${archive} has been removed from the repository, and is made anew`);
    }
    const { backups } = found;
    const { first, missing } = windowOf(backups, await backrest.wal(archive, signal));
    const last = backups.at(-1);
    if (number > this.#surveyed) {
      this.#surveyed = number;
      this.#survey = {
        from: first?.finished.toISOString(),
        oldest: backups[0]?.started.toISOString(),
        last: last && { label: last.label, finished: last.finished.toISOString() },
        missing,
      };
    }
    return backups;
  }
}

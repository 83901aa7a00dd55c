import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { reopenSegments } from "../backup/markers.ts";
import { standbyFloors } from "../config/standby-floors.ts";
import type { ArchiveState } from "../protocol/backup.ts";
import type { Credentials } from "../protocol/credentials.ts";
import { isAttended, NOBODY, standbyNames } from "../protocol/quorum.ts";
import type { CatalogState, Problem } from "../protocol/report.ts";
import type { Mode, Running } from "../protocol/situation.ts";
import type { Position } from "../protocol/wal.ts";
import { ensureAccounts } from "./accounts.ts";
import { COLLATION_QUERY, collationProblem } from "./collation.ts";
import { staleMap } from "./free-space.ts";
import { cutHalfRecord, endsInHalfRecord } from "./half-record.ts";
import { ensurePoolerAccount } from "./pooler-account.ts";
import type { Postmaster } from "./postmaster.ts";
import { endOfWal, type Flock, promote, tendStandbys } from "./primary.ts";
import { Pulse } from "./pulse.ts";
import { type Parts, TERM_PARAMETER, type Turn } from "./role.ts";
import type { Facts, Wanted } from "./server.ts";
import type { Session } from "./session.ts";
import { finalPosition, isReceiverHung, keepWalForPeers, recoveryOf, standbyParameters } from "./standby.ts";
import { gatherStatistics } from "./statistics.ts";
import { Steward } from "./steward.ts";
import { forgetTimelines, knownTimelines } from "./timelines.ts";
import { dropUnfinishedForks } from "./unfinished-fork.ts";

/** The seconds for which a primary may fail to write WAL, while it serves and while it shuts down. */
const STALLED_AFTER = { serving: 5, stopping: 30 } as const;
/** Longer than recovery sleeps before it looks for WAL again. */
const UNSURE_MS = 1500;
/** How long a promoted server puts off its chores, since clients are waiting for it. */
const TAKING_OFFICE_MS = 2000;
const RETRY_MS = 60_000;
const SHORT_RUN_MS = 30_000;
const BROKEN_AFTER = { shortRuns: 4, pleasForWal: 10 } as const;

/** What is known of one run of the server. A restart forgets it. */
interface Run {
  readonly postmaster: Postmaster;
  readonly startedAt: number;
  mode: Mode;
  stopping?: boolean;
  collation?: string;
  /** The verdict on that collation, and what it was reached under. */
  fitness?: { readonly under: string; readonly problem: Problem | undefined };
  statistics?: "gathering" | "gathered" | undefined;
  accounts?: Credentials;
  pulse?: Pulse;
  steward?: Steward;
  /** Whether commits are certain to wait for standbys. */
  waiting?: boolean;
  promotedAt?: number | undefined;
  mark?: bigint | undefined;
  attendedAt?: number;
  position?: Position | undefined;
  unsureSince?: number | undefined;
  keptFrom?: bigint;
  /** A free space map to remove, for which the server must stop. */
  staleMap?: string | undefined;
}

export interface Inspection extends Running {
  readonly facts?: Facts;
  readonly catalog?: CatalogState | undefined;
  readonly followers?: Flock["followers"];
  readonly archive?: ArchiveState | undefined;
  /** From a primary: where the WAL begins that some standby, or the archive, still needs. */
  readonly needed?: bigint | undefined;
}

/** PostgreSQL as the protocol sees it: a server in a mode, which can be inspected, marked and promoted. */
export class Instance {
  readonly #parts: Parts;
  #run: Run | undefined;
  /** It has failed, and has not taken a connection since. */
  #down: boolean = false;
  #shortRuns: number = 0;
  #control: { changedAt: number; values: ReadonlyMap<string, string> } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get open(): boolean {
    return this.#run?.mode.open === true && !this.#run.stopping && !this.stalled;
  }

  get postmaster(): Postmaster | undefined {
    return this.#run?.postmaster;
  }

  /** Ends the sessions of a primary of an earlier term, without touching its disk. */
  depose(term: number): void {
    const run = this.#run;
    if (run?.mode.as === "primary" && run.mode.term < term) void run.postmaster.stop("immediate");
  }

  /** Whether it is a primary that admits clients. */
  get serving(): boolean {
    return this.open && this.#run?.mode.as === "primary";
  }

  /** Whether it has crashed or cannot write. Waiting for standbys is neither. */
  get stalled(): boolean {
    const run = this.#run;
    if (this.#down || (run && !run.postmaster.running && !run.stopping)) return true;
    return (run?.pulse?.missed ?? 0) > STALLED_AFTER[run?.stopping ? "stopping" : "serving"];
  }

  /** Whether it keeps exiting, or stays short of WAL that it needs to take connections though its leader is there. */
  isBroken(leaderAnswers: boolean): boolean {
    const postmaster = this.#run?.postmaster;
    if (postmaster && (postmaster.answered || !leaderAnswers)) postmaster.pleasForWal = 0;
    return this.#shortRuns >= BROKEN_AFTER.shortRuns || (postmaster?.pleasForWal ?? 0) >= BROKEN_AFTER.pleasForWal;
  }

  /** For data that is about to be replaced, or that is not to blame. */
  forgive(): void {
    this.#shortRuns = 0;
  }

  /** Starts the server, always closed, or sets the mode that the next inspection brings it into. */
  async run(mode: Mode, turn: Turn): Promise<void> {
    const { server, volume, clock } = this.#parts;
    const run = this.#run;
    if (run) {
      if (namesFor(run.mode) !== namesFor(mode)) run.mark = undefined;
      if (mode.as === "standby" && mode.upstream) Object.assign(run, { position: undefined, unsureSince: undefined });
      run.mode = mode;
      return;
    }
    const closed = { ...mode, open: false };
    try {
      await forgetTimelines(volume.dataDir);
      if (mode.as === "standby") await dropUnfinishedForks(volume.dataDir, await this.#segmentBytes());
      const postmaster = await server.start(await this.#wanted(closed, turn));
      this.#run = { postmaster, mode: closed, startedAt: clock.monotonic() };
    } catch (error) {
      this.#down = true;
      throw error;
    }
  }

  /**
   * Brings the server into its mode and up to date with the plan, and then looks at it.
   *
   * @param needed what the leader says of the WAL that its standbys need
   */
  async inspect(turn: Turn, needed: bigint | undefined): Promise<Inspection | undefined> {
    const { server } = this.#parts;
    const run = this.#run;
    if (!run) return undefined;
    const { mode } = run;
    if (!(await this.#session(run))) return { mode, answers: false };
    const session = await server.configure(await this.#wanted(mode, turn));
    this.#down = false;
    if (this.#parts.clock.monotonic() - run.startedAt >= SHORT_RUN_MS) this.#shortRuns = 0;
    // It is the checkpointer that turns waiting on, and a checkpoint shows that it has read the setting.
    if (namesFor(mode) && !run.waiting) await session.rows("checkpoint");
    run.waiting = namesFor(mode) !== "";
    run.collation ??= (await session.row<{ collation: string }>(COLLATION_QUERY)).collation;
    const { collation } = run;
    const under = [mode.as, turn.record.collation, turn.plan.acceptCollation].join();
    if (run.fitness?.under !== under)
      run.fitness = { under, problem: await collationProblem(collation, turn, run.postmaster) };
    const facts = await server.review(session);
    const seen = { mode, answers: true, collation, unfit: run.fitness.problem, facts };
    if (mode.as === "primary") {
      const primary = await this.#asPrimary(run, mode, session, turn);
      return { ...seen, ...primary, ...(await this.#archive(run, turn, facts, primary.needed)) };
    }

    if (await isReceiverHung(session)) {
      await this.stop("immediate");
      return undefined;
    }
    if (!mode.upstream)
      return (await this.#findPosition(run, session)) ? { ...seen, position: run.position } : undefined;
    const recovery = await recoveryOf(session);
    if (recovery.streaming && needed !== undefined && needed !== run.keptFrom) {
      await keepWalForPeers(session, needed);
      run.keptFrom = needed;
    }
    return { ...seen, ...recovery };
  }

  async mark(): Promise<void> {
    const run = this.#run;
    if (run) run.mark = await endOfWal(await run.postmaster.session());
  }

  async promote(term: number, { plan }: Turn): Promise<void> {
    const run = this.#run;
    if (!run) return;
    try {
      if (plan.backup && run.position) await reopenSegments(this.#parts.volume.dataDir, run.position);
      await promote(this.#parts, await run.postmaster.session(), term);
    } catch (error) {
      await this.stop("immediate");
      throw error;
    }
    run.mode = { as: "primary", term, quorum: undefined, open: false };
    run.promotedAt = this.#parts.clock.monotonic();
  }

  /** @param warn is awaited just before a primary stops serving by plan */
  async stop(how: "fast" | "immediate", warn?: () => Promise<void>): Promise<void> {
    const run = this.#run;
    // Clients are still served during this one, which leaves little for that of the shutdown.
    if (how === "fast" && run?.postmaster.answered && !run.stopping) {
      await run.postmaster.aside("checkpoint", { query_timeout: 10_000 }).catch(() => {});
      if (this.serving) await warn?.();
    }
    if (run) run.stopping = true;
    const { server, archivist, volume } = this.#parts;
    await archivist.during(() => server.stop(how), run !== undefined && volume.state.record?.successor !== undefined);
    if (run?.staleMap) await rm(run.staleMap, { force: true });
    this.#run = undefined;
  }

  async #session(run: Run): Promise<Session | undefined> {
    const { server, clock } = this.#parts;
    try {
      return await server.session();
    } catch (error) {
      if (!run.postmaster.running) {
        this.#run = undefined;
        this.#parts.archivist.end();
        this.#down = true;
        this.#shortRuns = clock.monotonic() - run.startedAt < SHORT_RUN_MS ? this.#shortRuns + 1 : 0;
      }
      throw error;
    }
  }

  async #asPrimary(
    run: Run,
    mode: Mode & { as: "primary" },
    session: Session,
    turn: Turn,
  ): Promise<Partial<Inspection>> {
    const { server, clock } = this.#parts;
    run.pulse ??= new Pulse(run.postmaster, clock);
    if (run.promotedAt !== undefined && clock.monotonic() - run.promotedAt >= TAKING_OFFICE_MS) {
      run.promotedAt = undefined;
      // Others can rewind only after a checkpoint, and PostgreSQL would spread its own over minutes.
      run.postmaster.aside("checkpoint").catch(() => {});
    }
    // A promoted server has its accounts already, as a rule.
    if (run.accounts !== turn.credentials && run.promotedAt === undefined) {
      await ensureAccounts(session, turn.credentials);
      await ensurePoolerAccount(session, turn.credentials);
      run.accounts = turn.credentials;
    }
    const { missingBlock } = run.postmaster;
    run.postmaster.missingBlock = undefined;
    if (missingBlock) run.staleMap ??= await staleMap(this.#parts.volume.dataDir, missingBlock);
    const flock = await tendStandbys(session, mode.term, turn);
    const now = clock.monotonic();
    if (run.attendedAt === undefined || !mode.quorum || isAttended(mode.quorum, flock.followers)) run.attendedAt = now;
    run.steward ??= new Steward(run.postmaster, clock);
    const catalog = mode.open ? run.steward.tend(turn.credentials) : undefined;
    if (mode.open && turn.record.unanalyzed && !run.statistics) {
      run.statistics = "gathering";
      void gatherStatistics(run.postmaster).then(
        () => Object.assign(run, { statistics: "gathered" }),
        () => clock.after(RETRY_MS, () => Object.assign(run, { statistics: undefined })),
      );
    }
    return {
      ...flock,
      catalog,
      analyzed: run.statistics === "gathered",
      mark: run.mark,
      unattendedMs: now - run.attendedAt,
      mustRestart: server.lowersFloor || run.staleMap !== undefined,
    };
  }

  async #archive(run: Run, turn: Turn, facts: Facts, forStandbys: bigint | undefined): Promise<Partial<Inspection>> {
    const { archivist } = this.#parts;
    const unarchived = await archivist.unarchived(turn);
    const needed =
      forStandbys !== undefined && unarchived !== undefined && unarchived < forStandbys ? unarchived : forStandbys;
    if (!run.mode.open || facts.pendingRestart.includes("archive_mode")) {
      archivist.end();
      return { needed };
    }
    return { needed, archive: await archivist.tend(run.postmaster, turn) };
  }

  /** Returns false if it had to stop the server, whose next start then leaves no doubt. */
  async #findPosition(run: Run, session: Session): Promise<boolean> {
    const { volume, clock } = this.#parts;
    const found = run.position ?? (await finalPosition(run.postmaster, session));
    if (found === "replaying") return true;
    if (found === "unsure") {
      run.unsureSince ??= clock.monotonic();
      if (clock.monotonic() - run.unsureSince < UNSURE_MS) return true;
      await this.stop("fast");
      return false;
    }
    // It has heard of a timeline that it never reached, and would follow no leader, and lead no history, without it.
    if ((await knownTimelines(volume.dataDir)).some((timeline) => timeline > found.term)) {
      await this.stop("fast");
      await forgetTimelines(volume.dataDir, found.term);
      return false;
    }
    if (!run.position && endsInHalfRecord(found, run.postmaster.wantedWal)) {
      await this.stop("fast");
      await cutHalfRecord(volume.dataDir, found, await this.#segmentBytes());
      return false;
    }
    run.position = found;
    return true;
  }

  async #wanted(mode: Mode, turn: Turn): Promise<Wanted> {
    const base = { plan: turn.plan, credentials: turn.credentials, open: mode.open };
    const archiving = await this.#parts.archivist.parameters(mode, turn);
    if (mode.as === "primary") {
      const own = { synchronous_standby_names: namesFor(mode), [TERM_PARAMETER]: `${mode.term}` };
      return { ...base, role: () => ({ ...own, ...archiving }) };
    }
    const control = await this.#controlData();
    const own = standbyParameters(this.#parts, turn, mode.upstream);
    return { ...base, role: (owners) => ({ ...standbyFloors(owners, control), ...own, ...archiving }) };
  }

  async #segmentBytes(): Promise<bigint> {
    return BigInt((await this.#controlData()).get("Bytes per WAL segment") ?? Number.NaN);
  }

  async #controlData(): Promise<ReadonlyMap<string, string>> {
    const { programs, volume } = this.#parts;
    const { mtimeMs } = await stat(join(volume.dataDir, "global", "pg_control"));
    if (this.#control?.changedAt !== mtimeMs) {
      this.#control = { changedAt: mtimeMs, values: await programs.controlData(volume.dataDir) };
    }
    return this.#control.values;
  }
}

function namesFor(mode: Mode): string {
  return mode.as === "primary" && mode.quorum ? standbyNames(mode.term, mode.quorum) : NOBODY;
}

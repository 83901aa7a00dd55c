import { backoffMs, type Live, type Logger, messageOf, sleep } from "trimtab";
import type { Lease } from "trimtab/kinds";
import { childNames } from "../api/names.ts";
import { PATHS } from "../api/paths.ts";
import type { Cockpit, Copilot } from "../autopilot/agent/copilot.ts";
import type { Restorer } from "../backup/restorer.ts";
import type { Standing } from "../insight/standing.ts";
import { upstreamIn } from "../protocol/following.ts";
import { isHandingOver } from "../protocol/leading.ts";
import { RECORD_MISSING } from "../protocol/rebuild.ts";
import { type ClusterRecord, isSameMember, isSameStage, leaderOf, recordIn } from "../protocol/record.ts";
import { lagsOf, type MemberState, type Preparation, type Problem, type Report } from "../protocol/report.ts";
import type { Action, Situation } from "../protocol/situation.ts";
import { isActive, newestRecord, nextStep, staleRecord } from "../protocol/step.ts";
import type { Bell } from "./bell.ts";
import type { ClusterView, Orders } from "./cluster-view.ts";
import { clone, initialize, rewind } from "./data-directory.ts";
import { type Inspection, Instance } from "./instance.ts";
import { keepsQuiet, PACE_MS, pauseAfter } from "./pace.ts";
import type { Parts, Turn } from "./role.ts";
import { lackOfRoom, withoutRoom } from "./room.ts";
import { RecentSource } from "./source.ts";
import { awaitsCheck, Upgrader } from "./upgrader.ts";
import { type Identity, Voice } from "./voice.ts";
import type { Contents } from "./volume.ts";

export interface MemberOptions {
  readonly identity: Identity;
  readonly parts: Parts;
  readonly view: ClusterView;
  /** Only the first member has one. */
  readonly restorer: Restorer | undefined;
  readonly bell: Bell;
  readonly log: Logger;
  readonly copilot: Copilot;
  readonly onReport: (report: Report) => void;
}

/** What a step was decided on. There is no turn until the member has promised a record of this database. */
interface Look {
  readonly situation: Omit<Situation, "server"> & { readonly server: Inspection | undefined };
  readonly lease: Live<typeof Lease>;
  readonly orders: Orders;
  readonly turn: Turn | undefined;
  /** Why the leader's server could not be asked. */
  readonly refusal: string | undefined;
  /** The autopilot has asked for a new copy of the data. */
  readonly condemned: boolean;
}

/** A new agent needs a moment to reach the others, and takes no silence amiss until then. */
const ARRIVAL_MS = 3000;
/** A watch may lag, but not for this long. */
const STALE_AFTER_MS = 30_000;
/** Well within the pod's grace period, which must also cover a shutdown. */
const HANDOVER_MS = 60_000;

/** The agent's loop: look, ask the protocol for the next step, and carry it out. */
export class Member {
  readonly #options: MemberOptions;
  readonly #instance: Instance;
  readonly #voice: Voice;
  readonly #upgrader: Upgrader = new Upgrader();
  readonly #sources: RecentSource = new RecentSource();
  #contents: Contents = { data: undefined, spares: [], restored: [] };
  #last: { state: MemberState; problem?: Problem | undefined } = { state: "Waiting" };
  #turn: Turn | undefined;
  #reportedTerm: number | undefined;
  #stageSince: number;
  #leaseCurrentAt: number;
  /** The last swap did not reach the API server. */
  #cutOff: boolean = false;
  #gone: boolean = false;
  /** The term in which a copy replaced broken data. Another would cure nothing. */
  #mendedIn: number | undefined;
  /** Set while its pod is being deleted. It lets the agent end. */
  #release: (() => void) | undefined;
  /** Set while the volume is full, which is then the cause of whatever else goes wrong. */
  #full: Problem | undefined;

  constructor(options: MemberOptions) {
    const { parts, bell } = options;
    this.#options = options;
    this.#instance = new Instance(parts);
    this.#stageSince = parts.clock.monotonic() + ARRIVAL_MS;
    this.#leaseCurrentAt = this.#stageSince;
    // A winner that cannot write the record can never become the primary.
    const isFailing = (): boolean =>
      this.#gone || this.#instance.stalled || (this.#cutOff && parts.volume.state.record?.election !== undefined);
    this.#voice = new Voice({ ...options, isFailing, isServing: () => this.#instance.serving, onNews: bell.ring });
  }

  get ready(): boolean {
    return this.#instance.open && this.#last.problem?.reason !== "NotStreaming" && !this.#options.parts.signal.aborted;
  }

  get standing(): Standing {
    const { record, plan } = this.#turn ?? {};
    return { ...this.#options.identity, record, plan, ready: this.ready, state: this.#last.state };
  }

  get cockpit(): Cockpit {
    const server = this.#instance.open ? this.#instance.postmaster : undefined;
    return { server, term: this.#reportedTerm, poolerFigures: this.#voice.poolerFigures };
  }

  /** Resolves once this member is not the primary, or cannot make way for another. */
  handOver(): Promise<void> {
    const { parts, bell } = this.#options;
    if (!this.#instance.serving) return Promise.resolve();
    return new Promise((resolve) => {
      this.#release = resolve;
      parts.clock.after(HANDOVER_MS, resolve);
      bell.ring();
    });
  }

  /** Runs until the signal aborts. A primary then gives its standbys all WAL, and tells them to elect another. */
  async run(): Promise<void> {
    const silence = new AbortController();
    const speaking = this.#voice.run(silence.signal);
    void this.#watchForSuccessor();
    // The loop may be inside a long statement, which the shutdown ends. It may also be just starting a server.
    let stopping: Promise<void> | undefined;
    this.#options.parts.signal.addEventListener("abort", () => {
      stopping = this.#stop("fast");
    });
    await this.#loop();
    await stopping;
    await this.#instance.stop("fast");
    this.#gone = true;
    silence.abort();
    await speaking;
  }

  /** The loop of a primary whose disk hangs can be stuck, while its clients go on reading old data. */
  async #watchForSuccessor(): Promise<void> {
    const { clock, signal } = this.#options.parts;
    while (!signal.aborted) {
      if (this.#instance.stalled) this.#instance.depose(this.#latestTerm());
      await sleep(clock, PACE_MS.resting, signal).catch(() => {});
    }
  }

  async #loop(): Promise<void> {
    const { parts, bell, log } = this.#options;
    for (let failures = 0; !parts.signal.aborted; ) {
      try {
        const pauseMs = await this.#step();
        if (pauseMs === PACE_MS.resting) failures = 0;
        if (pauseMs > 0) await bell.wait(pauseMs);
      } catch (error) {
        if (parts.signal.aborted) return;
        log.warn(messageOf(error));
        this.#release?.();
        this.#hold({ reason: "Failing", message: messageOf(error) });
        // The bell rings for every exit of the server, so it cannot pace one that fails at each start.
        const pauseMs = backoffMs({ firstMs: 250, capMs: 10_000 }, ++failures);
        await this.#withinTerm(this.#latestTerm(), ({ signal }) => sleep(parts.clock, pauseMs, signal)).catch(() => {});
      }
    }
  }

  /** Gives how long to pause before the next. */
  async #step(): Promise<number> {
    const { identity, parts, view, log } = this.#options;
    this.#full = await lackOfRoom(PATHS.volume, identity.name);
    if (this.#full) this.#instance.forgive();
    this.#contents = await parts.volume.inspect();
    const { lease } = view;
    if (!lease) {
      this.#release?.();
      const message = `Lease ${childNames(identity.cluster).record} does not exist`;
      this.#hold({ reason: RECORD_MISSING, message }, parts.volume.state.record);
      return PACE_MS.resting;
    }
    const look = await this.#look(lease);
    const { situation } = look;
    this.#options.restorer?.tend(look.orders);
    this.#turn = look.turn;
    this.#voice.speak(situation, situation.server?.needed);
    if (this.#release && situation.self.leaving && (this.#cutOff || !isHandingOver(situation))) {
      this.#release();
      return PACE_MS.resting;
    }
    const action = this.#full ? withoutRoom(nextStep(situation), situation.self) : nextStep(situation);
    if (parts.signal.aborted) return 0;
    if (action.do !== "rest" && action.do !== "swap") log.info(`next step: ${action.do}`, detailOf(action));
    await this.#carryOut(action, look);
    if (action.do === "swap") return this.#cutOff ? PACE_MS.resting : PACE_MS.starting;
    if (action.do !== "rest") return 0;
    return pauseAfter(action.state, situation);
  }

  async #look(lease: Live<typeof Lease>): Promise<Look> {
    const { identity, parts, view } = this.#options;
    const { incarnation, record: promised, lineage } = parts.volume.state;
    const record = recordIn(lease.metadata.annotations);
    const orders = view.orders();
    const who = { ...identity, incarnation };
    const turn = promised && isActive(promised) ? { ...orders, self: who, record: promised } : undefined;
    const leader = this.#voice.heard.find((beat) => promised && isSameMember(beat, leaderOf(promised)));
    const needed = leader?.record?.term === promised?.term && !leader?.failing ? leader?.needed : undefined;
    const server = turn && (await this.#instance.inspect(turn, needed));

    // Only a leader that says it is there is asked, as waiting for a dead one would hold up the election.
    const condemned = this.#options.copilot.wantsCopy(promised);
    const asks = turn && needed !== undefined && (condemned || !server?.streaming) && !turn.record.successor;
    const upstream = asks ? upstreamIn(turn.record) : undefined;
    const answer = turn && upstream && (await this.#sources.ask(parts, turn, upstream).catch(messageOf));
    const [source, refusal] = typeof answer === "string" ? [undefined, answer] : [answer, undefined];
    const broken = condemned || (this.#instance.isBroken(source !== undefined) && this.#mendedIn !== promised?.term);

    const now = parts.clock.monotonic();
    if (newestRecord(record, promised, []) === record) this.#leaseCurrentAt = now;
    const upgradeFailure = this.#upgrader.failureIn(promised?.term);
    const leaving = this.#release !== undefined;
    const self = { ...who, ...this.#contents, lineage, promised, broken, leaving, upgradeFailure };
    const seen = { peers: this.#voice.heard, server, source, waitedMs: now - this.#stageSince };
    return {
      situation: { self, lease: record, policy: orders.plan, ...seen },
      lease,
      orders,
      turn,
      refusal,
      condemned,
    };
  }

  async #carryOut(action: Action, look: Look): Promise<void> {
    const { parts, view, log } = this.#options;
    const { volume, clock } = parts;
    if (action.do !== "swap") this.#cutOff = false;
    switch (action.do) {
      case "rest":
        return this.#rest(action, look);
      case "swap":
        // With the API server away, the server goes on under the record as it stands.
        this.#cutOff = await view.swap(look.lease, action.next).then(
          () => false,
          (error: unknown) => {
            log.warn(`cannot change the record: ${messageOf(error)}`);
            return true;
          },
        );
        return;
      case "promise":
        if (!isSameStage(action.record, volume.state.record)) {
          this.#stageSince = Math.max(this.#stageSince, clock.monotonic());
        }
        return volume.remember({ record: action.record });
      case "note":
        return volume.remember({ lineage: action.lineage });
      case "initialize":
        this.#report({ state: "Initializing" });
        return initialize(parts);
      case "demote":
        return volume.demote();
      case "discard":
        return volume.discard(action.major, this.#contents.restored.length > 0);
      case "unlink":
        return volume.unlink();
      case "adopt":
        return volume.adopt();
      case "upgrade":
        return this.#upgrade(action, turnOf(look));
      case "run":
        return this.#instance.run(action.mode, turnOf(look));
      case "stop":
        return this.#stop(action.how);
      case "mark":
        return this.#instance.mark();
      case "promote":
        return this.#instance.promote(action.term, turnOf(look));
      case "clone":
      case "rewind":
        return this.#repair(action, look);
    }
  }

  #stop(how: "fast" | "immediate"): Promise<void> {
    return this.#instance.stop(how, () => this.#voice.holdPoolers());
  }

  async #repair({ do: how, upstream }: Action & { do: "clone" | "rewind" }, look: Look): Promise<void> {
    this.#report({ state: how === "clone" ? "Cloning" : "Rewinding" });
    await this.#instance.stop(look.situation.server?.answers ? "fast" : "immediate");
    this.#instance.forgive();
    const { copilot } = this.#options;
    const turn = turnOf(look);
    if (how === "clone" && look.condemned) {
      return this.#withinTerm(upstream.term, (parts) =>
        copilot.copy(parts.signal, (signal) => clone({ ...parts, signal }, turn, upstream, true)),
      );
    }
    const repair = how === "clone" ? clone : rewind;
    await this.#withinTerm(upstream.term, (parts) => repair(parts, turn, upstream));
    if (look.situation.self.broken) this.#mendedIn = upstream.term;
  }

  async #upgrade(target: Action & { do: "upgrade" }, turn: Turn): Promise<void> {
    this.#report({ state: "Upgrading" });
    await this.#stop("fast");
    await this.#withinTerm(turn.record.term, (parts) => this.#upgrader.convert(parts, turn, target));
  }

  async #prepare({ turn, orders }: Look): Promise<Preparation | undefined> {
    const run = this.#instance.postmaster;
    if (!turn || !run || !awaitsCheck(turn, this.#options.identity.majors)) return undefined;
    // One that is cut short gives no verdict, and must not keep a leaving primary from handing over.
    const check = (parts: Parts): Promise<Preparation> => this.#upgrader.check(parts, turn, orders, run);
    return this.#release ? undefined : this.#withinTerm(turn.record.term, check).catch(() => undefined);
  }

  /** Long work is given up when its term ends, since the election may need this member, or when its pod is deleted. */
  async #withinTerm<T>(term: number, work: (parts: Parts) => Promise<T>): Promise<T> {
    const { parts } = this.#options;
    const { clock, signal } = parts;
    const overtaken = new AbortController();
    const watch = (): void => {
      if (this.#latestTerm() > term || this.#release) overtaken.abort();
      else cancel = clock.after(PACE_MS.starting, watch);
    };
    let cancel = clock.after(PACE_MS.starting, watch);
    return work({ ...parts, signal: AbortSignal.any([signal, overtaken.signal]) }).finally(() => cancel());
  }

  #latestTerm(): number {
    try {
      const lease = recordIn(this.#options.view.lease?.metadata.annotations);
      return newestRecord(lease, undefined, this.#voice.heard).term;
    } catch {
      return 0;
    }
  }

  async #rest({ state, problem }: Action & { do: "rest" }, look: Look): Promise<void> {
    const { situation, orders, refusal } = look;
    const { identity, parts } = this.#options;
    if (keepsQuiet(situation, this.#reportedTerm)) {
      this.#last = { state, problem };
      return;
    }
    const { facts, followers, mustRestart, catalog, archive } = situation.server ?? {};
    const stale = parts.clock.monotonic() - this.#leaseCurrentAt > STALE_AFTER_MS;
    const explained = problem && refusal ? { ...problem, message: `${problem.message}: ${refusal}` } : problem;
    this.#report({
      state,
      problem: stale ? staleRecord(identity.cluster) : explained,
      prepared: state === "Serving" || state === "Streaming" ? await this.#prepare(look) : undefined,
      followers: followers && lagsOf(followers, situation.peers),
      revision: facts && !mustRestart ? orders.revision : undefined,
      rejected: parts.server.rejected(orders.plan),
      catalog,
      archive,
      ...facts,
    });
  }

  /** A server that runs goes on as it is. */
  #hold(problem: Problem, lastRecord?: ClusterRecord): void {
    this.#report({ state: this.#instance.open ? this.#last.state : "Waiting", problem, lastRecord });
  }

  #report(report: Omit<Report, "format">): void {
    const { parts, restorer, onReport } = this.#options;
    const { incarnation } = parts.volume;
    const term = incarnation === undefined ? undefined : parts.volume.state.record?.term;
    this.#last = report;
    this.#reportedTerm = term;
    const { data, spares } = this.#contents;
    const spare = spares.find(({ linked, system }) => !linked && system.major < parts.volume.major)?.system.id;
    const restore = restorer?.state;
    onReport({ format: 1, data, spare, incarnation, term, restore, ...report, problem: this.#full ?? report.problem });
  }
}

function turnOf({ turn }: Look): Turn {
  if (!turn) throw new Error("The protocol asked for a server before it had promised a record");
  return turn;
}

function detailOf(action: Action): Record<string, unknown> {
  if (action.do === "promise") {
    const { term, election } = action.record;
    return { term, leader: leaderOf(action.record)?.name, electing: election !== undefined };
  }
  return action.do === "clone" || action.do === "rewind"
    ? { from: action.upstream.name }
    : { ...action, do: undefined };
}

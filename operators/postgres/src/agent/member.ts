import { backoffMs, type Logger, messageOf, sleep } from "trimtab";
import { childNames } from "../api/names.ts";
import { dutyOf, type Self } from "../protocol/duty.ts";
import { RECORD_MISSING } from "../protocol/rebuild.ts";
import { type ClusterRecord, recordIn } from "../protocol/record.ts";
import type { Data, Problem, Report } from "../protocol/report.ts";
import type { Bell } from "./bell.ts";
import type { ClusterView, Orders } from "./cluster-view.ts";
import { initialize, Primary } from "./primary.ts";
import type { Outcome, Parts } from "./role.ts";
import { Standby } from "./standby.ts";

export type Identity = Pick<Self, "cluster" | "name" | "address" | "major">;

export interface MemberOptions {
  readonly identity: Identity;
  readonly parts: Parts;
  readonly view: ClusterView;
  readonly bell: Bell;
  readonly log: Logger;
  readonly onReport: (report: Report) => void;
}

const STARTING_MS = 100;
const RESTING_MS = 1000;

/** The agent's loop: look at the volume and the record, do what they call for, and report. */
export class Member {
  readonly #options: MemberOptions;
  readonly #primary: Primary;
  readonly #standby: Standby;
  #data: Data | undefined;
  #last: Outcome = { state: "Waiting" };

  constructor(options: MemberOptions) {
    this.#options = options;
    this.#primary = new Primary(options.parts);
    this.#standby = new Standby(options.parts, () => this.#report({ state: "Cloning" }));
  }

  get ready(): boolean {
    const { server, signal } = this.#options.parts;
    return this.#last.ready === true && server.run !== undefined && !signal.aborted;
  }

  /** Runs until the signal aborts. */
  async run(): Promise<void> {
    const { parts, bell, log } = this.#options;
    for (let failures = 0; !parts.signal.aborted; ) {
      try {
        await this.#turn();
        if (this.#last.state !== "Starting") failures = 0;
        await bell.wait(this.#last.state === "Starting" ? STARTING_MS : RESTING_MS);
      } catch (error) {
        if (parts.signal.aborted) return;
        log.warn(messageOf(error));
        this.#hold({ reason: "Failing", message: messageOf(error) });
        // The bell rings for every exit of the server, so it cannot pace one that fails at each start.
        await sleep(parts.clock, backoffMs({ firstMs: 250, capMs: 10_000 }, ++failures), parts.signal).catch(() => {});
      }
    }
  }

  async #turn(): Promise<void> {
    const { identity, parts, view, log } = this.#options;
    const { volume, server } = parts;
    this.#data = await volume.inspect();
    const { lease } = view;
    if (!lease) {
      const message = `Lease ${childNames(identity.cluster).record} does not exist`;
      return this.#hold({ reason: RECORD_MISSING, message }, volume.state.record);
    }

    const { incarnation, record: lastRecord } = volume.state;
    const self = { ...identity, incarnation, data: this.#data, term: lastRecord?.term ?? 0 };
    const duty = dutyOf(recordIn(lease.metadata.annotations), self);
    if (duty.do === "swap") return view.swap(lease, duty.next);
    if (duty.do === "wait") {
      await server.stop();
      return this.#report({ state: "Waiting", problem: duty.problem });
    }
    if (duty.do === "initialize") {
      this.#report({ state: "Initializing" });
      await initialize(parts);
      return this.#report({ state: "Starting" });
    }

    const orders = view.orders();
    const turn = { self, record: duty.record, plan: orders.plan, credentials: orders.credentials };
    await volume.remember({ record: duty.record });
    const outcome = await (duty.do === "lead" ? this.#primary.step(turn) : this.#standby[duty.do](turn));
    this.#report(outcome, orders);
    // With the API server away, the server goes on under the record as it stands.
    if (outcome.swap) {
      await view.swap(lease, outcome.swap).catch((error) => log.warn(`cannot change the record: ${messageOf(error)}`));
    }
  }

  /** A server that runs goes on as it is. */
  #hold(problem: Problem, lastRecord?: ClusterRecord): void {
    const { state, ready = false } = this.#last;
    const running = this.#options.parts.server.run !== undefined;
    this.#report(running ? { state, ready, problem } : { state: "Waiting", problem }, undefined, lastRecord);
  }

  #report(outcome: Outcome, orders?: Orders, lastRecord?: ClusterRecord): void {
    const { parts, onReport } = this.#options;
    const { state, problem, facts } = outcome;
    this.#last = outcome;
    onReport({
      format: 1,
      state,
      problem,
      data: this.#data,
      incarnation: parts.volume.incarnation,
      lastRecord,
      revision: facts && orders?.revision,
      rejected: orders && parts.server.rejected(orders.plan),
      ...facts,
    });
  }
}

import type { Logger } from "trimtab";
import type { Bell } from "../agent/bell.ts";
import type { Hearing } from "../agent/hearing.ts";
import { type PoolerFiles, poolerFiles } from "../config/pgbouncer.ts";
import { courseFor, hearsLeader, type Target } from "../protocol/pooling.ts";
import { PgBouncer, type PgBouncerOptions } from "./pgbouncer.ts";
import type { PoolerOrders } from "./pooler-view.ts";

const PACE_MS = { draining: 10, resting: 1000 } as const;

const DEAF_AFTER_MS = 15_000;

export interface PilotOptions extends PgBouncerOptions {
  readonly hearing: Hearing;
  /** Nothing, until the controller has written them. */
  readonly orders: () => PoolerOrders | undefined;
  readonly bell: Bell;
  readonly log: Logger;
}

/** Keeps PgBouncer pointed at the primary that serves, and paused while there is none. */
export class Pilot {
  readonly #options: PilotOptions;
  #pgbouncer: PgBouncer | undefined;
  /** The primary on which transactions may be running. */
  #last: Target | undefined;
  #heardAt: number = 0;

  constructor(options: PilotOptions) {
    this.#options = options;
  }

  /** Clients are meant to wait in a paused pooler, but not in one that has long been cut off from the leader. */
  get ready(): boolean {
    return this.#pgbouncer !== undefined && this.#options.clock.monotonic() - this.#heardAt < DEAF_AFTER_MS;
  }

  /** Runs until the signal aborts and the last transaction has ended. Throws if PgBouncer fails. */
  async run(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted) await this.#options.bell.wait(await this.#step());
    } catch (error) {
      await this.#pgbouncer?.stop("now");
      throw error;
    }
    await this.#pgbouncer?.stop("gently");
  }

  /** Gives how long to pause before the next. */
  async #step(): Promise<number> {
    const { hearing, clock, log } = this.#options;
    if (hearsLeader(hearing.beats)) this.#heardAt = clock.monotonic();
    const { target, abandon, holds } = courseFor(hearing.beats, this.#last);
    const pgbouncer = this.#pgbouncer;
    await pgbouncer?.check();
    if (pgbouncer && !pgbouncer.paused && (!target || abandon)) {
      if (holds.size > 0 && !abandon && !(await pgbouncer.drain())) return PACE_MS.draining;
      await pgbouncer.pause();
      log.info(
        holds.size > 0 ? "holding clients: the primary is about to stop" : "holding clients: the primary is away",
      );
    }
    if (pgbouncer && abandon) {
      const clients = await pgbouncer.abandonServers();
      if (clients > 0) log.warn("disconnected the clients that were using the former primary", { clients });
      this.#last = undefined;
      // That took a moment, in which the members may have moved on.
      return 0;
    }
    if (target) await this.#serve(target);
    if (target || holds.size === 0) return PACE_MS.resting;
    if (!(await pgbouncer?.busy())) for (const [member, word] of holds) hearing.answer(member, word);
    return PACE_MS.draining;
  }

  async #serve(target: Target): Promise<void> {
    const { site, orders, hearing, log } = this.#options;
    const given = orders();
    if (!given) return;
    const files: PoolerFiles = poolerFiles(site, given.plan, given.credentials, target.address);
    const isNews = this.#pgbouncer?.paused !== false;
    this.#pgbouncer ??= await PgBouncer.start(this.#options, files);
    await this.#pgbouncer.load(files);
    await this.#pgbouncer.resume();
    this.#last = target;
    if (isNews) log.info("serving clients", { primary: target.address, term: target.term });
    // Clients that a pause has held up say nothing about the size of the pools.
    else if (given.plan.measured) hearing.tell(target.address, JSON.stringify(await this.#pgbouncer.use()));
  }
}

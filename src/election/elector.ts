import { setMaxListeners } from "node:events";
import { Mirror } from "../cache/mirror.ts";
import type { Client } from "../client/client.ts";
import { hasReason } from "../client/errors.ts";
import { Lease } from "../kinds/index.ts";
import type { Check, Outage } from "../runtime/check.ts";
import { type Clock, sleep } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import { sameJson } from "../runtime/json.ts";
import type { Logger } from "../runtime/log.ts";
import type { Term } from "../runtime/term.ts";
import type { Live } from "../schema/kind.ts";
import { keyOf } from "../schema/object.ts";
import { freeAt, heldBy, type LeaseRecord, released } from "./lease-record.ts";

export interface ElectorOptions {
  readonly namespace: string;
  readonly name: string;
  /** Unique to this process. */
  readonly identity: string;
  /** How long others wait for a silent leader. It stops writing after two thirds of that. */
  readonly leaseSeconds: number;
  readonly log: Logger;
  readonly clock: Clock;
  /** Called at the start of each term. */
  readonly onLead: (term: Term) => void;
}

class LeaseLostError extends Error {
  override readonly name: string = "LeaseLostError";
}

/** Competes for a Lease, by client-go's rules. After losing it, it stands by and competes again. */
export class Elector {
  /** How often a renewal needed a fresh read first. */
  slowRenewals = 0;
  /** Whether it has been refused the Lease from the start, as a release with too little RBAC is. */
  barred = false;
  #hasWorked = false;
  readonly #client: Client;
  readonly #options: ElectorOptions;
  readonly #stop: AbortController = new AbortController();
  readonly #watch: Mirror;
  readonly #renewMs: number;
  readonly #retryMs: number;
  #seen: { readonly lease: Live<typeof Lease> | undefined; readonly changedAt: number } | undefined;
  #term: { readonly end: AbortController; deadline: number; cancelTimer: () => void } | undefined;
  #outage: Outage | undefined;
  #nap: AbortController = new AbortController();
  #running: Promise<unknown> = Promise.resolve();

  constructor(client: Client, options: ElectorOptions) {
    const { namespace, name, leaseSeconds, log, clock } = options;
    this.#options = options;
    this.#renewMs = (leaseSeconds * 2000) / 3;
    this.#retryMs = this.#renewMs / 5;
    this.#client = client.with({ timeoutMs: this.#renewMs / 2 });
    // client-go polls. With a watch, a standby hears of a release at once.
    this.#watch = new Mirror(client, Lease, { namespace, fieldSelector: `metadata.name=${name}`, log, clock });
    this.#watch.subscribe({
      changed: ({ current }) => {
        const holder = (current as Live<typeof Lease> | undefined)?.spec?.holderIdentity;
        if (holder !== options.identity) this.#nap.abort();
      },
    });
  }

  get leading(): boolean {
    return this.#term !== undefined && this.#options.clock.monotonic() < this.#term.deadline;
  }

  get check(): Check {
    const holder = this.#seen?.lease?.spec?.holderIdentity;
    const state = this.leading ? "leading" : holder ? `standing by for ${holder}` : "standing by";
    const outage = this.#outage ?? this.#watch.outage;
    return { name: `lease ${keyOf(this.#options)}`, state, ready: this.#seen !== undefined && !outage, outage };
  }

  /** Resolves after the first try, whatever came of it. */
  async start(): Promise<void> {
    const first = this.#step();
    this.#running = Promise.all([this.#watch.run(this.#stop.signal), this.#loop(first)]);
    await first;
  }

  /** Ends the term and frees the lease for a standby. All work that the lease guards must have stopped. */
  async stop(): Promise<void> {
    this.#stop.abort();
    this.#nap.abort();
    await this.#running;
    this.#endTerm("the operator has stopped");
    const { identity, clock, log } = this.#options;
    if (this.#seen?.lease?.spec?.holderIdentity !== identity) return;
    try {
      const lease = await this.#client.find(Lease, this.#options);
      if (lease?.spec?.holderIdentity !== identity) return;
      await this.#client.update(Lease, { ...lease, spec: released(lease.spec, clock.now()) });
      log.info("released the lease");
    } catch (error) {
      log.warn("cannot release the lease, so it will have to expire", { cause: messageOf(error) });
    }
  }

  async #loop(first: Promise<number>): Promise<void> {
    for (let pauseMs = await first; ; pauseMs = await this.#step()) {
      await sleep(this.#options.clock, pauseMs, this.#nap.signal).catch(() => {});
      if (this.#stop.signal.aborted) return;
    }
  }

  /** One try at taking or renewing the lease. Says how long to wait before the next. */
  async #step(): Promise<number> {
    const { clock, log } = this.#options;
    if (!this.#stop.signal.aborted) this.#nap = new AbortController();
    try {
      const pauseMs = await this.#contend();
      if (this.#outage) log.info("the lease can be reached again");
      this.#outage = undefined;
      [this.#hasWorked, this.barred] = [true, false];
      return pauseMs;
    } catch (error) {
      if (hasReason(error, "Conflict", "AlreadyExists")) return this.#retryMs / 10;
      this.barred = !this.#hasWorked && hasReason(error, "Forbidden");
      const cure = hasReason(error, "Forbidden")
        ? 'run "trimtab generate" and apply the RBAC that it writes'
        : undefined;
      // Said once for each cause, as it may fail every two seconds for days.
      if (!this.#outage || messageOf(this.#outage.error) !== messageOf(error)) {
        log.error("cannot use the lease, so this replica cannot lead", { cause: messageOf(error), cure });
      }
      this.#outage = { since: this.#outage?.since ?? clock.monotonic(), error };
      return this.#retryMs;
    }
  }

  async #contend(): Promise<number> {
    const { identity, clock } = this.#options;
    if (this.leading && !this.#outage) {
      try {
        return await this.#hold();
      } catch (error) {
        if (!hasReason(error, "Conflict", "NotFound")) throw error;
        this.slowRenewals++;
      }
    }
    const lease = await this.#client.find(Lease, this.#options);
    const held = this.#seen?.lease?.spec;
    // A deleted Lease tells its holder nothing, so the holder is given the time that its last renewal promised.
    const record: LeaseRecord | undefined = lease ? lease.spec : held;
    const unchanged = this.#seen && (!lease || sameJson(held, lease.spec));
    const changedAt = unchanged && this.#seen ? this.#seen.changedAt : clock.monotonic();
    if (lease || !this.#seen) this.#seen = { lease, changedAt };
    if (lease && record?.holderIdentity !== identity) this.#endTerm("someone else has taken the lease");
    const waitMs = freeAt(identity, record, changedAt) - clock.monotonic();
    if (waitMs > 0) return Math.min(waitMs, this.#retryMs * (1 + Math.random() / 5));
    this.#seen = { lease, changedAt };
    return this.#hold();
  }

  /** Writes our name on the version last seen. */
  async #hold(): Promise<number> {
    const { namespace, name, identity, leaseSeconds, clock, log, onLead } = this.#options;
    const old = this.#seen?.lease;
    // Others count from when they see this write, which cannot be before it is sent.
    const sentAt = clock.monotonic();
    const spec = heldBy(identity, old?.spec, leaseSeconds, clock.now());
    const lease = await (old
      ? this.#client.update(Lease, { ...old, spec })
      : this.#client.create(Lease, { metadata: { namespace, name }, spec }));
    this.#seen = { lease, changedAt: sentAt };
    // A term that ran out is over for good, even if nobody took the lease: its passes were told to stop.
    if (!this.leading) this.#endTerm("it was not renewed in time");
    const deadline = sentAt + this.#renewMs;
    if (this.#stop.signal.aborted || clock.monotonic() >= deadline) return 0;

    const running = this.#term;
    running?.cancelTimer();
    const cancelTimer = clock.after(deadline - clock.monotonic(), () => this.#endTerm("it was not renewed in time"));
    const end = running?.end ?? new AbortController();
    this.#term = { end, deadline, cancelTimer };
    if (!running) {
      setMaxListeners(0, end.signal);
      log.info("leading", { lease: keyOf(this.#options), identity });
      const assertValid = (): void => {
        if (!end.signal.aborted && !this.leading) this.#endTerm("it was not renewed in time");
        end.signal.throwIfAborted();
      };
      onLead({ signal: end.signal, assertValid });
    }
    return this.#retryMs;
  }

  #endTerm(why: string): void {
    const term = this.#term;
    if (!term) return;
    this.#term = undefined;
    term.cancelTimer();
    if (!this.#stop.signal.aborted) this.#options.log.warn("lost the lease", { why });
    term.end.abort(new LeaseLostError(`This replica no longer holds the lease: ${why}`));
  }
}

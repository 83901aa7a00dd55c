import { randomUUID } from "node:crypto";
import { type Logger, messageOf, sleep } from "trimtab";
import { hostOf, memberNames, PEER_PORT } from "../api/names.ts";
import type { Beat } from "../protocol/beat.ts";
import { beatOf } from "../protocol/election.ts";
import { isSameMember, leaderOf, namedMembers } from "../protocol/record.ts";
import type { Self, Situation } from "../protocol/situation.ts";
import type { ClusterView } from "./cluster-view.ts";
import { TICK_MS } from "./hearing.ts";
import { Peers } from "./peers.ts";
import type { Parts } from "./role.ts";

/** Every client of the poolers waits while the slowest transaction ends, so that one gets no longer than this. */
const DRAIN_MS = 5000;
const DRAIN_POLL_MS = 5;
/** A primary that still serves this long after a hold is not going to stop. */
const HOLD_LAPSES_MS = 30_000;

export type Identity = Pick<Self, "cluster" | "name" | "address" | "majors">;

export interface VoiceOptions {
  readonly identity: Identity;
  readonly parts: Pick<Parts, "namespace" | "clock">;
  readonly view: ClusterView;
  readonly log: Logger;
  readonly isFailing: () => boolean;
  /** Whether this member is a primary that admits clients. */
  readonly isServing: () => boolean;
  readonly onNews: () => void;
}

/** Keeps a member heard, and reachable, beside the agent's loop, which may be busy for minutes. */
export class Voice {
  readonly #options: VoiceOptions;
  readonly #peers: Peers;
  readonly #errands: Set<string> = new Set();
  #last: { situation: Situation; needed: bigint | undefined } | undefined;
  #routedTerm: number = 0;
  #hold: { readonly word: string; readonly since: number } | undefined;

  constructor(options: VoiceOptions) {
    const { identity, onNews, log } = options;
    const onError = (error: Error): void => log.warn(`cannot listen for the other members: ${messageOf(error)}`);
    this.#options = options;
    this.#peers = new Peers({ address: identity.address, port: PEER_PORT, onNews, onError });
  }

  get heard(): Beat[] {
    return this.#peers.beats;
  }

  get poolerFigures(): string[] {
    return this.#peers.poolerFigures;
  }

  /** Tells the others what follows from this situation, until there is another. */
  speak(situation: Situation, needed: bigint | undefined): void {
    this.#last = { situation, needed };
    this.#say();
  }

  /** Has the poolers hold their clients' next transactions until a primary serves again. It waits for a bounded time. */
  async holdPoolers(): Promise<void> {
    const { parts, log } = this.#options;
    this.#hold ??= { word: randomUUID(), since: parts.clock.monotonic() };
    const { word, since } = this.#hold;
    const awaited = (): number => (this.#hold?.word === word ? this.#peers.poolersYetToSay(word) : 0);
    this.#say();
    while (awaited() > 0 && parts.clock.monotonic() - since < DRAIN_MS) await sleep(parts.clock, DRAIN_POLL_MS);
    if (awaited() > 0) log.warn("poolers still run transactions, or do not answer", { poolers: awaited() });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { parts, log } = this.#options;
    while (!signal.aborted) {
      try {
        this.#tick();
      } catch (error) {
        log.warn(`cannot send heartbeats: ${messageOf(error)}`);
      }
      await sleep(parts.clock, TICK_MS, signal).catch(() => {});
    }
    this.#say();
    this.#peers.close();
    await sleep(parts.clock, 50);
  }

  #tick(): void {
    const { identity, parts, view } = this.#options;
    const { cluster, name, address } = identity;
    this.#errand("announce its address", () => view.announce(name, address));
    if (!this.#last) return;
    const { plan, credentials } = view.orders();
    const { lease, self } = this.#last.situation;
    const names = new Set([...memberNames(cluster, plan.replicas), ...namedMembers(self.promised ?? lease)]);
    const members = [...names].flatMap((other) => {
      const at = other === name ? undefined : view.addressOf(other);
      return at ? [{ name: other, address: at, host: hostOf(cluster, parts.namespace, other) }] : [];
    });
    this.#say();
    this.#peers.tick(members, credentials);
  }

  #say(): void {
    if (!this.#last) return;
    const { situation, needed } = this.#last;
    const { view, parts, isFailing, isServing } = this.#options;
    // The server is told to open a moment before it has loaded the pg_hba.conf that admits clients. A look comes after.
    const serving = isServing() && situation.server?.mode.as === "primary" && situation.server.mode.open;
    if (this.#hold && (!serving || parts.clock.monotonic() - this.#hold.since > HOLD_LAPSES_MS)) this.#hold = undefined;
    const beat = beatOf({ ...situation, peers: this.heard }, isFailing());
    this.#peers.say({ ...beat, needed, serving, hold: this.#hold?.word });

    const record = situation.self.promised;
    if (!record || record.term === this.#routedTerm) return;
    if (!isSameMember(situation.self, leaderOf(record)) || situation.lease.term > record.term) return;
    this.#errand("move the read-write Service", async () => {
      await view.route(record);
      this.#routedTerm = record.term;
    });
  }

  /** Nothing waits for the API server. An errand that fails is taken up again after a pause. */
  #errand(what: string, run: () => Promise<void>): void {
    const { parts, log } = this.#options;
    if (this.#errands.has(what)) return;
    this.#errands.add(what);
    void run()
      .catch((error: unknown) => {
        log.warn(`cannot ${what}: ${messageOf(error)}`);
        return sleep(parts.clock, 1000);
      })
      .finally(() => this.#errands.delete(what));
  }
}

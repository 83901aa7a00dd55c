import { Cache } from "../cache/cache.ts";
import type { Subscriber } from "../cache/mirror.ts";
import type { Client } from "../client/client.ts";
import { connect } from "../client/connect.ts";
import { abortable } from "../runtime/abortable.ts";
import { messageOf } from "../runtime/errors.ts";
import { Semaphore } from "../runtime/semaphore.ts";
import type { Declaration } from "./declaration.ts";
import type { Place } from "./pass.ts";
import type { Station } from "./station.ts";
import { traceRequests } from "./tracing.ts";
import { declarationsOf, type Role, Watches } from "./watches.ts";

export interface RemoteHooks {
  subscriberFor(place: string, role: Role, declaration: Declaration): Subscriber;
  /** The cluster that this object uses was lost or is back. */
  wake(key: string): void;
}

const TIMEOUT_MS: number = 15_000;
const CONNECT_MS: number = 5_000;
/** A watch that is back within this time was no outage. */
const BLIP_MS: number = 2_000;

/** The connection to another cluster, with its watches. */
export class Remote implements Place {
  readonly id: string;
  readonly via: string;
  readonly kubeconfig: string;
  readonly client: Client;
  readonly cache: Cache;
  readonly watches: Watches;
  /** Passes that use this cluster count against this, and not against the controller's own concurrency. */
  readonly places: Semaphore;
  readonly #station: Station;
  #wasDown = false;

  constructor(
    station: Station,
    id: string,
    kubeconfig: string,
    client: Client,
    hooks: RemoteHooks,
    onFlip: () => void,
  ) {
    const { controller, operator, ownership, clock } = station;
    const log = station.log.child({ cluster: id.trim() });
    this.#station = station;
    this.id = id;
    this.via = id.slice(0, id.indexOf(" "));
    this.kubeconfig = kubeconfig;
    this.client = client.with({ beforeWrite: station.term.assertValid, onRequest: station.countRequests(client) });
    this.cache = new Cache(this.client.with({ onRequest: traceRequests() }), { manager: operator.name, log, clock });
    this.places = new Semaphore(controller.concurrency);
    const reported = (): void => {
      const isDown = this.problem() !== undefined;
      if (isDown !== this.#wasDown) onFlip();
      this.#wasDown = isDown;
    };
    this.watches = new Watches(
      declarationsOf(controller.remote),
      this.cache,
      ownership.managedBy,
      (role, declaration) => ({
        ...hooks.subscriberFor(id, role, declaration),
        reported,
      }),
    );
  }

  /** Gives a new connection a moment to fill its caches, and then says why it cannot be used, if so. */
  async reach(signal: AbortSignal): Promise<string | undefined> {
    const unfilled = this.cache.mirrors.filter(({ filled }) => !filled);
    if (unfilled.length > 0 && !this.#wasDown) {
      let cancel = (): void => {};
      const late = new Promise<void>((resolve) => {
        cancel = this.#station.clock.after(CONNECT_MS, resolve);
      });
      const filled = Promise.all(unfilled.map(({ whenFilled }) => whenFilled));
      await abortable(Promise.race([filled, late]), signal).finally(cancel);
    }
    const isFilling = this.cache.mirrors.some(({ filled }) => !filled);
    const problem = this.problem() ?? (isFilling ? "it has not answered yet" : undefined);
    if (problem) this.#wasDown = true;
    return problem;
  }

  problem(): string | undefined {
    const now = this.#station.clock.monotonic();
    const { mirrors } = this.cache;
    const down = mirrors.find(({ filled, outage }) => outage && (!filled || now - outage.since >= BLIP_MS));
    if (down) return messageOf(down.outage?.error);
    return this.#wasDown && mirrors.some(({ filled }) => !filled) ? "it has not answered yet" : undefined;
  }

  async close(): Promise<void> {
    this.watches.close();
    await this.cache.drained();
    await this.client.close();
  }
}

/** The other clusters that one controller's objects use. Each stays connected while the last pass of any object used it. */
export class Remotes {
  readonly #hooks: RemoteHooks;
  readonly #open: Map<string, { remote?: Remote | undefined; readonly users: Set<string> }> = new Map();
  readonly #closing: Set<Promise<void>> = new Set();

  constructor(hooks: RemoteHooks) {
    this.#hooks = hooks;
  }

  get all(): Remote[] {
    return [...this.#open.values()].flatMap(({ remote }) => remote ?? []);
  }

  /** Throws `ConfigError` for a kubeconfig that cannot be used, or that would run a program or read a file. */
  async use(
    station: Station,
    key: string,
    id: string,
    kubeconfig: string,
    namespaces?: readonly string[],
  ): Promise<Remote> {
    const entry = this.#open.get(id) ?? { users: new Set<string>() };
    this.#open.set(id, entry);
    entry.users.add(key);
    const current = (): Remote | undefined => (entry.remote?.kubeconfig === kubeconfig ? entry.remote : undefined);
    const known = current();
    if (known) return known;
    const { operator, log, clock } = station;
    const { name } = operator;
    const options = {
      kubeconfigText: kubeconfig,
      userAgent: name,
      fieldManager: name,
      timeoutMs: TIMEOUT_MS,
      log,
      clock,
    };
    const client = await connect(options);
    const raced = current();
    if (raced || this.#open.get(id) !== entry) {
      await client.close();
      if (raced) return raced;
      throw new Error("The pass ended while it was connecting");
    }
    this.#retire(entry.remote);
    entry.remote = new Remote(station, id, kubeconfig, client, this.#hooks, () =>
      entry.users.forEach((user) => void this.#hooks.wake(user)),
    );
    entry.remote.watches.follow(namespaces);
    return entry.remote;
  }

  /** This object now uses only these clusters. */
  retain(key: string, ids?: ReadonlySet<string>): void {
    for (const [id, { remote, users }] of this.#open) {
      if (ids?.has(id) || !users.delete(key) || users.size > 0) continue;
      this.#open.delete(id);
      this.#retire(remote);
    }
  }

  async close(): Promise<void> {
    for (const remote of this.all) this.#retire(remote);
    this.#open.clear();
    await Promise.all(this.#closing);
  }

  #retire(remote: Remote | undefined): void {
    if (!remote) return;
    const closed: Promise<void> = remote.close().finally(() => this.#closing.delete(closed));
    this.#closing.add(closed);
  }
}

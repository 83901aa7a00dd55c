import type { Client } from "../client/client.ts";
import type { Clock } from "../runtime/clock.ts";
import type { Logger } from "../runtime/log.ts";
import { Multimap } from "../runtime/multimap.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { type KubernetesObject, keyOf, type ObjectName, parseKey } from "../schema/object.ts";
import { formatSelector, type Selector } from "../schema/selector.ts";
import { Bodies, isFetchedOnDemand } from "./bodies.ts";
import { Mirror } from "./mirror.ts";
import { isNewer } from "./resource-version.ts";
import { slim } from "./slim.ts";
import type { Change, Fact } from "./view.ts";

export interface CacheOptions {
  /** The field manager whose applied fields are remembered. */
  readonly manager: string;
  readonly log: Logger;
  readonly clock: Clock;
  readonly watchSeconds?: number | undefined;
}

export interface Query {
  readonly namespace?: string | undefined;
  readonly selector?: Selector | undefined;
  readonly optional?: boolean | undefined;
}

interface Shared {
  readonly mirror: Mirror;
  readonly stop: AbortController;
  users: number;
}

/** All the watches of one operator on one cluster. Writes go through it, so that no read is older than they are. */
export class Cache {
  readonly #client: Client;
  readonly #options: CacheOptions;
  readonly #shared: Map<string, Shared> = new Map();
  readonly #mirrors: Multimap<string, Mirror> = new Multimap();
  readonly #running: Set<Promise<void>> = new Set();
  readonly #bodies: Bodies = new Bodies();
  /** By kind, the keys whose cached state cannot be trusted. A new token tells a renewed doubt from a settled one. */
  readonly #doubts: Map<string, Map<string, symbol>> = new Map();

  constructor(client: Client, options: CacheOptions) {
    this.#client = client;
    this.#options = options;
  }

  get mirrors(): Mirror[] {
    return [...this.#shared.values()].map(({ mirror }) => mirror);
  }

  /** Starts a watch, or joins one that asks the same. It stops when its last user has released it. */
  open(kind: Kind, query: Query): { readonly mirror: Mirror; release(): void } {
    const place = placeOf(kind, query.namespace);
    const id = `${place} ${formatSelector(query.selector ?? {})} ${query.optional ?? false}`;
    const shared = this.#shared.get(id) ?? this.#start(kind, query);
    this.#shared.set(id, shared);
    this.#mirrors.add(place, shared.mirror);
    shared.users++;
    const release = (): void => {
      if (--shared.users > 0) return;
      shared.stop.abort();
      this.#shared.delete(id);
      this.#mirrors.delete(place, shared.mirror);
    };
    return { mirror: shared.mirror, release };
  }

  /** Resolves once every watch that was released has ended. */
  async drained(): Promise<void> {
    await Promise.all(this.#running);
  }

  /** Sends a write that returns the object. Listeners get `author` with its echo. */
  async write(
    kind: Kind,
    name: ObjectName,
    author: unknown,
    send: () => Promise<KubernetesObject>,
  ): Promise<KubernetesObject> {
    const key = keyOf(name);
    const writes = this.#mirrorsOf(kind, name).map((mirror) => ({ mirror, end: mirror.view.writing(key) }));
    const raw = await send().catch((error: unknown) => {
      // It may have landed, or it may have been refused because our view is stale.
      this.doubt(kind, name);
      for (const { end } of writes) end(undefined);
      throw error;
    });
    const whole = this.#admit(kind, raw);
    for (const { mirror, end } of writes) end({ ...factFor(mirror, raw, whole), author });
    return whole;
  }

  /** Sends a delete, which returns the object only for some kinds, or if it lingers. */
  async delete(kind: Kind, object: KubernetesObject, send: () => Promise<KubernetesObject | undefined>): Promise<void> {
    try {
      const raw = await send();
      if (raw?.metadata.deletionTimestamp) this.#learn(kind, raw);
      else this.#learnGone(kind, raw ?? object);
    } catch (error) {
      this.doubt(kind, object.metadata);
      throw error;
    }
  }

  /** Reads from the server, and moves every cached view of the object up to the answer. */
  async live(client: Client, kind: Kind, name: ObjectName): Promise<KubernetesObject | undefined> {
    const key = keyOf(name);
    const doubts = this.#doubts.get(kindId(kind));
    const doubt = doubts?.get(key);
    const shownBefore = this.#mirrorsOf(kind, name).flatMap(({ view }) => view.store.get(key) ?? []);
    const raw: KubernetesObject | undefined = await client.find(kind, name);
    if (doubts?.get(key) === doubt) doubts?.delete(key);
    if (raw) return this.#learn(kind, raw);
    for (const shown of shownBefore) this.#learnGone(kind, shown);
    return undefined;
  }

  /**
   * Makes every later read at least as new as the server is now, without waiting for the watches: whatever differs
   * from a fresh list of metadata is read live when it is next needed.
   */
  async catchUp(client: Client): Promise<void> {
    const compare = async ({ kind, options: { namespace, selector }, view }: Mirror): Promise<void> => {
      const unlisted = new Set(view.store.keys());
      for await (const { items } of client.pages(kind, { namespace, selector, metadataOnly: true })) {
        for (const { metadata } of items) {
          const cached = view.store.get(keyOf(metadata))?.metadata.resourceVersion;
          if (cached === undefined || isNewer(metadata.resourceVersion, cached)) this.doubt(kind, metadata);
          unlisted.delete(keyOf(metadata));
        }
      }
      for (const key of unlisted) if (view.store.get(key)) this.doubt(kind, parseKey(key));
    };
    // A watch that has not filled yet will do so from a list that is newer still.
    await Promise.all(this.mirrors.filter(({ filled, installed }) => filled && installed).map(compare));
  }

  /** Makes the next read of this object a live one. */
  doubt(kind: Kind, name: ObjectName): void {
    const doubts = this.#doubts.get(kindId(kind)) ?? new Map<string, symbol>();
    this.#doubts.set(kindId(kind), doubts.set(keyOf(name), Symbol()));
  }

  /** Settles the doubts about one object, or with a predicate about many, by live reads. */
  async settle(client: Client, kind: Kind, which: ObjectName | ((name: ObjectName) => boolean)): Promise<void> {
    const doubts = this.#doubts.get(kindId(kind));
    if (!doubts?.size) return;
    const names = typeof which === "function" ? [...doubts.keys()].map(parseKey).filter(which) : [which];
    for (const name of names) if (doubts.has(keyOf(name))) await this.live(client, kind, name);
  }

  /** The whole of a cached object. For one that is watched as metadata this may be a later version, or nothing. */
  async whole(client: Client, kind: Kind, object: KubernetesObject): Promise<KubernetesObject | undefined> {
    if (!isFetchedOnDemand(kind)) return object;
    return this.#bodies.get(object) ?? (await this.live(client, kind, object.metadata));
  }

  #start(kind: Kind, query: Query): Shared {
    const metadataOnly = isFetchedOnDemand(kind);
    const mirror = new Mirror(this.#client, kind, { ...this.#options, ...query, metadataOnly });
    if (metadataOnly) {
      const changed = ({ old, current }: Change): void => {
        // After a restore of etcd a version can go back, and the body that we hold would pass for a later one.
        const isLater = old && current && isNewer(current.metadata.resourceVersion, old.metadata.resourceVersion);
        if (old && !isLater) this.#bodies.delete(old.metadata.uid);
      };
      mirror.subscribe({ changed });
    }
    const stop = new AbortController();
    const running: Promise<void> = mirror.run(stop.signal).then(() => void this.#running.delete(running));
    this.#running.add(running);
    return { mirror, stop, users: 0 };
  }

  #mirrorsOf(kind: Kind, { namespace }: ObjectName): Mirror[] {
    const everywhere = this.#mirrors.get(placeOf(kind, undefined));
    return namespace ? [...everywhere, ...this.#mirrors.get(placeOf(kind, namespace))] : [...everywhere];
  }

  #admit(kind: Kind, raw: KubernetesObject): KubernetesObject {
    const whole = slim(raw, { manager: this.#options.manager });
    if (isFetchedOnDemand(kind)) this.#bodies.put(whole);
    return whole;
  }

  #learn(kind: Kind, raw: KubernetesObject): KubernetesObject {
    const whole = this.#admit(kind, raw);
    for (const mirror of this.#mirrorsOf(kind, raw.metadata)) {
      mirror.view.learn(keyOf(raw.metadata), factFor(mirror, raw, whole));
    }
    return whole;
  }

  #learnGone(kind: Kind, { metadata }: KubernetesObject): void {
    for (const { view } of this.#mirrorsOf(kind, metadata)) {
      view.learn(keyOf(metadata), { version: metadata.resourceVersion, goneUid: metadata.uid });
    }
  }
}

function placeOf(kind: Kind, namespace: string | undefined): string {
  return `${kindId(kind)} ${namespace ?? ""}`;
}

function factFor(mirror: Mirror, raw: KubernetesObject, whole: KubernetesObject): Fact {
  const { resourceVersion: version, uid, deletionTimestamp, deletionGracePeriodSeconds, finalizers } = raw.metadata;
  // The write that removes the last finalizer deletes the object, yet is answered with it.
  if (deletionTimestamp && deletionGracePeriodSeconds === 0 && !finalizers?.length) return { version, goneUid: uid };
  if (!mirror.selects(raw)) return { version };
  return { version, object: mirror.options.metadataOnly ? slim(raw, mirror.options) : whole };
}

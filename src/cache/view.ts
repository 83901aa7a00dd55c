import { type KubernetesObject, keyOf } from "../schema/object.ts";
import { isNewer } from "./resource-version.ts";
import { Store } from "./store.ts";

export interface Change<Object = KubernetesObject> {
  /** Missing when the object was created, or came into the selector. */
  readonly old?: Object | undefined;
  /** Missing when the object was deleted, or left the selector. */
  readonly current?: Object | undefined;
  /** It comes from the first list, not from something that just happened. */
  readonly initial: boolean;
}

/** A change, with the author given to `learn` if it is the echo of that very write. */
export type Listener = (change: Change, author: unknown) => void;

/** Something learned about one key from the API server directly, by a write or a live read. */
export interface Fact {
  readonly version: string;
  /** Missing when the object is gone, or outside the selector. */
  readonly object?: KubernetesObject | undefined;
  /** The object with this UID is gone. A deletion has no version of its own, so `version` is one at which it lived. */
  readonly goneUid?: string | undefined;
  readonly author?: unknown;
}

/** A key at which the store is ahead of the watch. */
interface Lead {
  version: string;
  goneUid: string | undefined;
  /** The number of lists begun when this was learned. A list begun later is newer, whatever its version. */
  lists: number;
  watched: KubernetesObject | undefined;
  readonly authors: Map<string, unknown>;
}

const EVENTS_BETWEEN_SWEEPS: number = 256;

/**
 * What a watch has shown, overlaid with what we have learned since. It does no I/O.
 * Listeners hear of the watch's changes only, so each hears every change once and in order.
 */
export class View {
  readonly store: Store = new Store();
  readonly #notify: Listener;
  readonly #leads: Map<string, Lead> = new Map();
  readonly #writing: Map<string, { count: number; held: Change[] }> = new Map();
  #version = "";
  #lists = 0;
  #events = 0;
  #filled = false;

  constructor(notify: Listener) {
    this.#notify = notify;
  }

  /** A consistent list is about to be asked for. */
  listing(): void {
    this.#lists++;
  }

  replace(objects: ReadonlyMap<string, KubernetesObject>, version: string): void {
    const initial = !this.#filled;
    this.#filled = true;
    this.#version = version;
    const changes: Change[] = [...this.#writing.values()].flatMap(({ held }) => held.splice(0));
    const changed = new Set<string>();
    for (const key of new Set([...this.store.keys(), ...this.#leads.keys(), ...objects.keys()])) {
      const old = this.#watched(key);
      const current = objects.get(key);
      if (old?.metadata.uid === current?.metadata.uid && versionOf(old) === versionOf(current)) continue;
      this.#setWatched(key, current);
      changed.add(key);
      changes.push(...changesBetween(old, current, initial));
    }
    const shown = new Map([...this.#leads.keys()].map((key) => [key, this.store.get(key)]));
    this.#sweep((lead) => lead.lists < this.#lists);
    // What we wrote, and someone undid while the watch was down, is a change that neither list shows.
    for (const [key, old] of shown) {
      const current = this.store.get(key);
      if (!changed.has(key) && old !== current) changes.push(...changesBetween(old, current, false));
    }
    // A list can hide someone else's change behind ours, so its changes have no author.
    for (const change of changes) this.#notify(change, undefined);
  }

  event(object: KubernetesObject, deleted: boolean): void {
    const key = keyOf(object.metadata);
    const old = this.#watched(key);
    const current = deleted ? undefined : object;
    this.#version = object.metadata.resourceVersion;
    this.#setWatched(key, current);
    const lead = this.#leads.get(key);
    const author = lead?.authors.get(this.#version);
    if (lead && this.#reached(lead)) this.#release(key, lead);
    if (++this.#events % EVENTS_BETWEEN_SWEEPS === 0) this.#sweep();
    for (const change of changesBetween(old, current, false)) this.#emit(key, change, author);
  }

  bookmark(version: string): void {
    this.#version = version;
    this.#sweep();
  }

  /** Makes reads of `key` show the fact until the watch has caught up with it. */
  learn(key: string, { version, object, goneUid, author }: Fact): void {
    const shown = this.store.get(key);
    const lead = this.#leads.get(key);
    if (goneUid !== undefined && shown?.metadata.uid === goneUid) {
      if (isNewer(shown.metadata.resourceVersion, version)) version = shown.metadata.resourceVersion;
    } else if (!isNewer(version, this.#version)) {
      return;
    } else if (lead && (isNewer(lead.version, version) || (object && lead.goneUid === object.metadata.uid))) {
      return;
    }
    const authors = lead?.authors ?? new Map<string, unknown>();
    if (author !== undefined) authors.set(version, author);
    this.#leads.set(key, { version, goneUid, lists: this.#lists, watched: this.#watched(key), authors });
    this.store.set(key, object);
  }

  /**
   * The echo of a write can arrive before its reply. So changes to `key` are held back until the function returned
   * is called, with the fact that the write gave, if any.
   */
  writing(key: string): (fact: Fact | undefined) => void {
    const write = this.#writing.get(key) ?? { count: 0, held: [] };
    this.#writing.set(key, write);
    write.count++;
    return (fact: Fact | undefined): void => {
      if (fact) this.learn(key, fact);
      if (--write.count === 0) this.#writing.delete(key);
      for (const change of write.held.splice(0)) {
        this.#notify(change, fact && versionOf(change.current) === fact.version ? fact.author : undefined);
      }
    };
  }

  #emit(key: string, change: Change, author: unknown): void {
    const write = this.#writing.get(key);
    if (write && (author === undefined || write.held.length > 0)) write.held.push(change);
    else this.#notify(change, author);
  }

  #watched(key: string): KubernetesObject | undefined {
    const lead = this.#leads.get(key);
    return lead ? lead.watched : this.store.get(key);
  }

  #setWatched(key: string, object: KubernetesObject | undefined): void {
    const lead = this.#leads.get(key);
    if (lead) lead.watched = object;
    else this.store.set(key, object);
  }

  #reached({ version, goneUid, watched }: Lead): boolean {
    return !isNewer(version, this.#version) && (goneUid === undefined || watched?.metadata.uid !== goneUid);
  }

  #release(key: string, lead: Lead): void {
    this.#leads.delete(key);
    this.store.set(key, lead.watched);
  }

  #sweep(outdated?: (lead: Lead) => boolean): void {
    for (const [key, lead] of this.#leads) if (this.#reached(lead) || outdated?.(lead)) this.#release(key, lead);
  }
}

function versionOf(object: KubernetesObject | undefined): string | undefined {
  return object?.metadata.resourceVersion;
}

/** An object replaced by another of its name is a deletion and a creation, never an update. */
function changesBetween(
  old: KubernetesObject | undefined,
  current: KubernetesObject | undefined,
  initial: boolean,
): Change[] {
  if (!old && !current) return [];
  if (!old || !current || old.metadata.uid === current.metadata.uid) return [{ old, current, initial }];
  return [
    { old, initial },
    { current, initial },
  ];
}

import { Multimap } from "../runtime/multimap.ts";
import type { KubernetesObject } from "../schema/object.ts";

/** Gives the value under which an object is found, or nothing to leave it out. */
export type Indexer = (object: KubernetesObject) => string | undefined;

export const byNamespace: Indexer = (object: KubernetesObject): string | undefined => object.metadata.namespace;

/** Objects by key. An index is built on its first use and kept up from then on. */
export class Store {
  readonly #objects: Map<string, KubernetesObject> = new Map();
  readonly #indexes: Map<Indexer, Multimap<string, string>> = new Map();

  get(key: string): KubernetesObject | undefined {
    return this.#objects.get(key);
  }

  get size(): number {
    return this.#objects.size;
  }

  keys(): Iterable<string> {
    return this.#objects.keys();
  }

  all(): KubernetesObject[] {
    return [...this.#objects.values()];
  }

  find(indexer: Indexer, value: string): KubernetesObject[] {
    let index = this.#indexes.get(indexer);
    if (!index) {
      index = new Multimap();
      for (const [key, object] of this.#objects) reindex(index, key, undefined, indexer(object));
      this.#indexes.set(indexer, index);
    }
    return [...index.get(value)].flatMap((key) => this.#objects.get(key) ?? []);
  }

  /** Stores the object, or with `undefined` removes it. */
  set(key: string, object: KubernetesObject | undefined): void {
    const old = this.#objects.get(key);
    for (const [indexer, index] of this.#indexes) reindex(index, key, old && indexer(old), object && indexer(object));
    if (object) this.#objects.set(key, object);
    else this.#objects.delete(key);
  }
}

function reindex(index: Multimap<string, string>, key: string, from: string | undefined, to: string | undefined): void {
  if (from === to) return;
  if (from !== undefined) index.delete(from, key);
  if (to !== undefined) index.add(to, key);
}

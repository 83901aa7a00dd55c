const NONE: ReadonlySet<never> = new Set();

/** A map from a key to a set of values, which forgets a key with its last value. */
export class Multimap<Key, Value> {
  readonly #sets: Map<Key, Set<Value>> = new Map();

  get(key: Key): ReadonlySet<Value> {
    return this.#sets.get(key) ?? NONE;
  }

  add(key: Key, value: Value): void {
    const set = this.#sets.get(key);
    if (set) set.add(value);
    else this.#sets.set(key, new Set([value]));
  }

  delete(key: Key, value: Value): void {
    const set = this.#sets.get(key);
    if (set?.delete(value) && set.size === 0) this.#sets.delete(key);
  }
}

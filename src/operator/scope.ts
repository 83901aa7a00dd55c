import { createHash } from "node:crypto";
import type { Cache } from "../cache/cache.ts";
import { Namespace } from "../kinds/index.ts";
import { formatSelector, type Selector } from "../schema/selector.ts";

/** The part of a cluster that one copy of an operator looks after. Everything, unless narrowed. */
export interface Scope {
  readonly namespaces?: readonly string[] | undefined;
  /** In place of `namespaces`: those with these labels, as they come and go. */
  readonly namespaceSelector?: Selector | undefined;
  /** Only the objects with these labels are reconciled, and only their children cached. */
  readonly selector?: Selector | undefined;
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 10);
}

export function shardOf({ selector = {} }: Scope): { readonly id: string; readonly selector: Selector } | undefined {
  const text = formatSelector(selector);
  return text ? { id: hashOf(text), selector } : undefined;
}

/** Replicas with one scope share a Lease, and copies with different scopes do not wait for each other. */
export function leaseNameFor(operator: string, { namespaces, namespaceSelector = {}, selector = {} }: Scope): string {
  const parts = [namespaces?.toSorted().join() ?? "", formatSelector(namespaceSelector), formatSelector(selector)];
  return parts.some(Boolean) ? `${operator}-${hashOf(parts.join(" "))}` : operator;
}

/** Tells `follow` the namespaces in scope (`undefined` for all), now and at each change. Returns a function that stops. */
export function followScope(
  cache: Cache,
  { namespaces, namespaceSelector }: Scope,
  follow: (namespaces: readonly string[] | undefined) => void,
): () => void {
  if (namespaceSelector === undefined) {
    follow(namespaces);
    return (): void => {};
  }
  if (namespaces) throw new TypeError("Give either namespaces or a namespaceSelector, not both");
  const { mirror, release } = cache.open(Namespace, { selector: namespaceSelector });
  const update = (): void => follow([...mirror.view.store.keys()]);
  update();
  const unsubscribe = mirror.subscribe({
    changed: ({ old, current, initial }) => void (!initial && !(old && current) && update()),
    reported: update,
  });
  return (): void => {
    unsubscribe();
    release();
  };
}

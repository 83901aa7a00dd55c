import type { Cache } from "../cache/cache.ts";
import type { Subscriber } from "../cache/mirror.ts";
import { Source } from "../cache/source.ts";
import { Multimap } from "../runtime/multimap.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { allOf, type Selector } from "../schema/selector.ts";
import type { Declaration, Declarations, WriteDeclaration } from "./declaration.ts";

export type Role = "primary" | keyof Declarations;

interface Wanted {
  readonly role: Role;
  readonly declaration: WriteDeclaration;
}

export interface Watch extends Wanted {
  readonly source: Source;
}

export function declarationsOf(declarations: Declarations): Wanted[] {
  return (["owns", "reads", "writes"] as const).flatMap((role) =>
    declarations[role].map((declaration) => ({ role, declaration })),
  );
}

/** The watches that one controller's declarations give in one cluster. */
export class Watches {
  readonly all: readonly Watch[];
  readonly #byKind: Multimap<string, Watch> = new Multimap();

  constructor(
    wanted: readonly Wanted[],
    cache: Cache,
    childLabels: Selector,
    subscriberFor: (role: Role, declaration: Declaration) => Subscriber,
  ) {
    this.all = wanted.map(({ role, declaration }) => {
      const selector = role === "owns" ? allOf(childLabels, declaration.selector ?? {}) : declaration.selector;
      const source = new Source(cache, { ...declaration, selector }, subscriberFor(role, declaration));
      return { role, declaration, source };
    });
    for (const watch of this.all) this.#byKind.add(kindId(watch.declaration.kind), watch);
  }

  /** Starts the watches, or moves them, given the operator's namespaces (`undefined` for all). */
  follow(scope: readonly string[] | undefined): void {
    for (const { role, declaration, source } of this.all) {
      const { namespaces } = declaration;
      const narrowed = role === "primary" && scope ? namespaces?.filter((each) => scope.includes(each)) : namespaces;
      source.watch(narrowed ?? scope);
    }
  }

  close(): void {
    for (const { source } of this.all) source.close();
  }

  of(kind: Kind): Watch[] {
    return [...this.#byKind.get(kindId(kind))];
  }
}

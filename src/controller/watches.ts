import type { Cache } from "../cache/cache.ts";
import type { Subscriber } from "../cache/mirror.ts";
import { Source } from "../cache/source.ts";
import { Multimap } from "../runtime/multimap.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { allOf, type Selector } from "../schema/selector.ts";
import type { Declaration } from "./declaration.ts";
import type { Controller, WriteDeclaration } from "./define-controller.ts";

export type Role = "primary" | "owns" | "reads" | "writes";

export interface Watch {
  readonly role: Role;
  readonly declaration: WriteDeclaration;
  readonly source: Source;
}

/** The watches that one controller's declarations give. */
export class Watches {
  readonly primary: Watch;
  readonly all: readonly Watch[];
  readonly #byKind: Multimap<string, Watch> = new Multimap();

  constructor(
    controller: Controller,
    cache: Cache,
    childLabel: Selector,
    subscriberFor: (role: Role, declaration: Declaration) => Subscriber,
  ) {
    const watchFor = (role: Role, declaration: Declaration): Watch => {
      const selector = role === "owns" ? allOf(childLabel, declaration.selector ?? {}) : declaration.selector;
      const source = new Source(cache, { ...declaration, selector }, subscriberFor(role, declaration));
      const watch: Watch = { role, declaration, source };
      this.#byKind.add(kindId(declaration.kind), watch);
      return watch;
    };
    this.primary = watchFor("primary", controller.primary);
    const others = (["owns", "reads", "writes"] as const).flatMap((role) =>
      controller[role].map((declaration) => watchFor(role, declaration)),
    );
    this.all = [this.primary, ...others];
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

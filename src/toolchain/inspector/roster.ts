import { setMaxListeners } from "node:events";
import { isFetchedOnDemand } from "../../cache/bodies.ts";
import { Mirror } from "../../cache/mirror.ts";
import type { Client } from "../../client/client.ts";
import type { Declaration } from "../../controller/declaration.ts";
import { Ownership } from "../../controller/ownership.ts";
import type { Operator } from "../../operator/define-operator.ts";
import type { Clock } from "../../runtime/clock.ts";
import { messageOf } from "../../runtime/errors.ts";
import { silentLogger } from "../../runtime/log.ts";
import { type Kind, kindAt } from "../../schema/kind.ts";
import { type KubernetesObject, keyOf } from "../../schema/object.ts";
import { allOf, formatSelector, type Selector } from "../../schema/selector.ts";
import { idOf, objectView } from "./objects-view.ts";
import type { ObjectsView } from "./protocol.ts";

interface Watch {
  readonly kind: Kind;
  readonly namespace: string | undefined;
  readonly selector: string;
  readonly optional: boolean | undefined;
}

/** What an operator reconciles and owns, as JSON. */
export interface Interests {
  readonly operator: { readonly name: string; readonly group: string };
  readonly primaries: readonly Watch[];
  readonly children: readonly Watch[];
}

const MOST_OBJECTS: number = 500;

export function interestsOf({ name, group, controllers }: Operator, scope: readonly string[] | undefined): Interests {
  const watchesFor = ({ kind, namespaces = scope, selector = {}, optional }: Declaration, also: Selector): Watch[] =>
    ((kind.scope === "Namespaced" && namespaces) || [undefined]).map((namespace) => ({
      kind: kindAt(kind.apiVersion, kind.kind, kind.plural, kind.scope),
      namespace,
      selector: formatSelector(allOf(selector, also)),
      optional,
    }));
  return {
    operator: { name, group },
    primaries: controllers.flatMap(({ primary }) => watchesFor(primary, {})),
    children: controllers.flatMap((each) => {
      const { labels } = new Ownership({ name, group }, each.name, each.primary.kind, undefined);
      return each.owns.flatMap((owned) => watchesFor(owned, labels));
    }),
  };
}

/** Watches of its own on an operator's objects and their children, which go on while the operator is down. */
export class Roster {
  readonly interests: Interests;
  readonly #primaries: readonly Mirror[];
  readonly #children: readonly Mirror[];
  readonly #stop: AbortController = new AbortController();
  /** The ids of the objects that have had a pass. */
  readonly #reconciled: Set<string> = new Set();

  constructor(client: Client, interests: Interests, clock: Clock, changed: () => void) {
    const open = ({ kind, ...query }: Watch): Mirror => {
      const options = { ...query, metadataOnly: isFetchedOnDemand(kind), log: silentLogger, clock };
      const mirror = new Mirror(client, kind, options);
      mirror.subscribe({
        changed: ({ old, current }): void => {
          if (old && !current) this.#reconciled.delete(idOf(old));
          changed();
        },
        reported: changed,
      });
      void mirror.run(this.#stop.signal);
      return mirror;
    };
    // Every watch listens to it.
    setMaxListeners(0, this.#stop.signal);
    this.interests = interests;
    this.#primaries = interests.primaries.map(open);
    this.#children = interests.children.map(open);
  }

  /**
   * A condition's message may quote a Secret, and only a pass shows which Secrets its object involves. So messages
   * that were written before the inspector started are withheld until then. Says whether that is news.
   */
  markReconciled(id: string): boolean {
    if (this.#reconciled.has(id)) return false;
    // A pass can be reported after its object has gone, and then nothing else would remove its id.
    if (this.#reconciled.size >= 100 * MOST_OBJECTS) this.#reconciled.clear();
    this.#reconciled.add(id);
    return true;
  }

  view(hide: (text: string) => string): ObjectsView {
    const owners = [...distinct(this.#primaries)].sort(([a], [b]) => (a < b ? -1 : 1));
    const families = new Map<string, KubernetesObject[]>();
    const ownerKinds = new Map(this.#primaries.map(({ kind }) => [kind.apiVersion + kind.kind, kind]));
    const children = [...distinct(this.#children).values()];
    for (const [prefix, kind] of ownerKinds) {
      const { ownerKeyOf } = new Ownership(this.interests.operator, "", kind, undefined);
      for (const child of children) {
        const key = ownerKeyOf(child);
        if (key === undefined) continue;
        const family = families.get(`${prefix} ${key}`) ?? [];
        families.set(`${prefix} ${key}`, family);
        family.push(child);
      }
    }
    const items = owners.slice(0, MOST_OBJECTS).map(([id, owner]) => {
      const family = families.get(`${owner.apiVersion}${owner.kind} ${keyOf(owner.metadata)}`) ?? [];
      return objectView(owner, family, hide, this.#reconciled.has(id));
    });
    const outage = [...this.#primaries, ...this.#children].find((mirror) => mirror.outage)?.outage;
    return { items, more: owners.length - items.length, problem: outage && hide(messageOf(outage.error)) };
  }

  close(): void {
    this.#stop.abort();
  }
}

/** Two controllers may watch the same object. */
function distinct(mirrors: readonly Mirror[]): Map<string, KubernetesObject> {
  return new Map(mirrors.flatMap(({ view }) => view.store.all()).map((object) => [idOf(object), object]));
}

import type { Cluster } from "../../api/postgres-cluster.ts";
import { type Field, type Finding, isMapping, MAX_ENTRIES, type Mapping } from "./field.ts";
import { refusalOf } from "./refusal.ts";

type Step = string | number;
/** A place in a PostgresCluster's spec. */
export type Target = readonly [keyof Cluster["spec"], ...Step[]];

function inside(value: unknown, step: Step): unknown {
  if (Array.isArray(value)) return value[Number(step)];
  return isMapping(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

function withValue(outer: unknown, [step, ...rest]: readonly Step[], value: unknown): unknown {
  if (step === undefined) return value;
  const inner = withValue(inside(outer, step), rest, value);
  if (typeof step === "string") return { ...(isMapping(outer) ? outer : {}), [step]: inner };
  return (Array.isArray(outer) ? outer : []).toSpliced(step, 1, inner);
}

function* pathsIn(value: unknown, path: readonly Step[] = []): Generator<readonly Step[]> {
  const parts = Array.isArray(value) ? value.entries() : Object.entries(isMapping(value) ? value : {});
  for (const [step, inner] of parts) {
    yield [...path, step];
    yield* pathsIn(inner, [...path, step]);
  }
}

/** The PostgresCluster that a conversion builds. It takes no value that the API server would refuse. */
export class Draft {
  readonly name: string;
  readonly #spec: Record<string, unknown> = {};
  readonly #findings: Finding[];

  constructor(name: string, findings: Finding[]) {
    this.name = name;
    this.#findings = findings;
  }

  get spec(): Mapping {
    return this.#spec;
  }

  get(target: Target): unknown {
    return target.reduce(inside, this.#spec);
  }

  /** Puts a value in the spec and says whether it did. The fields that it comes from are then used, or else dropped. */
  set([top, ...rest]: Target, value: unknown, ...from: readonly Field[]): boolean {
    if (value === undefined) return false;
    const changed = withValue(this.#spec[top], rest, value);
    const refusal = refusalOf({ [top]: changed });
    for (const field of from) {
      if (refusal) field.drop(refusal);
      else field.use();
    }
    if (!refusal) this.#spec[top] = changed;
    return !refusal;
  }

  /** Sets a field's own value, which may be a whole Kubernetes shape. */
  carry(target: Target, from: Field): boolean {
    const [top, ...rest] = target;
    const changed = withValue(this.#spec[top], rest, from.value);
    let count = 0;
    for (const path of pathsIn(from.value)) {
      // The API server refuses a field that a shape lacks. zod passes it, and so tells it by passing any value there.
      const isUnknown = !refusalOf({ [top]: withValue(changed, [...rest, ...path], Number.NaN) });
      if (!isUnknown && ++count <= MAX_ENTRIES) continue;
      from.drop(isUnknown ? `Kubernetes has no ${path.join(".")} in it.` : `It has more than ${MAX_ENTRIES} parts.`);
      return false;
    }
    return this.set(target, from.value, from);
  }

  /** Appends to a list, and gives the place of the new item if it was taken. */
  add(list: Target, value: unknown, ...from: readonly Field[]): Target | undefined {
    const item: Target = [...list, this.#list(list).length];
    return this.set(item, value, ...from) ? item : undefined;
  }

  /** The place of the role or database of this name, which is added if need be. `whole` is dropped if it cannot be. */
  named(list: "roles" | "databases", name: string | undefined, whole: Field): Target | undefined {
    const items = this.#list([list]);
    const index = items.findIndex((item) => inside(item, "name") === name);
    if (index >= 0) return [list, index];
    const refusal = refusalOf({ [list]: [...items, { name }] });
    if (!refusal) return this.add([list], { name });
    whole.drop(refusal);
    return undefined;
  }

  /** Asks the owner for a field of the result. */
  ask(field: string, message: string): void {
    this.#findings.push({ type: "supply", field, message });
  }

  #list(target: Target): readonly unknown[] {
    const list = this.get(target);
    return Array.isArray(list) ? list : [];
  }
}

import { isJsonObject, type JsonObject, memberOf, sameJson } from "../runtime/json.ts";
import type { KubernetesObject } from "../schema/object.ts";
import { ownsPath, type Path } from "./field-set.ts";

const FIELDS_NAMED: number = 3;

/**
 * Says what a looping write changed, and whose value it replaced. It names fields and never values.
 * Both objects come straight from the server, with their `managedFields`.
 */
export function explainLoop(
  before: KubernetesObject | undefined,
  after: KubernetesObject,
  isOurs: (manager: string) => boolean,
  bookkeeping: string,
): string {
  if (!before) return "something keeps deleting it";
  const ours = (after.metadata.managedFields ?? []).filter(({ manager = "" }) => isOurs(manager));
  // A third party may have changed something else between the two.
  const isOurDoing = (path: Path): boolean =>
    valueAt(after, path) === undefined || ours.some(({ fieldsV1 }) => ownsPath(fieldsV1, after, path));
  const paths = [...changedPaths(comparable(before), comparable(after), [])].filter(
    (path) => path.at(-1) !== bookkeeping && isOurDoing(path),
  );
  if (paths.length === 0) return "the writes change nothing, so the server must be dropping or rewriting a field";
  const fields = paths.slice(0, FIELDS_NAMED).map(textOf).join(", ") + (paths.length > FIELDS_NAMED ? " and more" : "");
  const others = (before.metadata.managedFields ?? []).filter(({ manager = "" }) => !isOurs(manager));
  const owners = others.filter(({ fieldsV1 }) => paths.some((path) => ownsPath(fieldsV1, before, path)));
  const rivals = [...new Set(owners.map(({ manager }) => JSON.stringify(manager)))];
  if (rivals.length > 0) return `the manager ${rivals.join(" and ")} keeps setting ${fields} to something else`;
  if (paths.every((path) => valueAt(before, path) === undefined)) return `something keeps removing ${fields}`;
  return `this controller gives ${fields} a new value each time`;
}

export function comparable(object: KubernetesObject): JsonObject {
  const { labels, annotations, finalizers, ownerReferences } = object.metadata;
  return { ...object, metadata: { labels, annotations, finalizers, ownerReferences } };
}

export function* changedPaths(a: unknown, b: unknown, path: Path): Iterable<Path> {
  if (sameJson(a, b)) return;
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    for (const [index, item] of a.entries()) yield* changedPaths(item, b[index], [...path, index]);
  } else if ((isJsonObject(a) || a === undefined) && (isJsonObject(b) || b === undefined)) {
    for (const key of Object.keys({ ...a, ...b })) {
      yield* changedPaths(a && memberOf(a, key), b && memberOf(b, key), [...path, key]);
    }
  } else yield path;
}

export function valueAt(object: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, step) => (value as JsonObject | undefined)?.[step], object);
}

export function textOf(path: Path): string {
  const steps = path.map((step) =>
    typeof step === "string" && /^\w+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return steps.join("").slice(1);
}

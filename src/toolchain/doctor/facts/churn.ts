import { createHash } from "node:crypto";
import { ownsPath, type Path } from "../../../controller/field-set.ts";
import { changedPaths, comparable, textOf, valueAt } from "../../../controller/loop-report.ts";
import { canonicalJson } from "../../../runtime/json.ts";
import { type KubernetesObject, keyOf } from "../../../schema/object.ts";

export interface FieldChurn {
  changes: number;
  /** Changes back to a value that it had lately. */
  returns: number;
  removals: number;
  readonly managers: Set<string>;
  /** Digests of its last values. */
  recent: string[];
}

/** How one object changed during the watch. */
export interface ObjectChurn {
  last: KubernetesObject;
  /** Milliseconds into the watch. */
  lastAt: number;
  writes: number;
  deletions: number;
  readonly fields: Map<string, FieldChurn>;
}

const MOST_OBJECTS: number = 1000;
const MOST_FIELDS: number = 100;
const VALUES_REMEMBERED: number = 4;
/** Stands for what a watch of metadata does not show. */
const UNSEEN_FIELD: string = "its data";

/** Counts the changes to the objects of one kind. The first sight of an object is what the next is compared with. */
export class Churn {
  readonly objects: Map<string, ObjectChurn> = new Map();
  /** More objects changed than it keeps. */
  overflowed: boolean = false;

  see(type: string, object: KubernetesObject, at: number): void {
    const key = keyOf(object.metadata);
    const known = this.objects.get(key);
    if (!known && this.objects.size >= MOST_OBJECTS) {
      this.overflowed = true;
      return;
    }
    const churn = known ?? { last: object, lastAt: at, writes: 0, deletions: 0, fields: new Map() };
    this.objects.set(key, churn);
    if (type === "DELETED") churn.deletions++;
    else if (known?.last.metadata.uid === object.metadata.uid) compare(churn, object);
    churn.writes++;
    churn.last = object;
    churn.lastAt = at;
  }
}

function compare({ last: before, fields }: ObjectChurn, after: KubernetesObject): void {
  const count = (name: string, managers: readonly string[]): FieldChurn | undefined => {
    if (!fields.has(name) && fields.size >= MOST_FIELDS) return undefined;
    const field = fields.get(name) ?? { changes: 0, returns: 0, removals: 0, managers: new Set(), recent: [] };
    fields.set(name, field);
    field.changes++;
    for (const manager of managers) if (field.managers.size < MOST_FIELDS) field.managers.add(manager);
    return field;
  };
  const paths = [...changedPaths(comparable(before), comparable(after), [])];
  if (paths.length === 0) count(UNSEEN_FIELD, latestManagers(after));
  for (const path of paths) {
    const value = valueAt(after, path);
    const field = count(textOf(path), value === undefined ? [] : ownersOf(after, path));
    if (!field) continue;
    const digest = digestOf(value);
    if (field.recent.length === 0) field.recent.push(digestOf(valueAt(before, path)));
    if (field.recent.includes(digest)) field.returns++;
    if (value === undefined) field.removals++;
    field.recent = [...field.recent, digest].slice(-VALUES_REMEMBERED);
  }
}

/** Whoever changes a field becomes its owner. One who lost every key of a map still seems to own it whole. */
function ownersOf(object: KubernetesObject, path: Path): string[] {
  const owners = (object.metadata.managedFields ?? []).filter(({ fieldsV1 }) => ownsPath(fieldsV1, object, path));
  const exact = owners.filter(({ fieldsV1 }) => !ownsPath(fieldsV1, object, [...path.slice(0, -1), "\0"]));
  return (exact.length > 0 ? exact : owners).flatMap(({ manager }) => manager ?? []);
}

function latestManagers({ metadata: { managedFields = [] } }: KubernetesObject): string[] {
  const latest = managedFields
    .map(({ time = "" }) => time)
    .sort()
    .at(-1);
  return managedFields.filter(({ time }) => time === latest).flatMap(({ manager }) => manager ?? []);
}

function digestOf(value: unknown): string {
  return createHash("sha256").update(canonicalJson(value)).digest("base64");
}

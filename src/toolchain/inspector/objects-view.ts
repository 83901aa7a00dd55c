import { isReady } from "../../controller/is-ready.ts";
import { isJsonObject, type JsonObject } from "../../runtime/json.ts";
import { shorten } from "../../runtime/text.ts";
import type { KubernetesObject } from "../../schema/object.ts";
import type { ChildView, ConditionView, Health, ObjectView } from "./protocol.ts";
import { objectIdOf } from "./reports.ts";

const MOST_CHILDREN: number = 50;
const MOST_CONDITIONS: number = 20;
const TEXT_BYTES: number = 500;

export function idOf({ apiVersion, kind, metadata: { namespace, name } }: KubernetesObject): string {
  return objectIdOf(apiVersion, { kind, namespace, name });
}

/** An object as the page may see it: neither its spec nor its children's. Without `withMessages`, no free text. */
export function objectView(
  object: KubernetesObject,
  children: readonly KubernetesObject[],
  hide: (text: string) => string,
  withMessages: boolean,
): ObjectView {
  const { generation } = object.metadata;
  const text = (value: unknown): string => (typeof value === "string" ? shorten(hide(value), TEXT_BYTES) : "");
  const conditions = conditionsOf(object).map(
    ({ type, status, reason, message, observedGeneration }): ConditionView => ({
      type: text(type),
      status: text(status),
      reason: text(reason),
      message: withMessages ? text(message) : "",
      stale: typeof observedGeneration === "number" && observedGeneration < (generation ?? 0),
    }),
  );
  const sorted = children.toSorted((a, b) => a.kind.localeCompare(b.kind) || idOf(a).localeCompare(idOf(b)));
  return {
    ...childView(object),
    id: idOf(object),
    generation,
    conditions,
    children: sorted.slice(0, MOST_CHILDREN).map(childView),
    moreChildren: Math.max(0, children.length - MOST_CHILDREN),
  };
}

function childView(object: KubernetesObject): ChildView {
  const { namespace, name } = object.metadata;
  return { kind: object.kind, namespace, name, health: healthOf(object) };
}

function healthOf(object: KubernetesObject): Health {
  if (object.metadata.deletionTimestamp) return "deleting";
  if (conditionsOf(object).some(({ type, status }) => type === "Stalled" && status === "True")) return "stalled";
  try {
    if (isReady(object)) return "ready";
  } catch {
    // Someone else's kind may have conditions of any shape.
    return "unknown";
  }
  return "status" in object ? "pending" : "unknown";
}

function conditionsOf(object: object): JsonObject[] {
  const conditions = "status" in object && isJsonObject(object.status) ? object.status.conditions : undefined;
  return Array.isArray(conditions) ? conditions.filter(isJsonObject).slice(0, MOST_CONDITIONS) : [];
}

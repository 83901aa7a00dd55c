import { isFetchedOnDemand } from "../cache/bodies.ts";
import type { Change } from "../cache/view.ts";
import { sameJson } from "../runtime/json.ts";
import type { KubernetesObject } from "../schema/object.ts";
import type { Cause } from "./context.ts";
import type { Declaration } from "./declaration.ts";
import type { Controller } from "./define-controller.ts";
import type { Ownership } from "./ownership.ts";
import type { Status } from "./status-merge.ts";

export function statusOf(object: KubernetesObject): Status {
  return (object as { readonly status?: Status }).status ?? {};
}

/** Whether an update of a reconciled object calls for a pass. `bookkeeping` is the runtime's own write to it. */
export function isWorthAPass(
  controller: Controller,
  { finalizer }: Ownership,
  old: KubernetesObject,
  current: KubernetesObject,
  bookkeeping: boolean,
): boolean {
  const [before, after] = [old.metadata, current.metadata];
  if (before.deletionTimestamp !== after.deletionTimestamp) return true;
  if (bookkeeping && before.generation === after.generation && sameMarks(old, current)) return false;
  if (before.finalizers?.includes(finalizer) && !after.finalizers?.includes(finalizer)) return true;
  const changed =
    !sameMarks(old, current) ||
    (controller.onStatusChange && !sameJson(statusOf(old), statusOf(current))) ||
    (after.generation ? before.generation !== after.generation : bodyMayDiffer(controller.primary, old, current));
  return changed && passesPredicate(controller.primary, { old, current, initial: false });
}

export function passesPredicate({ when }: Declaration, { old, current }: Change): boolean {
  try {
    return !when || !old || !current || when(old, current);
  } catch {
    // A broken predicate may cost a pass. It must not lose one.
    return true;
  }
}

/** Whether an object met at start-up was changed, or deleted, while nobody was reconciling it. */
export function hasNews({ managesStatus }: Controller, object: KubernetesObject): boolean {
  const { generation, deletionTimestamp } = object.metadata;
  return deletionTimestamp !== undefined || (managesStatus && statusOf(object).observedGeneration !== generation);
}

export function isOrphaning({ metadata }: KubernetesObject): boolean {
  return metadata.deletionTimestamp !== undefined && (metadata.finalizers?.includes("orphan") ?? false);
}

export function causeOf(type: "object" | "child" | "read", change: Change, object: KubernetesObject): Cause {
  if (change.initial) return { type: "start" };
  const what = !change.old ? "created" : change.current ? "updated" : "deleted";
  return { type, change: what, kind: object.kind, namespace: object.metadata.namespace, name: object.metadata.name };
}

function sameMarks({ metadata: a }: KubernetesObject, { metadata: b }: KubernetesObject): boolean {
  return sameJson(a.labels, b.labels) && sameJson(a.annotations, b.annotations);
}

/** For the kinds that have no generation. */
function bodyMayDiffer({ kind }: Declaration, old: KubernetesObject, current: KubernetesObject): boolean {
  const rest = { metadata: undefined, status: undefined };
  return isFetchedOnDemand(kind) || !sameJson({ ...old, ...rest }, { ...current, ...rest });
}

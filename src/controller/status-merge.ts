import { sameJson } from "../runtime/json.ts";
import { type Conditions, findCondition } from "./conditions.ts";

export interface Status {
  readonly [field: string]: unknown;
  readonly observedGeneration?: number | undefined;
  readonly conditions?: Conditions | undefined;
}

/**
 * Carries our changes since `base` over to what someone else has stored meanwhile.
 * Gives nothing if both changed one field, since ours was then decided on a value that no longer holds.
 */
export function rebase(base: Status, ours: Status, theirs: Status): Status | undefined {
  if (sameJson(base, theirs)) return ours;
  const merged: Record<string, unknown> = { ...theirs };
  for (const field of new Set([...Object.keys(base), ...Object.keys(ours)])) {
    if (field === "conditions" || sameJson(base[field], ours[field])) continue;
    if (!sameJson(base[field], theirs[field]) && !sameJson(ours[field], theirs[field])) return undefined;
    merged[field] = ours[field];
  }
  const types = new Set([...(theirs.conditions ?? []), ...(ours.conditions ?? [])].map(({ type }) => type));
  const conditions = [...types].flatMap((type) => {
    const mine = findCondition(ours.conditions, type);
    return (sameJson(mine, findCondition(base.conditions, type)) ? findCondition(theirs.conditions, type) : mine) ?? [];
  });
  return { ...merged, conditions: conditions.length > 0 ? conditions : undefined };
}

export function differsOnlyInMessages(a: Status, b: Status): boolean {
  const muted = (status: Status): Status => ({
    ...status,
    conditions: status.conditions?.map((condition) => ({ ...condition, message: "" })),
  });
  return !sameJson(a, b) && sameJson(muted(a), muted(b));
}

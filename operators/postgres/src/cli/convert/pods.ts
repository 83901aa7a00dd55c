import { compareQuantities, quantity } from "trimtab";
import { CLUSTER_LABEL, MAX_REPLICAS } from "../../api/names.ts";
import type { Draft, Target } from "./draft.ts";
import type { Field } from "./field.ts";
import { SMALLEST_VOLUME } from "./refusal.ts";

export const OTHER_IMAGE: string =
  "The pods run the stock postgres image. If you need other extensions or locales, put one like it in spec.image.";

export function carryReplicas(draft: Draft, count: Field, usual?: number): void {
  if (draft.set(["replicas"], count.exists ? count.integer() : usual, count)) return;
  draft.ask("spec.replicas", `The number of servers, from 1 to ${MAX_REPLICAS}.`);
}

export function carryVersion(draft: Draft, version: string | undefined, from: Field): void {
  if (draft.set(["version"], version, from)) return;
  draft.ask(
    "spec.version",
    'The major that the database runs now, in quotes, such as "17". SHOW server_version tells.',
  );
}

export function sizeIn(field: Field): string | number | undefined {
  const size = quantity().safeParse(field.value).data;
  if (size === undefined) field.drop('It should be a size such as "10Gi".');
  return size;
}

export function carrySize(draft: Draft, size: string | number | undefined, ...from: [Field, ...Field[]]): void {
  const isSmall = size !== undefined && compareQuantities(size, SMALLEST_VOLUME) < 0;
  if (isSmall) from[0].note(`It is raised to ${SMALLEST_VOLUME}, the least that a volume can have.`);
  if (draft.set(["storageSize"], isSmall ? SMALLEST_VOLUME : size, ...from)) return;
  draft.ask("spec.storageSize", "The size of each server's volume, unless the default is enough.");
}

export function carryResources(draft: Draft, target: Target, resources: Field): void {
  for (const side of ["requests", "limits"]) {
    for (const [name, amount] of resources.at(side).entries()) {
      draft.set([...target, side, name], typeof amount.value === "number" ? `${amount.value}` : amount.text(), amount);
    }
  }
}

/** Carries rules that pick pods by their labels. */
export function carrySelecting(draft: Draft, target: Target, from: Field): void {
  if (draft.carry(target, from)) noteSelectors(draft, from);
}

export function noteSelectors(draft: Draft, from: Field): void {
  from.note(`Check its selectors. The new pods have none of the old labels, but ${CLUSTER_LABEL}: ${draft.name}.`);
}

/** What a manifest asks of commits. */
export interface Synchrony {
  /** How many standbys a commit waits for. */
  readonly standbys: number;
  /** Whether it goes on waiting when there are too few. */
  readonly isStrict: boolean;
}

export function carrySynchrony(draft: Draft, { standbys, isStrict }: Synchrony, from: Field): void {
  const replicas = Number(draft.get(["replicas"]) ?? 0);
  if (standbys <= 0) {
    if (replicas === 1) return;
    draft.set(["replication", "mode"], "Asynchronous");
    from.note("Commits waited for no standby, and still do not. Remove spec.replication, and a failover loses none.");
    return;
  }
  draft.set(["replication"], { mode: "Synchronous", ...(isStrict && replicas === 2 && { whenAlone: "Wait" }) });
  const ours = Math.floor(replicas / 2);
  if (replicas > 0 && standbys !== ours) from.note(`Commits wait for half the replicas, rounded down: ${ours}.`);
  if (!isStrict && replicas > 2) from.note("With more than two replicas, commits stop while too few standbys are up.");
}

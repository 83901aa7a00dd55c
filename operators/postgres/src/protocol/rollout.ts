/** One of the pods that the StatefulSet should have. */
export interface RolloutMember {
  readonly name: string;
  readonly primary: boolean;
  /** It exists, and is not being deleted. */
  readonly present: boolean;
  /** Its Services send clients to it. */
  readonly serving: boolean;
  /** It also replicates as it should, and has taken in the current plan. */
  readonly healthy: boolean;
  /** It was made from an older template, or its server waits for a restart. */
  readonly outdated: boolean;
}

/**
 * The pod to replace now, if any: one at a time, the last standby first and the primary last.
 * A pod that serves is replaced only while all are healthy, so a bad change stops at the first pod. One that does not
 * serve is replaced regardless, which is how undoing that change heals it.
 *
 * @param settled whether the quorum is complete and no change of it is under way
 */
export function nextToReplace(members: readonly RolloutMember[], settled: boolean): string | undefined {
  if (members.some(({ present }) => !present)) return undefined;
  const outdated = members
    .filter((member) => member.outdated)
    .reverse()
    .sort((a, b) => Number(a.primary) - Number(b.primary));
  const broken = outdated.find(({ serving }) => !serving);
  if (broken) return broken.name;
  return settled && members.every(({ healthy }) => healthy) ? outdated[0]?.name : undefined;
}

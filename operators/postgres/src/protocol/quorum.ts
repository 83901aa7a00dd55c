import { ordinalOf } from "../api/names.ts";
import type { Plan } from "./plan.ts";
import { type ClusterRecord, isSameMember, type Member, NO_QUORUM, type Quorum, quorumInForce } from "./record.ts";

/** A standby that is attached to the primary through its slot. */
export interface Follower extends Member {
  readonly caughtUp: boolean;
  readonly flushed: bigint;
  /** Whether its WAL sender acknowledges commits, which shows that it has read the list of standbys. */
  readonly counted: boolean;
}

export type Policy = Pick<Plan, "replicas" | "synchronous" | "continueAlone" | "restoring">;

/** What the primary sees when it decides. */
export interface Replication {
  readonly followers: readonly Follower[];
  /** Whether the quorum in force is known to hold every commit made before it came into force. */
  readonly confirmed: boolean;
  /** Whether the quorum in force has lacked followers for longer than a reconnection takes. */
  readonly deserted: boolean;
}

/** The standbys that a cluster of this size waits for once all of them have joined. */
export function fullCount({ replicas, synchronous }: Policy): number {
  return synchronous ? Math.floor(replicas / 2) : 0;
}

/** Commits never wait for fewer standbys than before, unless the plan asks for that. */
export function keptCount(current: Quorum, policy: Policy): number {
  return Math.min(current.count, fullCount(policy));
}

export function mayGoOnAlone({ replicas, continueAlone }: Policy): boolean {
  return replicas === 2 && continueAlone;
}

/**
 * The list of quorums that the record should hold next, or nothing if it is right.
 * A change is first appended, and replaces the others only once it is confirmed.
 */
export function nextQuorums(record: ClusterRecord, policy: Policy, seen: Replication): readonly Quorum[] | undefined {
  const current = quorumInForce(record);
  const target = targetQuorum(current, policy, seen);
  // A quorum that too few standbys could answer would hang commits that the present one may still serve.
  if (!isSameQuorum(target, current) && isAttended(target, seen.followers)) {
    return [...record.quorums.filter((earlier) => !isSameQuorum(earlier, target)), target];
  }
  return record.quorums.length > 1 && seen.confirmed ? [current] : undefined;
}

function targetQuorum(current: Quorum, policy: Policy, { followers, deserted }: Replication): Quorum {
  if (!policy.synchronous) return NO_QUORUM;
  const joining = followers.filter((follower) => follower.caughtUp);
  // A standby that is merely down stays. A new volume takes over from the old one of its name once it has caught up.
  const byName = new Map(
    [...current.standbys, ...joining].map(({ name, incarnation }) => [name, { name, incarnation }]),
  );
  const standbys = [...byName.values()]
    .filter(({ name }) => ordinalOf(name) < policy.replicas)
    .sort((a, b) => ordinalOf(a.name) - ordinalOf(b.name));
  const kept = keptCount(current, policy);
  const count = Math.max(kept, Math.min(Math.floor((standbys.length + 1) / 2), fullCount(policy)));
  const target = standbys.length < kept ? current : { count, standbys };
  const alone = mayGoOnAlone(policy) && deserted && !isAttended(target, followers);
  return alone ? NO_QUORUM : target;
}

export function isSameQuorum(a: Quorum, b: Quorum): boolean {
  return (
    a.count === b.count &&
    a.standbys.length === b.standbys.length &&
    a.standbys.every((standby) => includes(b, standby))
  );
}

export function includes(quorum: Quorum, member: Member): boolean {
  return quorum.standbys.some((standby) => isSameMember(standby, member));
}

/** Whether enough of a quorum's standbys are following for commits to return. */
export function isAttended(quorum: Quorum, followers: readonly Follower[]): boolean {
  return followers.filter((follower) => follower.caughtUp && includes(quorum, follower)).length >= quorum.count;
}

/** Whether the quorum's standbys, and no others, acknowledge commits. Only then may its mark be taken. */
export function isObeyed(quorum: Quorum, followers: readonly Follower[]): boolean {
  return followers.every((follower) => !follower.counted || includes(quorum, follower));
}

/** Whether enough of the quorum's standbys have flushed everything up to `mark`. */
export function holds(quorum: Quorum, followers: readonly Follower[], mark: bigint): boolean {
  return followers.filter((follower) => includes(quorum, follower) && follower.flushed >= mark).length >= quorum.count;
}

/** A standby's `application_name`. It holds the term, so that it counts for one primary only. */
export function applicationName(term: number, incarnation: string): string {
  return `t${term}_${incarnation}`;
}

/** The value of `synchronous_standby_names`. */
export function standbyNames(term: number, { count, standbys }: Quorum): string {
  if (count === 0) return "";
  return `ANY ${count} (${standbys.map(({ incarnation }) => applicationName(term, incarnation)).join(", ")})`;
}

/** A standby runs with this, so that one promoted by mistake can acknowledge no commit. */
export const NOBODY: string = "ANY 1 (nobody)";

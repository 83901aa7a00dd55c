import type { Lease } from "../kinds/index.ts";
import type { Live } from "../schema/kind.ts";
import { microTime } from "../schema/time.ts";

/** The fields that client-go's leader election reads and writes. */
export type LeaseRecord = Live<typeof Lease>["spec"];

/** The record with which `identity` takes the lease, or renews it if it is the holder. */
export function heldBy(identity: string, old: LeaseRecord | undefined, seconds: number, now: number): LeaseRecord {
  const renewing = old?.holderIdentity === identity;
  return {
    ...old,
    holderIdentity: identity,
    leaseDurationSeconds: seconds,
    acquireTime: renewing ? old.acquireTime : microTime(now),
    renewTime: microTime(now),
    leaseTransitions: old ? (old.leaseTransitions ?? 0) + (renewing ? 0 : 1) : 0,
  };
}

export function released(old: LeaseRecord, now: number): LeaseRecord {
  return {
    ...old,
    holderIdentity: "",
    leaseDurationSeconds: 1,
    acquireTime: microTime(now),
    renewTime: microTime(now),
  };
}

/**
 * When the lease may be taken, on our monotonic clock. Its own times are never compared with ours, as clocks differ:
 * it lasts for its stated duration from when we saw it change.
 */
export function freeAt(identity: string, record: LeaseRecord | undefined, changedAt: number): number {
  if (!record?.holderIdentity || record.holderIdentity === identity) return changedAt;
  return changedAt + (record.leaseDurationSeconds ?? 0) * 1000;
}

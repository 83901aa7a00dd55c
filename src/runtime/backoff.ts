export interface BackoffPolicy {
  readonly firstMs: number;
  readonly capMs: number;
  /** Up to this share of the delay is added at random, so that many clients do not return together. */
  readonly jitter?: number;
}

/** The delay after `failures` failures in a row (1 for the first): doubling up to the cap. */
export function backoffMs(policy: BackoffPolicy, failures: number): number {
  const delay = Math.min(policy.capMs, policy.firstMs * 2 ** (failures - 1));
  return delay * (1 + (policy.jitter ?? 0) * Math.random());
}

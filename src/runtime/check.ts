/** A part of the operator that is not working. */
export interface Outage {
  /** When the first failure came, on the monotonic clock. */
  readonly since: number;
  readonly error: unknown;
}

/** One line of `/readyz` and `/healthz`. */
export interface Check {
  readonly name: string;
  /** What it is doing, in a word or two. */
  readonly state: string;
  readonly ready: boolean;
  readonly outage?: Outage | undefined;
}

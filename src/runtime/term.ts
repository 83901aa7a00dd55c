/** A stretch of time in which this process may write: one unbroken hold of the lease, or its whole life without one. */
export interface Term {
  /** Aborts when the term ends. */
  readonly signal: AbortSignal;
  /** Throws unless the term still holds. It looks at the clock, since a paused process runs its timers late. */
  assertValid(): void;
}

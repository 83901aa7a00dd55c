import type { MemberState } from "../protocol/report.ts";
import type { Situation } from "../protocol/situation.ts";

export const PACE_MS = { hurried: 15, starting: 100, resting: 1000 } as const;
/** A member looks often for this long after a change of leader or phase. */
const HURRY_MS = 3000;
const QUIET_MS = 2000;

/** How long a member that has nothing to do waits before it looks again. News from the others ends the wait early. */
export function pauseAfter(state: MemberState, { self, server, waitedMs }: Situation): number {
  const settled = state === "Serving" || state === "Streaming";
  if (settled || (waitedMs > HURRY_MS && state !== "Starting")) return PACE_MS.resting;
  // Only these wait for their own server, which sends no news.
  const findsVote = self.promised?.election !== undefined && !self.promised.election.winner && !server?.position;
  const urgent = state === "Promoting" || (findsVote && server?.answers === true);
  return urgent && waitedMs >= 0 ? PACE_MS.hurried : PACE_MS.starting;
}

/**
 * Each report sets the API server and several controllers to work, just when a young election needs the machines.
 * One of an earlier term can stand meanwhile, since the controller believes nothing that it says.
 */
export function keepsQuiet({ self: { promised }, waitedMs }: Situation, reportedTerm: number | undefined): boolean {
  const young = promised?.election !== undefined && waitedMs >= 0 && waitedMs < QUIET_MS;
  return young && reportedTerm !== undefined && reportedTerm < promised.term;
}

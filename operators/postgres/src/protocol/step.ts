import { childNames, claimName, ordinalOf } from "../api/names.ts";
import { adoptRestored, keepReplaced } from "./adoption.ts";
import type { Beat } from "./beat.ts";
import { follow } from "./following.ts";
import { lead, takeOffice } from "./leading.ts";
import { type ClusterRecord, isKnownSystem, isSameMember } from "./record.ts";
import type { Problem } from "./report.ts";
import { type Action, type ActiveRecord, leaderEntry, type Situation, swap, waiting } from "./situation.ts";
import { leaveSystem, upgradeStep } from "./upgrade.ts";

/**
 * What a member does next. The agent and the simulator both look, ask this, carry the answer out, and look again.
 * Only `initialize` makes a database, and nothing else happens under a record until that is on the member's volume.
 */
export function nextStep(situation: Situation): Action {
  const { self, server } = situation;
  const record = newestRecord(situation.lease, self.promised, situation.peers);
  if (!isActive(record)) return bootstrap(situation, record);

  const misfit = misfitOf(situation, record);
  if (misfit) return server ? { do: "stop", how: "fast" } : misfit;
  const leaving = keepReplaced(situation, record) ?? leaveSystem(situation, record);
  if (leaving) return leaving;
  if (record.serial !== self.promised?.serial || record.system.id !== self.promised.system?.id) {
    return { do: "promise", record };
  }
  const changing = adoptRestored(situation, record) ?? upgradeStep(situation, record);
  if (changing) return changing;
  if (!record.election) return record.primary.name === self.name ? lead(situation, record) : follow(situation, record);
  return isSameMember(self, record.election.winner) ? takeOffice(situation, record) : follow(situation, record);
}

/** Every copy of the record was once in the Lease, so the newest can be trusted wherever it comes from. */
export function newestRecord(
  lease: ClusterRecord,
  promised: ClusterRecord | undefined,
  peers: readonly Beat[],
): ClusterRecord {
  const newer = (known: ClusterRecord, other: ClusterRecord | undefined): ClusterRecord =>
    other && other.serial > known.serial && isKnownSystem(other, known.system?.id) ? other : known;
  return peers.reduce((known, peer) => newer(known, peer.record), newer(lease, promised));
}

export function isActive(record: ClusterRecord): record is ActiveRecord {
  return record.system !== undefined && record.primary !== undefined;
}

export function staleRecord(cluster: string): Problem {
  const lease = childNames(cluster).record;
  return {
    reason: "RecordStale",
    message: `Lease ${lease} is older than its volume. Delete the Lease to have it rebuilt`,
  };
}

function misfitOf({ self }: Situation, record: ActiveRecord): Action | undefined {
  const { system } = record;
  if (self.data && !isKnownSystem(record, self.data.system.id)) {
    return waiting(
      "ForeignData",
      `its volume holds database system ${self.data.system.id}, and this cluster is ${system.id}. Nothing was changed. Put the right volume back, or delete claim ${claimName(self.name)} and the pod to give that data up`,
    );
  }
  if (self.majors.includes(system.major)) return undefined;
  return waiting(
    "WrongMajor",
    `the data is PostgreSQL ${system.major}, and the pod is set up for ${self.majors.join(" and ")}`,
  );
}

function bootstrap(situation: Situation, record: ClusterRecord): Action {
  const { self, server } = situation;
  const stale: Action = { do: "rest", state: "Waiting", problem: staleRecord(self.cluster) };
  if (server) return { do: "stop", how: "fast" };
  if (situation.policy.restoring && !record.primary) return waiting("Restoring", "the data has not been restored yet");
  if (record.system || self.promised) return stale;
  const won = isSameMember(self, record.primary);
  if (self.data) return (won ? swap(situation, record, { system: self.data.system }) : undefined) ?? stale;
  if (won) return { do: "initialize" };
  // The first pod is the last that scaling down removes. A claim with no system id has served nobody, so it may be retaken.
  const claim = ordinalOf(self.name) === 0 ? swap(situation, record, { primary: leaderEntry(self) }) : undefined;
  return claim ?? waiting("Bootstrapping", "the first member has not made the database yet");
}

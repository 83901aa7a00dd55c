import { claimName, ordinalOf } from "../api/names.ts";
import { isElectorate, nextTerm } from "./election.ts";
import { holds, includes, isAttended, isObeyed, isSameQuorum, keptCount, mayGoOnAlone, nextQuorums } from "./quorum.ts";
import { isSameMember, leaderOf, NO_QUORUM, type Quorum, quorumInForce } from "./record.ts";
import type { Problem } from "./report.ts";
import { type Action, type ActiveRecord, leaderEntry, type Situation, swap, waiting } from "./situation.ts";

/** How long a standby may take to attach before the leader of two goes on without it. */
const DESERTED_AFTER_MS = 5000;

const STARTING: Action = { do: "rest", state: "Starting" };

/** The next step of the winner of an election, which acknowledges nothing until the record makes it the primary. */
export function takeOffice(situation: Situation, record: ActiveRecord): Action {
  const { self, server, policy, peers, waitedMs } = situation;
  const { term } = record;
  // A promotion that was cut short may have left the data on either timeline. Another election finds out which.
  if (!server?.answers || leaderOf(record)?.address !== self.address) return nextTerm(situation, record) ?? STARTING;
  if (self.lineage?.term !== term) return { do: "note", lineage: { term, as: "leader" } };
  if (server.mode.as === "standby") {
    if (!server.mode.open) return { do: "promote", term };
    return { do: "run", mode: { as: "standby", upstream: undefined, open: false } };
  }
  const { mark, followers = [] } = server;
  if (mark === undefined) return { do: "mark" };
  // Activation ends the way back.
  if (record.upgrade && server.unfit) return { do: "rest", state: "Promoting", problem: server.unfit };

  // Those left out are free to rewind, and join later as any new standby does.
  const standbys = followers
    .filter(({ flushed }) => flushed >= mark)
    .map(({ name, incarnation }) => ({ name, incarnation }));
  const count = keptCount(quorumInForce(record), policy);
  const deserted = peers.every(({ failing }) => failing) || waitedMs >= DESERTED_AFTER_MS;
  // After an upgrade the standby is not away but copying, and until it has done so its old data is the second copy.
  const alone = mayGoOnAlone(policy) && deserted && !record.upgrade;
  const quorum = count > 0 && standbys.length >= count ? { count, standbys } : NO_QUORUM;
  const upgraded = record.upgrade && { upgrade: undefined, upgradeAttempts: undefined, unanalyzed: true };
  const office = { primary: leaderEntry(self), election: undefined, quorums: [quorum], ...upgraded };
  const activation = quorum.count === count || alone ? swap(situation, record, office) : undefined;
  const message = `it has won the election, and admits no client until ${count} of the others follow it`;
  return activation ?? { do: "rest", state: "Promoting", problem: { reason: "AwaitingStandbys", message } };
}

/** The next step of the member whose name the record gives as the primary's, when there is no election. */
export function lead(situation: Situation, record: ActiveRecord): Action {
  const { self, server, policy } = situation;
  const { term } = record;
  if (!self.data || self.data.standby || !isSameMember(self, record.primary)) {
    if (server) return { do: "stop", how: "immediate" };
    const found = self.data ? "is not the one that last served as primary" : "is empty";
    return waiting(
      "PrimaryDataMissing",
      `it is the primary, and its volume ${found}. No new database is made in its place: unless a standby can take over, put the volume of claim ${claimName(self.name)} back`,
    );
  }
  if (self.lineage?.term !== term) return { do: "note", lineage: { term, as: "leader" } };
  // The standbys are still attached, so they get all WAL, and this member can follow any of them as it is.
  if (record.successor) return server ? { do: "stop", how: "fast" } : (nextTerm(situation, record) ?? STARTING);
  if (record.primary.address !== self.address)
    return swap(situation, record, { primary: leaderEntry(self) }) ?? STARTING;

  const quorum = quorumInForce(record);
  const open = server?.mode.open ?? false;
  if (server?.mode.as !== "primary" || !server.mode.quorum || !isSameQuorum(server.mode.quorum, quorum)) {
    // A winner has acknowledged nothing and admitted nobody, so the mark of its election still stands.
    const promoted = server?.mode.as === "primary" && !server.mode.quorum && !server.unfit;
    const held = promoted && server.mark !== undefined && holds(quorum, server.followers ?? [], server.mark);
    return { do: "run", mode: { as: "primary", term, quorum, open: open || held } };
  }
  if (!server.answers) return STARTING;
  if (server.mustRestart) return { do: "stop", how: "fast" };
  const { mark, unfit, collation, followers = [], unattendedMs = 0 } = server;
  if (mark === undefined && isObeyed(quorum, followers)) return { do: "mark" };
  const confirmed = mark !== undefined && holds(quorum, followers, mark);
  // Recovery has made commits visible that were still waiting for standbys. Nobody may see them before those have them.
  if (!open && confirmed && !unfit) return { do: "run", mode: { as: "primary", term, quorum, open: true } };

  const quorums = nextQuorums(record, policy, { followers, confirmed, deserted: unattendedMs > DESERTED_AFTER_MS });
  const successor = confirmed ? successorOf(situation, quorum) : undefined;
  const reordered = !unfit && collation !== record.collation;
  const changes = [
    reordered && { collation },
    quorums && { quorums },
    successor !== undefined && { successor },
    record.unanalyzed && server.analyzed && { unanalyzed: undefined },
  ];
  const change = changes.find(Boolean);
  const problem = unfit ?? (isAttended(quorum, followers) ? undefined : awaitingStandbys(quorum, open));
  const swapping = change ? swap(situation, record, change) : undefined;
  return swapping ?? { do: "rest", state: open ? "Serving" : "Starting", problem };
}

/** Whether a member whose pod is being deleted has yet to hand over, and so must run on. */
export function isHandingOver(situation: Situation): boolean {
  const { self, peers } = situation;
  const record = self.promised;
  if (!record || !isSameMember(self, record.primary) || record.upgrade) return false;
  if (!record.election && !record.successor) return successorOf(situation, quorumInForce(record)) !== undefined;
  const staying = peers.filter(({ willing, failing }) => willing && !failing);
  return staying.some(({ name }) => name === record.successor) && !(record.election && isElectorate(record, staying));
}

/** Whom a primary makes way for, if it is leaving, is being scaled away or can admit no client. */
function successorOf({ self, server, policy, peers }: Situation, quorum: Quorum): string | undefined {
  if (ordinalOf(self.name) < policy.replicas && !server?.unfit && !self.leaving) return undefined;
  const able = (server?.followers ?? []).filter(
    (follower) =>
      follower.caughtUp &&
      (quorum.count === 0 || includes(quorum, follower)) &&
      peers.some((peer) => isSameMember(peer, follower) && peer.willing && !peer.failing),
  );
  // The first ordinals are the last that scaling down removes.
  return able.sort((a, b) => ordinalOf(a.name) - ordinalOf(b.name))[0]?.name;
}

function awaitingStandbys({ count, standbys }: Quorum, open: boolean): Problem {
  const needed = `${count} of ${standbys.map(({ name }) => name).join(", ")}`;
  return {
    reason: "AwaitingStandbys",
    message: `${open ? "commits wait for" : "it admits no client without"} ${needed}`,
  };
}

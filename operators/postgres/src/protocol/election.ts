import { ordinalOf } from "../api/names.ts";
import { type Beat, SILENCE_MS } from "./beat.ts";
import { keptCount, mayGoOnAlone } from "./quorum.ts";
import { type ClusterRecord, isSameMember, leaderOf, type Member, type Quorum, quorumInForce } from "./record.ts";
import { type Action, leaderEntry, type Self, type Situation, swap } from "./situation.ts";
import { comparePositions, type Position } from "./wal.ts";

/** How long a member that could win leaves the term to a better one. */
const COURTESY_MS = 2000;

type Voter = Beat & { readonly vote: Position };

/** So many of its standbys include one with every commit, and leave too few to acknowledge another. */
function votesNeeded({ count, standbys }: Quorum): number {
  return standbys.length - count + 1;
}

/** Whether these members, once fenced, hold every acknowledged commit and keep the primary from acknowledging more. */
export function isElectorate(record: ClusterRecord, members: readonly Member[]): boolean {
  const has = (wanted: Member | undefined): boolean => members.some((member) => isSameMember(member, wanted));
  return has(record.primary) || record.quorums.every((each) => each.standbys.filter(has).length >= votesNeeded(each));
}

export function describeElectorate({ primary, quorums }: ClusterRecord): string {
  const old = `${primary?.name} with its data`;
  if (quorums.some(({ count }) => count === 0)) return `${old}, which alone is sure to hold every commit`;
  const sets = quorums.map((each) => `${votesNeeded(each)} of ${each.standbys.map(({ name }) => name).join(", ")}`);
  return `${old}, or ${sets.join(" and ")} with theirs`;
}

/** Whether the data can be started as it is. */
export function isUsable({ data, lineage }: Self, term: number): boolean {
  return data !== undefined && lineage?.as !== "rewinding" && (lineage?.as !== "rewound" || lineage.term === term);
}

export function missesLeader({ self, peers, waitedMs }: Situation, record: ClusterRecord): boolean {
  const leader = leaderOf(record);
  if (!leader || isSameMember(self, leader)) return false;
  const heard = peers.find((peer) => isSameMember(peer, leader));
  return heard ? heard.failing : waitedMs >= SILENCE_MS;
}

/** What a member tells the others. `stalled` is its own verdict on its server. */
export function beatOf(situation: Situation, stalled: boolean): Beat {
  const { self, server, policy } = situation;
  const { name, incarnation, promised: record } = self;
  const usable = record !== undefined && isUsable(self, record.term) && self.data?.system.id === record.system?.id;
  const voting = usable && record.election !== undefined && !record.election.winner;
  return {
    format: 1,
    name,
    incarnation,
    record,
    failing: stalled || !usable,
    suspects: usable && missesLeader(situation, record),
    vote: voting ? server?.position : undefined,
    willing: ordinalOf(name) < policy.replicas && !server?.unfit && !self.leaving,
  };
}

export function nextTerm(situation: Situation, record: ClusterRecord): Action | undefined {
  return swap(situation, record, endOfTerm(record));
}

/** An upgrade whose data the record does not name yet is the work of one primary, and ends with its term. */
export function endOfTerm({ term, upgrade }: ClusterRecord): Partial<ClusterRecord> {
  return { term: term + 1, election: {}, upgrade: upgrade?.from && upgrade };
}

/** The pre-vote: a term ends only if enough members to elect another leader miss this one. */
export function callElection(situation: Situation, record: ClusterRecord): Action | undefined {
  if (!missesLeader(situation, record) || !hearsEnough(situation, record)) return undefined;
  const doubters = beatsIn(situation, record).filter(({ suspects }) => suspects);
  return isElectorate(record, doubters) ? nextTerm(situation, record) : undefined;
}

/** A member takes the term once an electorate is fenced whose WAL ends no later than its own. */
export function claimTerm(situation: Situation, record: ClusterRecord): Action | undefined {
  const { self, waitedMs } = situation;
  const voters = beatsIn(situation, record).filter((beat): beat is Voter => beat.vote !== undefined);
  const own = voters.find((voter) => voter.name === self.name);
  if (!own || !hearsEnough(situation, record)) return undefined;
  const behind = voters.filter(({ vote }) => comparePositions(vote, own.vote) <= 0);
  if (!isElectorate(record, behind)) return undefined;

  const merit = ({ name, willing }: Beat): number =>
    (willing ? 100 : 0) + (name === record.primary?.name ? 0 : 10) - ordinalOf(name);
  const best = voters.every((other) => (comparePositions(own.vote, other.vote) || merit(own) - merit(other)) >= 0);
  const first = record.successor === undefined ? best : record.successor === self.name;
  if (!first && waitedMs < COURTESY_MS) return undefined;
  return swap(situation, record, { election: { winner: leaderEntry(self) }, successor: undefined });
}

function beatsIn(situation: Situation, record: ClusterRecord): Beat[] {
  return [beatOf(situation, false), ...situation.peers].filter(
    (beat) => beat.record?.term === record.term && beat.record.system?.id === record.system?.id,
  );
}

/** A member that is cut off from those it would need as standbys must not keep taking terms from them. */
function hearsEnough({ peers, policy }: Situation, record: ClusterRecord): boolean {
  return mayGoOnAlone(policy) || peers.length >= keptCount(quorumInForce(record), policy);
}

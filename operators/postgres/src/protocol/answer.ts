import { endOfTerm } from "./election.ts";
import { includes } from "./quorum.ts";
import { type ClusterRecord, type Leader, NO_QUORUM, quorumInForce, revised } from "./record.ts";
import type { Report } from "./report.ts";
import type { Request } from "./request.ts";

/** One of the members that the spec asks for. */
export interface Candidate {
  readonly name: string;
  readonly address: string | undefined;
  readonly report: Report | undefined;
}

/** A request is accepted if there is a next record. */
export interface Answer {
  readonly message: string;
  readonly next?: ClusterRecord;
}

/** Writes wait while the successor replays, so one that is this far behind is refused. */
const MOST_LAG_MIB = 256;

/** What a member reports when no primary can be had without loss. */
const STRANDED: readonly string[] = ["AwaitingVoters", "PrimaryDataMissing"];

export function answer(request: Request, record: ClusterRecord, candidates: readonly Candidate[]): Answer {
  if (request.term !== record.term) {
    return { message: `It was made for term ${request.term}, and the cluster is in term ${record.term}` };
  }
  const named = candidates.filter(({ name }) => name === (request.member ?? name));
  if (named.length === 0) return { message: `${request.member} is not one of ${namesOf(candidates)}` };
  const { message, next } = (request.action === "switchover" ? switchOver : promote)(record, named, candidates);
  return next ? { message, next: { ...next, request: request.id } } : { message };
}

/** The primary stops once the standbys have all its WAL, and the election that follows is an ordinary one. */
export function makingWayFor(successor: string, record: ClusterRecord): ClusterRecord {
  return revised(record, { successor });
}

function switchOver(record: ClusterRecord, named: readonly Candidate[], all: readonly Candidate[]): Answer {
  if (record.election || record.successor) return { message: "A change of primary is under way already" };
  if (record.upgrade) return { message: "A major upgrade is under way" };
  const primary = all.find(({ name }) => name === record.primary?.name)?.report;
  if (primary?.state !== "Serving" || primary.term !== record.term) return { message: "The primary does not serve" };

  const lagOf = ({ name }: Candidate): number | undefined => primary.followers?.[name];
  const objectionTo = (candidate: Candidate): string | undefined => {
    const { name, report } = candidate;
    const [lag, quorum] = [lagOf(candidate), quorumInForce(record)];
    if (name === record.primary?.name) return `${name} is the primary`;
    if (report?.problem) return `${name}: ${report.problem.message}`;
    if (report?.state !== "Streaming" || lag === undefined) return `${name} does not stream from the primary`;
    if (lag >= MOST_LAG_MIB) return `${name} has ${lag} MiB or more to replay`;
    const counts = quorum.count === 0 || includes(quorum, { name, incarnation: report.incarnation ?? "" });
    return counts ? undefined : `${name} has not caught up yet`;
  };
  const [best] = named.filter((each) => !objectionTo(each)).sort((a, b) => (lagOf(a) ?? 0) - (lagOf(b) ?? 0));
  if (!best) return { message: `No standby can take over: ${named.map(objectionTo).join(". ")}` };
  return { message: `${record.primary?.name} makes way for ${best.name}`, next: makingWayFor(best.name, record) };
}

function promote(record: ClusterRecord, named: readonly Candidate[]): Answer {
  const [{ name = "", address = undefined, report = undefined } = {}, another] = named;
  if (another) return { message: `Name the member to promote: one of ${namesOf(named)}` };
  if (!report?.incarnation || !address) return { message: `${name} does not run` };
  if (!report.data || report.data.system.id !== record.system?.id) return { message: `${name} does not hold the data` };
  if (report.term !== record.term || !STRANDED.includes(report.problem?.reason ?? "")) {
    return { message: `${name} is not waiting for members that are gone, so no loss needs to be accepted` };
  }
  // The last primary is an electorate by itself, and without a quorum it needs no standby to take office.
  const primary: Leader = { name, incarnation: report.incarnation, address };
  const election = { ...endOfTerm(record), successor: name };
  return {
    message: `${name} is promoted, and any commit that it lacks is given up`,
    next: revised(record, { ...election, primary, quorums: [NO_QUORUM] }),
  };
}

function namesOf(candidates: readonly Candidate[]): string {
  return candidates.map(({ name }) => name).join(", ");
}

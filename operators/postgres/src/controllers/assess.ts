import type { Live, StatusDraft } from "trimtab";
import type { StatefulSet } from "trimtab/kinds";
import type { PostgresCluster } from "../api/postgres-cluster.ts";
import { describeElectorate } from "../protocol/election.ts";
import type { Plan } from "../protocol/plan.ts";
import { fullCount } from "../protocol/quorum.ts";
import { type ClusterRecord, isSameMember, quorumInForce } from "../protocol/record.ts";
import type { Problem } from "../protocol/report.ts";
import { nextToReplace } from "../protocol/rollout.ts";
import { reachedSystem } from "../protocol/upgrade.ts";
import type { Seat } from "./members.ts";

/** Everything that a pass has seen of a cluster. */
export interface Seen {
  readonly plan: Plan;
  /** The revision of the plan and the credentials that the agents should have taken in. */
  readonly revision: string;
  readonly record: ClusterRecord | undefined;
  readonly statefulSet: Live<typeof StatefulSet> | undefined;
  readonly seats: readonly Seat[];
  /** Whether pods may be restarted for a change that the owner did not make. */
  readonly inWindow: boolean;
  readonly now: Date;
}

export interface Assessment {
  readonly status: StatusDraft<typeof PostgresCluster>;
  /** The pod to delete now, and why. */
  readonly replace: { readonly seat: Seat; readonly why: string } | undefined;
  /** The pods that are left as they are, though the operator would make them otherwise. */
  readonly held: readonly string[];
  /** When a pod that has just become unready would count as broken. */
  readonly recheck: Date | undefined;
  /** What only the owner can mend. */
  readonly stalled: Problem | undefined;
  /** Why the cluster is not Ready, if it is not. */
  readonly waiting: Problem | undefined;
}

/** A member's problems that no waiting cures. */
const LASTING: readonly string[] = [
  "PrimaryDataMissing",
  "ForeignData",
  "Diverged",
  "RecordStale",
  "WrongImage",
  "CollationChanged",
  "VolumeFull",
];

/** Readiness trails an election, and a pod that is replaced for that could be the one that commits wait for. */
const LAPSE_MS = 30_000;

export function assess(seen: Seen): Assessment {
  const { plan, record, revision } = seen;
  const seats = seen.seats.map((seat) => corroborated(seat, seen));
  const wanted = seats.slice(0, plan.replicas);
  const leaving = seats.slice(plan.replicas).filter(({ pod }) => pod);
  const rejected = wanted.find(({ report }) => report?.revision === revision && report.rejected)?.report?.rejected;
  const lasting = wanted.find(({ problem }) => problem && LASTING.includes(problem.reason));
  const settled = isSettled(seen, wanted);

  const template = currentTemplate(seen.statefulSet);
  const differs = ({ pod }: Seat): boolean =>
    pod !== undefined && template !== undefined && pod.metadata.labels?.["controller-revision-hash"] !== template;
  const wishes = Object.entries(seen.statefulSet?.spec.template.metadata?.annotations ?? {});
  // A pod whose agent does not run serves nobody, and may be waiting for the very change.
  const isHeld = ({ pod, report }: Seat): boolean =>
    !seen.inWindow &&
    report !== undefined &&
    wishes.every(([key, value]) => pod?.metadata.annotations?.[key] === value);
  const whyOutdated = (seat: Seat): string | undefined => {
    const { report } = seat;
    if (differs(seat) && !isHeld(seat)) return "its template has changed";
    // A restart would only show the next member what the first has already rejected.
    const pending = rejected || report?.revision !== revision ? [] : (report.pendingRestart ?? []);
    return pending.length > 0 ? `${pending.join(", ")} can change only at a start` : undefined;
  };
  const isHealthy = ({ ready, problem, report }: Seat): boolean =>
    ready && !problem && (report?.state === "Serving" || report?.state === "Streaming");
  const isCurrent = (seat: Seat): boolean => seat.report?.revision === revision;
  const lapseEnds = ({ pod, report }: Seat): Date | undefined => {
    const since = pod?.status?.conditions?.find(({ type, status }) => type === "Ready" && status !== "True");
    const end = new Date(Date.parse(since?.lastTransitionTime ?? "") + LAPSE_MS);
    return report?.term !== undefined && end > seen.now ? end : undefined;
  };
  const members = wanted.map((seat, ordinal) => ({
    name: seat.name,
    primary: seat.name === record?.primary?.name,
    present: seat.pod !== undefined && !seat.pod.metadata.deletionTimestamp,
    // A member that takes part in an election is left to it.
    serving:
      seen.seats[ordinal]?.ready === true ||
      (record?.election !== undefined && seat.report?.term !== undefined) ||
      lapseEnds(seat) !== undefined,
    healthy: isHealthy(seat) && isCurrent(seat),
    outdated: whyOutdated(seat) !== undefined,
  }));
  const next = template && record && !record.upgrade ? nextToReplace(members, settled) : undefined;
  const seat = wanted.find(({ name }) => name === next);

  const outdated = wanted.filter(whyOutdated);
  const unwell = wanted.filter((each) => !isHealthy(each));
  const catalog = wanted.find(({ name }) => name === record?.primary?.name)?.report?.catalog;
  const waits: (Problem | false | undefined)[] = [
    record?.election && failingOver(record),
    record?.successor !== undefined && {
      reason: "SwitchingOver",
      message: `The primary makes way for ${record.successor}`,
    },
    unwell.length > 0 && describe(unwell, outdated.length > 0),
    outdated.length > 0 && { reason: "RollingOut", message: `${namesOf(outdated)} will be restarted, one at a time` },
    !wanted.every(isCurrent) && { reason: "Configuring", message: "The servers are taking in the latest settings" },
    !settled && { reason: "ChangingQuorum", message: "The set of standbys that commits wait for is changing" },
    leaving.length > 0 && { reason: "ScalingDown", message: `${namesOf(leaving)} will be removed` },
    !template && { reason: "RollingOut", message: "The StatefulSet is being updated" },
    catalog?.problem !== undefined && { reason: "CatalogFailing", message: catalog.problem },
    catalog?.pending && {
      reason: "Configuring",
      message: "The roles, databases and extensions are being brought up to date",
    },
  ];
  return {
    status: statusOf(record, [...wanted, ...leaving]),
    replace: seat && { seat, why: whyOutdated(seat) ?? "" },
    held: wanted.filter((each) => differs(each) && !whyOutdated(each)).map(({ name }) => name),
    recheck: outdated.map(lapseEnds).find(Boolean),
    stalled: rejected
      ? { reason: "SettingsRejected", message: `${rejected}. The last accepted settings stay in force` }
      : lasting && describe([lasting], false),
    waiting: waits.find((wait): wait is Problem => Boolean(wait)),
  };
}

/** A member that is cut off leaves its last report standing. The record and the primary know better. */
function corroborated(seat: Seat, { record, seats }: Seen): Seat {
  const { name, report } = seat;
  if (!record || report?.term === undefined) return seat;
  const overruled = (reason: string, message: string): Seat => ({
    ...seat,
    report: { ...report, state: "Waiting" },
    problem: { reason, message },
  });
  if (report.term < record.term) {
    // It may have no room to note the new term in.
    if (report.problem?.reason === "VolumeFull")
      return { ...overruled("VolumeFull", report.problem.message), ready: false };
    return { ...overruled("MemberSilent", "it has not reported since the last election"), ready: false };
  }
  const primary = seats.find((each) => each.name === record.primary?.name)?.report;
  const detached =
    report.state === "Streaming" && primary?.term === record.term && primary.followers && !(name in primary.followers);
  return detached ? overruled("NotStreaming", `${record.primary?.name} has no connection from it`) : seat;
}

function failingOver(record: ClusterRecord): Problem {
  const winner = record.election?.winner?.name;
  const message = winner
    ? `${winner} has won the election, and takes writes once enough standbys follow it`
    : `A new primary is being elected, which needs ${describeElectorate(record)}`;
  return { reason: "FailingOver", message };
}

/** The revision that pods should be of, once the StatefulSet's controller has seen its latest spec. */
function currentTemplate(statefulSet: Seen["statefulSet"]): string | undefined {
  const observed = statefulSet?.status?.observedGeneration === statefulSet?.metadata.generation;
  return observed ? statefulSet?.status?.updateRevision : undefined;
}

/** Whether one quorum is in force, of exactly the standbys that are wanted. */
function isSettled({ plan, record }: Seen, wanted: readonly Seat[]): boolean {
  if (record?.quorums.length !== 1 || record.election || record.successor) return false;
  const { count, standbys } = quorumInForce(record);
  const expected = plan.synchronous ? plan.replicas - 1 : 0;
  const members = wanted.filter((seat) => isSynchronous(record, seat));
  return count === fullCount(plan) && standbys.length === expected && members.length === expected;
}

function isSynchronous(record: ClusterRecord | undefined, { name, report }: Seat): boolean {
  const self = { name, incarnation: report?.incarnation ?? "" };
  return record !== undefined && quorumInForce(record).standbys.some((standby) => isSameMember(standby, self));
}

function describe(seats: readonly Seat[], rolling: boolean): Problem {
  const message = seats.map((seat) => `${seat.name}: ${messageFor(seat)}`).join(". ");
  const reason = seats[0]?.problem?.reason ?? "MembersStarting";
  return { reason, message: rolling ? `${message}. The rollout goes on when every pod works` : message };
}

function messageFor({ problem, report }: Seat): string {
  const state = report?.state ?? "Waiting";
  return (
    problem?.message ?? (state === "Serving" || state === "Streaming" ? "its pod is not ready" : state.toLowerCase())
  );
}

function namesOf(seats: readonly Seat[]): string {
  return seats.map(({ name }) => name).join(", ");
}

function statusOf(record: ClusterRecord | undefined, seats: readonly Seat[]): Assessment["status"] {
  const system = record && reachedSystem(record);
  const primary =
    record?.system && !record.election ? seats.find(({ name }) => name === record.primary?.name) : undefined;
  return {
    replicas: seats.filter(({ pod }) => pod).length,
    readyReplicas: seats.filter(({ ready }) => ready).length,
    members: seats.map((seat) => ({
      name: seat.name,
      role: record?.system && (seat === primary ? "Primary" : "Standby"),
      state: seat.report?.state ?? "Waiting",
      ready: seat.ready,
      synchronous: isSynchronous(record, seat),
      lagMiB: primary?.report?.followers?.[seat.name],
      message: seat.problem?.message,
    })),
    // What status knows of the database outlives the record, and then keeps a new one from being made.
    ...(system && {
      primary: record.election ? undefined : record.primary?.name,
      term: record.term,
      systemId: system.id,
      major: system.major,
      copies: 1 + Math.min(...record.quorums.map(({ count }) => count)),
    }),
    ...(primary?.report?.version && { version: primary.report.version }),
  };
}

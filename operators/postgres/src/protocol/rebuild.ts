import { claimName } from "../api/names.ts";
import { BLANK_RECORD, type ClusterRecord, isKnownSystem, isSameMember, type Member, NO_QUORUM } from "./record.ts";
import type { Report } from "./report.ts";

/** A member that has a claim. */
export interface Witness {
  readonly name: string;
  /** Whether the StatefulSet runs a pod for it. Scaling down leaves claims that have none. */
  readonly expected: boolean;
  readonly address: string | undefined;
  readonly report: Report | undefined;
}

export type Rebuilt = { readonly record: ClusterRecord } | { readonly missing: string };

/**
 * The record for a cluster that has none, or what is missing to know it.
 * It is blank, which allows `initdb`, only if nothing suggests that a database ever existed.
 *
 * @param knownSystem the system id that the cluster's status remembers
 */
export function rebuildRecord(witnesses: readonly Witness[], knownSystem: string | undefined): Rebuilt {
  const silent = witnesses.filter(({ report }) => report?.problem?.reason !== RECORD_MISSING);
  const awaited = silent.filter(({ expected }) => expected);
  if (awaited.length > 0) return { missing: `a report from ${namesOf(awaited)}` };

  const upgrading = recordOfUpgrade(witnesses, knownSystem);
  if (upgrading) return { record: upgrading };

  const holders = witnesses.filter(({ report }) => report?.data);
  if (holders.length === 0) {
    if (silent.length > 0)
      return { missing: `a look at ${claimsOf(silent)}: raise replicas, or delete what is not needed` };
    const known = knownSystem ?? witnesses.find(({ report }) => report?.lastRecord)?.report?.lastRecord?.system?.id;
    if (known) return { missing: `a volume that holds database system ${known}. Every volume is empty` };
    return { record: BLANK_RECORD };
  }

  const latest = holders
    .map(({ report }) => (report?.lastRecord?.system?.id === report?.data?.system.id ? report?.lastRecord : undefined))
    .reduce((a, b) => ((b?.serial ?? -1) > (a?.serial ?? -1) ? b : a));
  // No commit was acknowledged since, unless by a winner whose volume would now say so.
  if (latest?.election && (knownSystem ?? latest.system?.id) === latest.system?.id) {
    const { winner } = latest.election;
    if (!winner || holders.some(({ report }) => report?.incarnation === winner.incarnation)) return { record: latest };
  }

  const leaders = holders.filter(({ report }) => !report?.data?.standby);
  const [leader] = leaders;
  if (!leader?.report?.data) return { missing: "the primary's volume. Only standbys' were found" };
  if (!leader.report.incarnation || !leader.address) return { missing: `a report from ${leader.name}` };
  if (leaders.length > 1) return { missing: `a choice between ${claimsOf(leaders)}, which each hold a primary's data` };

  const { incarnation, data, lastRecord } = leader.report;
  if (knownSystem && knownSystem !== data.system.id) {
    return { missing: `database system ${knownSystem}. ${leader.name} holds ${data.system.id}` };
  }
  const primary = { name: leader.name, incarnation, address: leader.address };
  // A standby of another primary, or of this one before it was restored, may be ahead of it.
  const strangers = holders.filter(
    (holder) => holder !== leader && !isSameMember(primary, holder.report?.lastRecord?.primary),
  );
  if (strangers.length > 0) {
    return {
      missing: `the volume that ${namesOf(strangers)} followed. To go on with what ${leader.name} holds now, and lose anything newer, delete ${claimsOf(strangers)} and those pods`,
    };
  }
  const own = isSameMember(primary, lastRecord?.primary);
  const base = lastRecord ?? BLANK_RECORD;
  const serial = own ? base.serial : (latest?.serial ?? 0) + 1;
  return { record: { ...base, serial, primary, system: data.system, quorums: own ? base.quorums : [NO_QUORUM] } };
}

/** No commit is acknowledged during an upgrade, unless by a leader whose volume would say that it is over. */
function recordOfUpgrade(witnesses: readonly Witness[], knownSystem: string | undefined): ClusterRecord | undefined {
  const [latest] = witnesses.flatMap(({ report }) => report?.lastRecord ?? []).sort((a, b) => b.serial - a.serial);
  if (!latest?.upgrade || (knownSystem && !isKnownSystem(latest, knownSystem))) return undefined;
  const leaders = [latest.primary, latest.election?.winner].filter((leader) => leader !== undefined);
  const reports = ({ incarnation }: Member): boolean =>
    witnesses.some(({ report }) => report?.incarnation === incarnation);
  return leaders.every(reports) ? latest : undefined;
}

/** The reason in the report of an agent that has looked at its volume and seen that there is no record. */
export const RECORD_MISSING = "RecordMissing";

function namesOf(witnesses: readonly Witness[]): string {
  return witnesses.map(({ name }) => name).join(", ");
}

function claimsOf(witnesses: readonly Witness[]): string {
  return witnesses.map(({ name }) => `claim ${claimName(name)}`).join(", ");
}

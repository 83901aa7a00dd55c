import { TerminalError } from "trimtab";
import type { Cluster } from "../api/postgres-cluster.ts";
import { majorOf } from "../api/versions.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import type { Problem } from "../protocol/report.ts";
import { beginningUpgrade, reachedSystem, withdrawingUpgrade } from "../protocol/upgrade.ts";
import type { Assessment } from "./assess.ts";
import type { Seat } from "./members.ts";
import type { Sources } from "./pod-template.ts";
import { type RecordContext, swapRecord } from "./record.ts";

type Verdict = Pick<Assessment, "stalled" | "waiting">;

/** Takes back an upgrade that the spec no longer asks for. Gives the record as it then is. */
export async function withdrawUpgrade(
  cluster: Cluster,
  record: ClusterRecord | undefined,
  ctx: RecordContext,
): Promise<ClusterRecord | undefined> {
  const next = record && withdrawingUpgrade(majorOf(cluster.spec.version), record);
  if (!next) return record;
  await swapRecord(cluster, next, ctx);
  if (record.upgrade)
    ctx.event("UpgradeWithdrawn", `The members go back to their PostgreSQL ${next.system?.major} data`);
  return next;
}

/** Where pods get the data's programs from, if the spec's image lacks them. Throws if nothing has them. */
export function oldPrograms(
  { spec }: Cluster,
  record: ClusterRecord | undefined,
  seats: readonly Seat[],
  status: RecordContext["status"],
): Sources["old"] {
  const major = (record && reachedSystem(record)?.major) ?? status.major;
  if (major === undefined) return undefined;
  // The image of an earlier major must not pass for this one's.
  if (major !== status.major) Object.assign(status, { major, image: undefined });
  const primary = seats.find(({ name, ready }) => ready && name === record?.primary?.name)?.pod?.spec?.containers[0];
  const serves = primary?.env?.some(({ name, value }) => name === "POSTGRES_MAJOR" && value === String(major));
  if (serves && primary?.image) status.image = primary.image;

  if (major === majorOf(spec.version)) return undefined;
  if (major < majorOf(spec.version) && status.image) return { major, image: status.image };
  // A new object may take up data of any major, and an upgrade may have ended just as it was withdrawn.
  throw new TerminalError("WrongMajor", `The data is PostgreSQL ${major}: set version to "${major}"`);
}

/** Begins an upgrade once every member is whole and has checked it. Gives the verdict with the upgrade's own added. */
export async function advanceUpgrade(
  cluster: Cluster,
  record: ClusterRecord | undefined,
  seats: readonly Seat[],
  verdict: Verdict,
  ctx: RecordContext,
): Promise<Verdict> {
  const [major, from] = [majorOf(cluster.spec.version), record && reachedSystem(record)?.major];
  if (!record || from === undefined || from >= major) return verdict;
  const back = `To stay on ${from}, put version back`;
  const waiting = (reason: string, message: string): Verdict => ({ ...verdict, waiting: { reason, message } });
  const stalled = (problem: Problem): Verdict => ({ ...verdict, stalled: verdict.stalled ?? problem });

  if (record.failedUpgrade) {
    const message = `${record.failedUpgrade.message}. The data is as it was. Put version back to "${from}", and then raise it to try again`;
    return stalled({ reason: "UpgradeFailed", message });
  }
  if (record.upgrade) {
    const step = record.upgrade.from
      ? "Writes resume once enough standbys have copied the new data"
      : "pg_upgrade runs";
    return waiting("Upgrading", `${step}. ${back}`);
  }
  if (verdict.stalled || verdict.waiting) return verdict;

  const verdicts = seats.map(({ name, report }) => ({
    name,
    ...(report?.prepared?.major === major && report.prepared),
  }));
  const objector = verdicts.find(({ objection }) => objection !== undefined);
  if (objector) {
    const message = `${objector.name}: ${objector.objection}. The database serves on, and the check is repeated. ${back}`;
    return stalled({ reason: "UpgradeRefused", message });
  }
  if (verdicts.some((each) => each.major === undefined))
    return waiting("CheckingUpgrade", `The upgrade to ${major} is being checked`);
  await swapRecord(cluster, beginningUpgrade(major, record), ctx);
  ctx.event("Upgrading", `The upgrade from ${from} to ${major} has passed its checks, and writes stop`);
  return waiting("Upgrading", `pg_upgrade runs. ${back}`);
}

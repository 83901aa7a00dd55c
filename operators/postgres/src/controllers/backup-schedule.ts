import { backoffMs, type Context, messageOf } from "trimtab";
import { GROUP } from "../api/names.ts";
import { type Backup, isFinished, PostgresBackup } from "../api/postgres-backup.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import type { ArchiveState, BackupType } from "../protocol/backup.ts";
import type { Problem } from "../protocol/report.ts";
import { parseSchedule, type Schedule } from "./cron.ts";
import { labelsFor, selectorFor } from "./labels.ts";

export type BackupContext = Context<typeof PostgresCluster, { owns: [typeof PostgresBackup] }>;

/** Why the operator has asked for a backup. The owner's own have no such label, and are never removed. */
const CAUSE_LABEL: string = `${GROUP}/cause`;
type Cause = "schedule" | "unprotected" | "deletion";

/** The objects of backups in the repository are only a record, so few are kept. */
const KEPT = 10;
const RETRY = { firstMs: 30_000, capMs: 3_600_000 } as const;

export function askForBackup(
  cluster: Cluster,
  type: BackupType,
  cause: Cause,
  suffix: string,
  ctx: BackupContext,
): Promise<Backup> {
  const name = `${cluster.metadata.name}-${type.toLowerCase()}-${suffix}`;
  const metadata = { name, labels: { ...labelsFor(cluster), [CAUSE_LABEL]: cause } };
  // A snapshot goes with its object, which must therefore outlive the cluster.
  const retain = type === "Snapshot" || cause === "deletion";
  return ctx.ensure(PostgresBackup, name, () => ({ metadata, spec: { cluster: cluster.metadata.name, type } }), {
    retain,
  });
}

/** Asks for the backups that are due, and for one whenever the present moment could not be restored. */
export async function scheduleBackups(
  cluster: Cluster,
  state: ArchiveState | undefined,
  ctx: BackupContext,
): Promise<Problem | undefined> {
  const { backup: spec } = cluster.spec;
  if (!spec) return undefined;
  const parsed = await schedulesOf(spec).catch(messageOf);
  const status = ctx.status.backup;
  if (status && state?.open && state.survey) {
    const own = (await ctx.list(PostgresBackup, { selector: selectorFor(cluster) }))
      .filter(({ metadata }) => metadata.labels?.[CAUSE_LABEL] !== undefined)
      .sort((a, b) => Date.parse(b.metadata.creationTimestamp) - Date.parse(a.metadata.creationTimestamp));
    if (!state.survey.from) await protect(cluster, state, own, ctx);
    else if (typeof parsed !== "string") status.scheduledUntil = await askForDue(cluster, parsed, own, ctx);
    for (const backup of outdated(own, state)) await ctx.delete(PostgresBackup, backup);
    reportLast(own.find(isFinished), ctx);
  }
  return typeof parsed === "string" ? { reason: "ScheduleInvalid", message: parsed } : undefined;
}

function schedulesOf({
  schedules,
  timeZone,
}: NonNullable<Cluster["spec"]["backup"]>): Promise<(readonly [BackupType, Schedule])[]> {
  return Promise.all(
    schedules.map(
      async ({ type, schedule }) =>
        [type, await parseSchedule(`spec.backup.schedules, ${type}`, schedule, timeZone)] as const,
    ),
  );
}

const stamp = (time: Date): string => time.toISOString().replace(/\D/g, "").slice(0, 14);

/** The backups to take, each with the time it was first due. Runs that were missed make one, and a fuller backup stands for a lesser. */
export function dueBetween(
  schedules: readonly (readonly [BackupType, Schedule])[],
  since: Date,
  now: Date,
): (readonly [BackupType, Date])[] {
  const due = schedules.map(([type, next]) => [type, next(since)] as const).filter(([, time]) => time <= now);
  const has = (type: BackupType): boolean => due.some(([each]) => each === type);
  const isCovered = (type: BackupType): boolean =>
    (type === "Incremental" && has("Differential")) || (type !== "Full" && type !== "Snapshot" && has("Full"));
  return due.filter(([type]) => !isCovered(type));
}

/** Gives the time until which none is left to ask for. */
async function askForDue(
  cluster: Cluster,
  schedules: readonly (readonly [BackupType, Schedule])[],
  own: readonly Backup[],
  ctx: BackupContext,
): Promise<string> {
  const now = ctx.now();
  const since = new Date(ctx.status.backup?.scheduledUntil ?? now);
  const due = dueBetween(schedules, since, now);
  for (const [type, time] of due) {
    if (own.some((backup) => backup.spec.type === type && !isFinished(backup))) continue;
    await askForBackup(cluster, type, "schedule", stamp(time), ctx);
  }
  for (const [, next] of schedules) ctx.requeueAt(next(now));
  return (due.length > 0 ? now : since).toISOString();
}

async function protect(
  cluster: Cluster,
  { archive }: ArchiveState,
  own: readonly Backup[],
  ctx: BackupContext,
): Promise<void> {
  if (own.some((backup) => backup.spec.type !== "Snapshot" && !isFinished(backup))) return;
  const tries = own.filter(({ status }) => status?.archive === archive);
  // The pause also covers the moment in which a backup has succeeded, and the report that this pass read is older.
  const failures = tries.filter(({ status }) => status?.phase === "Failed").length;
  const again = new Date(Date.parse(tries[0]?.status?.finished ?? "") + backoffMs(RETRY, Math.max(1, failures)));
  if (again > ctx.now()) ctx.requeueAt(again);
  else await askForBackup(cluster, "Full", "unprotected", stamp(ctx.now()), ctx);
}

/** @param own the newest first */
export function outdated(own: readonly Backup[], { archive, survey }: ArchiveState): Backup[] {
  const holdsSnapshot = ({ spec, status }: Backup): boolean =>
    spec.type === "Snapshot" && status?.phase === "Succeeded";
  const lacksWal = ({ status }: Backup): boolean =>
    status?.archive === archive && (status.finished ?? "") < (survey?.oldest ?? "");
  const records = own.filter((backup) => isFinished(backup) && !holdsSnapshot(backup));
  return [...records.slice(KEPT), ...own.filter(holdsSnapshot).filter(lacksWal)].filter(
    ({ metadata }) => !metadata.deletionTimestamp,
  );
}

function reportLast(last: Backup | undefined, ctx: BackupContext): void {
  const message = `PostgresBackup ${last?.metadata.name}: ${last?.status?.failure}`;
  ctx.condition(
    "BackupFailing",
    last?.status?.phase === "Failed" ? { status: true, reason: "BackupFailed", message } : undefined,
  );
}

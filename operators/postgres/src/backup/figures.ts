import { type BackupFigures, isPrimary, type Standing } from "../insight/standing.ts";
import type { ArchiveState } from "../protocol/backup.ts";
import { parseSummary } from "../protocol/drill.ts";
import { readable } from "../protocol/stored.ts";

const dateOf = (time: string | undefined): Date | undefined => (time === undefined ? undefined : new Date(time));

/** What a primary's metrics say of backups and drills. One that cannot even try its repository has no backup. */
export function figuresOf(
  standing: Standing,
  state: ArchiveState | undefined,
  drills: string | undefined,
): BackupFigures | undefined {
  if (!standing.plan?.backup || !isPrimary(standing)) return undefined;
  const { from, last } = state?.survey ?? {};
  const summary = readable(drills, parseSummary);
  return {
    lastBackupAt: dateOf(last?.finished),
    restorableFrom: dateOf(from),
    restorableUntil: dateOf(from && state?.until),
    lastDrillPassedAt: dateOf(summary?.lastPassed),
    drillFailed: summary?.failed,
    drillSeconds: summary?.seconds,
  };
}

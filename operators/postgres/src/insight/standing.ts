import { memberNames } from "../api/names.ts";
import type { Plan } from "../protocol/plan.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import type { MemberState } from "../protocol/report.ts";
import { type Sample, samplesOf } from "./catalogue.ts";

export interface BackupFigures {
  readonly lastBackupAt?: Date | undefined;
  readonly restorableUntil?: Date | undefined;
  readonly restorableFrom?: Date | undefined;
  readonly lastDrillPassedAt?: Date | undefined;
  readonly drillFailed?: boolean | undefined;
  readonly drillSeconds?: number | undefined;
}

/** What the agent knows without asking PostgreSQL. */
export interface Standing {
  readonly cluster: string;
  readonly name: string;
  /** Whether it admits clients. */
  readonly ready: boolean;
  readonly state: MemberState;
  /** The last that it has promised. */
  readonly record?: Pick<ClusterRecord, "term" | "quorums"> | undefined;
  readonly plan?: Pick<Plan, "replicas" | "queries" | "backup"> | undefined;
}

export function isPrimary({ ready, state }: Standing): boolean {
  return ready && state === "Serving";
}

/** The standbys that a primary should have. */
export function expectedStandbys(standing: Standing): string[] {
  const { cluster, name, plan } = standing;
  return isPrimary(standing) ? memberNames(cluster, plan?.replicas ?? 0).filter((each) => each !== name) : [];
}

export function standingSamples(standing: Standing): Sample[] {
  const { ready, state, record } = standing;
  const primary = isPrimary(standing);
  const copies = primary && record ? 1 + Math.min(...record.quorums.map(({ count }) => count)) : undefined;
  return [
    ...samplesOf({ pgc_ready: ready, pgc_primary: primary, pgc_term: record?.term, pgc_commit_copies: copies }),
    ...samplesOf({ pgc_member_state: 1 }, { state }),
  ];
}

/** What has never happened is at time 0, so that an alert on its age fires. */
export function backupSamples(figures: BackupFigures | undefined): Sample[] {
  if (!figures) return [];
  const seconds = (date: Date | undefined): number | undefined => date && date.getTime() / 1000;
  return samplesOf({
    pgc_backup_timestamp_seconds: seconds(figures.lastBackupAt) ?? 0,
    pgc_restorable_from_timestamp_seconds: seconds(figures.restorableFrom),
    pgc_restorable_until_timestamp_seconds: seconds(figures.restorableUntil),
    pgc_drill_passed_timestamp_seconds: seconds(figures.lastDrillPassedAt) ?? 0,
    pgc_drill_failed: figures.drillFailed ?? false,
    pgc_drill_duration_seconds: figures.drillSeconds,
  });
}

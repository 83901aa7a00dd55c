import { defineKind, dnsLabel, immutable, type Live, z } from "trimtab";
import { BACKUP_TYPES } from "../protocol/backup.ts";
import { GROUP } from "./names.ts";

export const PostgresBackup = defineKind({
  group: GROUP,
  version: "v1",
  kind: "PostgresBackup",
  shortNames: ["pgb"],
  description: "One backup of a PostgresCluster. Deleting it deletes its snapshot, and nothing in the repository.",
  spec: z.object({
    cluster: immutable(dnsLabel()).describe("A PostgresCluster of this namespace that has spec.backup."),
    type: immutable(z.enum(BACKUP_TYPES))
      .default("Full")
      .describe("Differential holds what changed since the last full backup, and Incremental since any backup."),
  }),
  status: z.object({
    phase: z.enum(["Pending", "Running", "Succeeded", "Failed"]),
    member: z.string().describe("The pod that it is taken in."),
    podUid: z.string().describe("That pod's UID."),
    attempts: z.int().describe("How often it was begun. A change of primary begins it again."),
    percent: z.int().describe("How much has been copied, while it runs."),
    archive: z.string().describe("The archive that holds it, or its WAL."),
    label: z.string().describe("Its name in that archive."),
    started: z.string(),
    finished: z.string(),
    lsn: z.string().describe("The WAL position at which it is consistent."),
    bytes: z.int().describe("What it added to the repository."),
    backupLabel: z.string().describe("Of a snapshot: the backup_label file that recovery starts from."),
    failure: z.string().describe("Why it has failed."),
  }),
  columns: {
    Cluster: "spec.cluster",
    Type: "spec.type",
    Phase: "status.phase",
    Label: "status.label",
    Finished: "status.finished",
  },
});

export type Backup = Live<typeof PostgresBackup>;

export function isFinished({ status }: Backup): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

/** Whether an agent has yet to do its part. After that, only the storage works on a snapshot. */
export function isWithAgent(backup: Backup): boolean {
  return !isFinished(backup) && backup.status?.backupLabel === undefined;
}

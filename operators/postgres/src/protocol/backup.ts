import { z } from "trimtab";
import { parseStored } from "./stored.ts";

export const BACKUP_TYPES = ["Full", "Differential", "Incremental", "Snapshot"] as const;
export type BackupType = (typeof BACKUP_TYPES)[number];
export const COMPRESSIONS = ["zst", "lz4", "gz", "none"] as const;

/** The part of the plan that is about backups. With it, WAL is archived. */
export interface BackupPlan {
  /** The start of the PostgresCluster's UID. With the system id it names the archive. */
  readonly owner: string;
  /** The archive that is known to have been made. WAL for any other is thrown away, so a typo cannot fill a volume. */
  readonly established?: string | undefined;
  readonly compression: (typeof COMPRESSIONS)[number];
  readonly processes: number;
  readonly retention: { readonly by: "count" | "time"; readonly amount: number };
}

export const backupPlanSchema: z.ZodType<BackupPlan> = z.object({
  owner: z.string().regex(/^[0-9a-f]{8}$/),
  established: z.string().optional(),
  compression: z.enum(COMPRESSIONS),
  processes: z.int().min(1),
  retention: z.object({ by: z.enum(["count", "time"]), amount: z.int().min(1) }),
});

/** A restore and an upgrade each give a new system id, and a copy of the object a new UID. */
export function archiveName(systemId: string, owner: string): string {
  return `${systemId}-${owner}`;
}

/** A backup that the primary is asked to take, in an annotation on its pod. */
export interface BackupOrder {
  readonly format: 1;
  /** Differs for each attempt. */
  readonly id: string;
  readonly type: BackupType;
  /** The `hold` of the report under which the volume's snapshot was cut. The backup can then end. */
  readonly snapshotDuring?: string | undefined;
}

const orderSchema: z.ZodType<BackupOrder> = z.object({
  format: z.literal(1),
  id: z.string().regex(/^[\w-]{1,64}$/),
  type: z.enum(BACKUP_TYPES),
  snapshotDuring: z.string().optional(),
});

export function parseOrder(text: string): BackupOrder {
  return parseStored(orderSchema, text, "The order for a backup");
}

const time = z.iso.datetime();

const takenSchema = z.object({
  archive: z.string(),
  label: z.string().optional(),
  started: time,
  finished: time,
  lsn: z.string(),
  bytes: z.int().optional(),
  backupLabel: z.string().max(2000).optional(),
});

const progressSchema = z.discriminatedUnion("state", [
  z.object({ id: z.string(), state: z.literal("Running"), percent: z.int().optional() }),
  z.object({ id: z.string(), state: z.literal("AwaitingSnapshot"), hold: z.string() }),
  z.object({ id: z.string(), state: z.literal("Succeeded"), taken: takenSchema }),
  z.object({ id: z.string(), state: z.literal("Failed"), message: z.string() }),
]);

/** What a primary reports of its archive. */
export const archiveStateSchema = z.object({
  archive: z.string(),
  /** The archive has been reached from this run of the server. */
  open: z.boolean(),
  /** Why WAL does not reach it. */
  problem: z.string().optional(),
  /** Absent until the archive has been looked through. */
  survey: z
    .object({
      /** Absent if no backup is followed by all WAL since. */
      from: time.optional(),
      /** When the oldest backup began. No WAL from before is kept. */
      oldest: time.optional(),
      last: z.object({ label: z.string(), finished: time }).optional(),
      /** The first WAL file that is missing after the newest backup. */
      missing: z.string().optional(),
    })
    .optional(),
  until: time.optional(),
  order: progressSchema.optional(),
});

export type Taken = z.output<typeof takenSchema>;
export type Progress = z.output<typeof progressSchema>;
export type ArchiveState = z.output<typeof archiveStateSchema>;

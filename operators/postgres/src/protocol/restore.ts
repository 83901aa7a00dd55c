import { z } from "trimtab";
import { systemSchema } from "./record.ts";
import { repositorySchema } from "./repository.ts";
import { parseStored } from "./stored.ts";

export const ARCHIVE_NAME: RegExp = /^\d{1,20}-[0-9a-f]{8}$/;
export const BACKUP_LABEL: RegExp = /^\d{8}-\d{6}F(_\d{8}-\d{6}[DI])?$/;
export const LSN: RegExp = /^[0-9A-Fa-f]{1,8}\/[0-9A-Fa-f]{1,8}$/;
export const ZONED_TIME: RegExp = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d(:?\d\d)?)$/;

/** The key of the agents' Secret that holds the `RestoreOrder`, for as long as one stands. */
export const RESTORE_KEY = "restore.json";

/** With no time, position or backup, it is the end of the archive. */
const targetSchema = z.object({
  archive: z.string().regex(ARCHIVE_NAME).optional(),
  time: z.string().regex(ZONED_TIME).optional(),
  lsn: z.string().regex(LSN).optional(),
  backup: z.string().regex(BACKUP_LABEL).optional(),
  /** When the owner asked for it, in milliseconds. */
  asked: z.int().optional(),
});

const snapshotSchema = z.object({
  archive: z.string().regex(ARCHIVE_NAME),
  backupLabel: z.string(),
  finished: z.iso.datetime(),
  lsn: z.string().regex(LSN),
});

const serverSchema = z.object({
  host: z.string(),
  port: z.int(),
  user: z.string(),
  password: z.string(),
  sslMode: z.string(),
  ca: z.string().optional(),
});

/** Asks the first member for other data: from a repository, perhaps on top of the snapshot in its volume, or from a server. */
const orderSchema = z.object({
  format: z.literal(1),
  /** Differs each time that the owner asks. */
  id: z.string().regex(/^[0-9a-f]{16}-\d{1,13}$/),
  processes: z.int().min(1),
  target: targetSchema,
  repository: repositorySchema.optional(),
  snapshot: snapshotSchema.optional(),
  server: serverSchema.optional(),
});

/** What that member reports. With `system` the data is complete, and waits for the record to name it. */
export const restoreStateSchema = z.object({
  id: z.string(),
  /** Absent between two tries. */
  message: z.string().optional(),
  /** Why the last try has failed. */
  failure: z.string().optional(),
  system: systemSchema.optional(),
  /** Where that data came from. */
  source: z.string().optional(),
});

export type Target = z.output<typeof targetSchema>;
export type Snapshot = z.output<typeof snapshotSchema>;
export type OutsideServer = z.output<typeof serverSchema>;
export type RestoreOrder = z.output<typeof orderSchema>;
export type RestoreState = z.output<typeof restoreStateSchema>;

export function parseRestoreOrder(text: string): RestoreOrder {
  return parseStored(orderSchema, text, `The Secret's ${RESTORE_KEY}`);
}

/** The milliseconds since 1970 of a `ZONED_TIME`, or NaN if there is no such day or hour. */
export function instantOf(time: string): number {
  const [, day = "", clock = "", zone = "", minutes = "00"] =
    /^(.{10}).([\d:.]+)(Z|[+-]\d\d):?(\d\d)?$/.exec(time) ?? [];
  const exists = !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
  return exists ? Date.parse(`${day}T${clock}${zone === "Z" ? zone : `${zone}:${minutes}`}`) : Number.NaN;
}

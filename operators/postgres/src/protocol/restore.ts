import { z } from "trimtab";
import { endOfTerm } from "./election.ts";
import { type ClusterRecord, type Leader, NO_QUORUM, revised, type System, systemSchema } from "./record.ts";
import { naming } from "./upgrade.ts";

export const ARCHIVE_NAME: RegExp = /^\d{1,20}-[0-9a-f]{8}$/;
export const BACKUP_LABEL: RegExp = /^\d{8}-\d{6}F(_\d{8}-\d{6}[DI])?$/;
export const LSN: RegExp = /^[0-9A-Fa-f]{1,8}\/[0-9A-Fa-f]{1,8}$/;
export const ZONED_TIME: RegExp = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d(:?\d\d)?)$/;

const targetSchema = z.object({
  archive: z.string().regex(ARCHIVE_NAME).optional(),
  time: z.string().regex(ZONED_TIME).optional(),
  lsn: z.string().regex(LSN).optional(),
  backup: z.string().regex(BACKUP_LABEL).optional(),
  /** The volume was made from a snapshot, which takes the place of a backup. */
  snapshot: z.object({ backupLabel: z.string(), finished: z.iso.datetime(), lsn: z.string().regex(LSN) }).optional(),
});

/** The part of the plan that asks the first member for other data. While it stands, no empty database is made. */
export const restorePlanSchema = z.object({
  id: z.string().regex(/^[0-9a-f]{16}$/),
  /** Absent while the controller cannot say where the data comes from. */
  target: targetSchema.optional(),
});

/** What the first member reports of that. With `system` the data is complete, and waits for the record to name it. */
export const restoreStateSchema = z.object({
  id: z.string(),
  message: z.string(),
  failed: z.boolean().optional(),
  system: systemSchema.optional(),
});

export type Target = z.output<typeof targetSchema>;
export type RestorePlan = z.output<typeof restorePlanSchema>;
export type RestoreState = z.output<typeof restoreStateSchema>;

/** The milliseconds since 1970 of a `ZONED_TIME`, or NaN if there is no such day or hour. */
export function instantOf(time: string): number {
  const [, day = "", clock = "", zone = "", minutes = "00"] =
    /^(.{10}).([\d:.]+)(Z|[+-]\d\d):?(\d\d)?$/.exec(time) ?? [];
  const exists = !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
  return exists ? Date.parse(`${day}T${clock}${zone === "Z" ? zone : `${zone}:${minutes}`}`) : Number.NaN;
}

/**
 * The record that gives up the present database for the one that a member has restored. That member is an electorate
 * by itself, and the others clone from it, since the restored data has a system id of its own.
 */
export function adoptingRestore(id: string, system: System, holder: Leader, record: ClusterRecord): ClusterRecord {
  return revised(record, {
    ...endOfTerm(record),
    ...naming(system, record),
    primary: holder,
    successor: holder.name,
    quorums: [NO_QUORUM],
    restore: id,
  });
}

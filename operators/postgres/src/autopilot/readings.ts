import { z } from "trimtab";
import { GROUP } from "../api/names.ts";
import { parseStored } from "../protocol/stored.ts";

/** On a database pod, from its agent: its `Readings`. */
export const READINGS_ANNOTATION: string = `${GROUP}/readings`;

/** A reading is the mean over this many intervals. */
export const SPAN = 6;

const amount = z.number().min(0).max(Number.MAX_SAFE_INTEGER);
const name = z.string().max(200);

const disk = z.object({ sizeMiB: amount, usedMiB: amount, freeMiB: amount, growthKiBps: amount });

/** Rates are for a second. Only clients that come over the network count, and no work in database `postgres`. */
const load = z.object({
  cpuMillis: amount,
  memoryMiB: amount,
  active: amount,
  connections: amount,
  transactions: amount,
  rollbacks: amount,
  walKiBps: amount,
  tempKiBps: amount,
  /** The mean size of a temporary file. */
  tempFileKiB: amount,
  /** Those that came before their time, in the last sixty intervals. */
  forcedCheckpoints: amount,
});

const server = z.object({
  primary: z.boolean(),
  load,
  /** The connections that ordinary roles can have. */
  connectionLimit: amount,
  checkpointSeconds: amount,
  checksumFailures: amount,
  /** The slot that holds back the most WAL. */
  slot: z.object({ name, active: z.boolean(), heldMiB: amount }).optional(),
  archiver: z.object({ failing: z.boolean(), heldMiB: amount }).optional(),
  /** By slot: the standbys that are behind, and how fast each gains. */
  behind: z.record(name, z.object({ lagMiB: amount, gainKiBps: amount })),
  /** The oldest database, once it has the age of the orders, and whatever keeps a vacuum from making it younger. */
  aged: z.object({ database: name, age: amount, heldBy: name.optional() }).optional(),
  pool: z
    .object({
      waiting: amount,
      /** The servers in use in the busiest pool of any pod. */
      busiest: amount,
      /** The most pairs of role and database that any pod serves. */
      pairs: amount,
      /** The connections that do not come from a pooler. */
      direct: amount,
    })
    .optional(),
});

const outcome = z.object({ id: z.string().max(64), ok: z.boolean(), message: z.string().max(1000) });

const readingsSchema = z.object({
  format: z.literal(1),
  disk: disk.optional(),
  server: server.optional(),
  outcome: outcome.optional(),
});

/** What an agent has measured. A figure moves only when it has really changed, so a cluster at rest writes nothing. */
export type Readings = z.output<typeof readingsSchema>;
export type DiskReading = z.output<typeof disk>;
export type ServerReading = z.output<typeof server>;
export type Load = z.output<typeof load>;
/** How the last task ended. */
export type Outcome = z.output<typeof outcome>;

export function parseReadings(text: string): Readings {
  return parseStored(readingsSchema, text, "The agent's readings");
}

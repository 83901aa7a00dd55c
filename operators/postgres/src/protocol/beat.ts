import { z } from "trimtab";
import { type ClusterRecord, type Member, recordSchema } from "./record.ts";
import { parseStored } from "./stored.ts";
import { formatLsn, type Position, parseLsn } from "./wal.ts";

/** A member that has not been heard for this long is taken to be away. No promise depends on that being right. */
export const SILENCE_MS = 1500;

/** What a member tells the others, at every change and several times a second. */
export interface Beat extends Member {
  readonly format: 1;
  /** The record that it has promised. A newer one fences whoever hears it, with no need for the API server. */
  readonly record?: ClusterRecord | undefined;
  /** It cannot lead. */
  readonly failing: boolean;
  /** It could vote, and misses the leader of that record. */
  readonly suspects: boolean;
  /** It is fenced for that record's election, and this is the end of its WAL. */
  readonly vote?: Position | undefined;
  /** As a primary it would admit clients, and stay. */
  readonly willing: boolean;
  /** From a primary: where the WAL begins that some standby still needs. */
  readonly needed?: bigint | undefined;
  /** For poolers: it is a primary that admits clients. */
  readonly serving?: boolean | undefined;
  /** For poolers: it is about to stop. Each sends this word back once it runs no transaction. */
  readonly hold?: string | undefined;
}

const lsn = z
  .string()
  .regex(/^[0-9A-F]{1,8}\/[0-9A-F]{1,8}$/)
  .transform(parseLsn);

const beatSchema: z.ZodType<Beat> = z.object({
  format: z.literal(1),
  name: z.string(),
  incarnation: z.string(),
  record: recordSchema.optional(),
  failing: z.boolean(),
  suspects: z.boolean(),
  vote: z.object({ term: z.int(), lsn }).optional(),
  willing: z.boolean(),
  needed: lsn.optional(),
  serving: z.boolean().optional(),
  hold: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .optional(),
});

export function formatBeat(beat: Beat): string {
  return JSON.stringify(beat, (_, value: unknown) => (typeof value === "bigint" ? formatLsn(value) : value));
}

export function parseBeat(text: string): Beat {
  return parseStored(beatSchema, text, "A heartbeat");
}

import { z } from "trimtab";
import { RECORD_ANNOTATION } from "../api/names.ts";
import { parseStored } from "./stored.ts";

/** A pod together with its volume. A wiped or replaced volume makes another member of the same name. */
export interface Member {
  readonly name: string;
  readonly incarnation: string;
}

/** A commit waits until `count` of these standbys have flushed it. With none, the primary holds the only sure copy. */
export interface Quorum {
  readonly count: number;
  readonly standbys: readonly Member[];
}

/** The one shared truth about a cluster. It changes only by compare-and-swap on its Lease. */
export interface ClusterRecord {
  readonly format: 1;
  /** Names one primary's time in office. */
  readonly term: number;
  readonly primary?: (Member & { readonly address: string }) | undefined;
  /** Absent until the first database has been made. No member runs `initdb` once it is set. */
  readonly system?: System | undefined;
  /** The versions of the libraries that the data's text indexes are ordered by. */
  readonly collation?: string | undefined;
  /** The last is in force. Earlier ones stay until it holds every commit that they acknowledged. */
  readonly quorums: readonly Quorum[];
}

/** One database, by the identifier that `initdb` gave it. */
export interface System {
  readonly id: string;
  readonly major: number;
}

export const NO_QUORUM: Quorum = { count: 0, standbys: [] };
export const BLANK_RECORD: ClusterRecord = { format: 1, term: 1, quorums: [NO_QUORUM] };

const member = { name: z.string().regex(/-\d$/), incarnation: z.string().regex(/^[a-z0-9]{1,32}$/) };

export const systemSchema: z.ZodType<System> = z.object({ id: z.string().regex(/^\d+$/), major: z.int() });

export const recordSchema: z.ZodType<ClusterRecord> = z.object({
  format: z.literal(1),
  term: z.int().min(1),
  primary: z.object({ ...member, address: z.union([z.ipv4(), z.ipv6()]) }).optional(),
  system: systemSchema.optional(),
  collation: z.string().optional(),
  quorums: z.array(z.object({ count: z.int().min(0), standbys: z.array(z.object(member)) })).min(1),
});

/** The record in a Lease's annotations. Throws if there is none that this version can read. */
export function recordIn(annotations: Readonly<Record<string, string>> | undefined): ClusterRecord {
  return parseStored(recordSchema, annotations?.[RECORD_ANNOTATION] ?? "", `Annotation ${RECORD_ANNOTATION}`);
}

export function recordAnnotations(record: ClusterRecord): Record<string, string> {
  return { [RECORD_ANNOTATION]: JSON.stringify(record) };
}

export function isSameMember(a: Member, b: Member | undefined): boolean {
  return a.name === b?.name && a.incarnation === b.incarnation;
}

export function quorumInForce(record: ClusterRecord): Quorum {
  return record.quorums.at(-1) ?? NO_QUORUM;
}

/** The members whose pods and slots must stay, because they may hold the only copies of a commit. */
export function namedMembers(record: ClusterRecord): string[] {
  const members = [...(record.primary ? [record.primary] : []), ...record.quorums.flatMap((each) => each.standbys)];
  return [...new Set(members.map(({ name }) => name))];
}

import { z } from "trimtab";
import { type ArchiveState, archiveStateSchema } from "./backup.ts";
import { type ClusterRecord, isSameMember, type Member, recordSchema, type System, systemSchema } from "./record.ts";
import { type RestoreState, restoreStateSchema } from "./restore.ts";
import { parseStored } from "./stored.ts";

export const MEMBER_STATES = [
  "Waiting",
  "Initializing",
  "Cloning",
  "Rewinding",
  "Upgrading",
  "Starting",
  "Fenced",
  "Promoting",
  "Streaming",
  "Serving",
] as const;
export type MemberState = (typeof MEMBER_STATES)[number];

/** Why a member, or the whole cluster, is not where it should be. `reason` becomes a condition's. */
export interface Problem {
  readonly reason: string;
  readonly message: string;
}

/** A complete data directory. */
export interface Data {
  readonly system: System;
  readonly standby: boolean;
}

/** How the declared roles, databases and extensions stand. */
export interface CatalogState {
  /** Those of the report's revision have not all been tried yet. */
  readonly pending: boolean;
  readonly problem?: string | undefined;
  /** The roles under rotation whose two logins are as declared. */
  readonly settledRoles?: readonly string[] | undefined;
}

/** A member's verdict on a major upgrade that has not begun. */
export interface Preparation {
  readonly major: number;
  readonly objection?: string | undefined;
}

/** What an agent says of itself, in an annotation on its pod. Only `archive` changes while a cluster rests. */
export interface Report {
  readonly format: 1;
  readonly incarnation?: string | undefined;
  readonly state: MemberState;
  readonly problem?: Problem | undefined;
  readonly data?: Data | undefined;
  /** The system id of whole data that it keeps from before an upgrade. */
  readonly spare?: string | undefined;
  /** The term that it has promised. */
  readonly term?: number | undefined;
  /** From a primary: the `lagsOf` the standbys that are attached. One that is cut off cannot say so itself. */
  readonly followers?: Readonly<Record<string, number>> | undefined;
  /** The last record that this volume acted on. Sent only while the Lease is missing. */
  readonly lastRecord?: ClusterRecord | undefined;
  /** The `revisionOf` the plan and credentials that the running server has taken in. */
  readonly revision?: string | undefined;
  /** What PostgreSQL refused of that plan. */
  readonly rejected?: string | undefined;
  /** Parameters whose new values take effect at the next start. */
  readonly pendingRestart?: readonly string[] | undefined;
  readonly version?: string | undefined;
  readonly prepared?: Preparation | undefined;
  /** From a primary that serves. */
  readonly catalog?: CatalogState | undefined;
  /** From a primary that archives. Its end moves with each segment of WAL. */
  readonly archive?: ArchiveState | undefined;
  readonly restore?: RestoreState | undefined;
}

const reportSchema: z.ZodType<Report> = z.object({
  format: z.literal(1),
  incarnation: z.string().optional(),
  state: z.enum(MEMBER_STATES),
  problem: z.object({ reason: z.string().regex(/^[A-Za-z]{1,64}$/), message: z.string() }).optional(),
  data: z.object({ system: systemSchema, standby: z.boolean() }).optional(),
  spare: z.string().optional(),
  term: z.int().optional(),
  followers: z.record(z.string(), z.int().min(0)).optional(),
  lastRecord: recordSchema.optional(),
  revision: z.string().optional(),
  rejected: z.string().optional(),
  pendingRestart: z.array(z.string()).optional(),
  version: z.string().optional(),
  prepared: z.object({ major: z.int(), objection: z.string().optional() }).optional(),
  catalog: z
    .object({ pending: z.boolean(), problem: z.string().optional(), settledRoles: z.array(z.string()).optional() })
    .optional(),
  archive: archiveStateSchema.optional(),
  restore: restoreStateSchema.optional(),
});

export function parseReport(text: string): Report {
  return parseStored(reportSchema, text, "The agent's report");
}

const LEAST_LAG_MIB = 16;

/**
 * The MiB that each has yet to replay, rounded down to a power of two, so that a busy database makes few reports.
 * One that is not heard is left out, since the WAL sender of a dead standby lingers for many seconds.
 */
export function lagsOf(
  followers: readonly (Member & { lagBytes: number })[],
  heard: readonly Member[],
): Record<string, number> {
  const rounded = (mib: number): number => (mib < LEAST_LAG_MIB ? 0 : 2 ** Math.floor(Math.log2(mib)));
  const sorted = followers
    .filter((follower) => heard.some((peer) => isSameMember(peer, follower)))
    // Not localeCompare, whose first call loads 3 MiB of collation data.
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return Object.fromEntries(sorted.map(({ name, lagBytes }) => [name, rounded(lagBytes / 2 ** 20)]));
}

interface Versioned {
  readonly metadata: { readonly resourceVersion: string };
}

/** Tells one state of the plan and the credentials from another, without saying anything about their content. */
export function revisionOf(plan: Versioned, credentials: Versioned): string {
  return `${plan.metadata.resourceVersion}/${credentials.metadata.resourceVersion}`;
}

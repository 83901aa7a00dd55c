import { createHmac } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { z } from "trimtab";
import { MAX_REPLICAS } from "../api/names.ts";
import { POOL_MODES } from "../api/pooler.ts";
import type { Beat } from "./beat.ts";
import type { Credentials } from "./credentials.ts";
import { isSameMember, leaderOf } from "./record.ts";
import { parseStored } from "./stored.ts";

export const POOLER_PLAN_KEY = "pooler.json";

/** What the controller asks of the poolers, in their ConfigMap. */
export interface PoolerPlan {
  readonly format: 1;
  /** The number of database servers. */
  readonly members: number;
  readonly mode: (typeof POOL_MODES)[number];
  readonly poolSize: number;
  readonly maxClients: number;
  /** Whether the autopilot wants to hear how the pools are used. */
  readonly measured?: boolean | undefined;
}

const planSchema: z.ZodType<PoolerPlan> = z.object({
  format: z.literal(1),
  members: z.int().min(1).max(MAX_REPLICAS),
  mode: z.enum(POOL_MODES),
  poolSize: z.int().min(1),
  maxClients: z.int().min(1),
  measured: z.boolean().optional(),
});

export function parsePoolerPlan(text: string): PoolerPlan {
  return parseStored(planSchema, text, "The pooler's plan");
}

/** The poolers' Secret. The certificate is their own, and names no member. */
export type PoolerCredentials = Readonly<Record<"password" | "ca.crt" | "tls.crt" | "tls.key", string>>;

/** Controller and agents both work it out, and it tells a pooler nothing of the replication password. */
export function poolerPassword(credentials: Pick<Credentials, "replicator-password">): string {
  return createHmac("sha256", credentials["replicator-password"]).update("pooler").digest("hex");
}

/** A primary, as a pooler connects to it. */
export interface Target {
  readonly address: string;
  readonly term: number;
  readonly system: string | undefined;
}

/** What a pooler does with its clients. */
export interface Course {
  /** Where their transactions go. With none, new ones wait. */
  readonly target: Target | undefined;
  /** The last target has been replaced, so its connections are closed, with any transaction that still runs. */
  readonly abandon: boolean;
  /** The holds to acknowledge once no transaction runs, by the member that asks. */
  readonly holds: ReadonlyMap<string, string>;
}

/**
 * Follows from the latest heartbeats alone, so no lost message can leave a pooler paused.
 * Silence only makes new work wait. Running transactions are given up when the members have given up their primary.
 */
export function courseFor(beats: readonly Beat[], last: Target | undefined): Course {
  const isReplaced = ({ term, system }: Target): boolean =>
    beats.some(({ record }) => record && record.system?.id === system && record.term > term);
  const serving = beats.flatMap(({ name, record, serving, failing, hold }) =>
    serving && !failing && !hold && record?.primary?.name === name && !record.election
      ? [{ address: record.primary.address, term: record.term, system: record.system?.id }]
      : [],
  );
  const target = serving.find((each) => !isReplaced(each));
  return {
    target,
    abandon: last !== undefined && (isReplaced(last) || (target !== undefined && !isDeepStrictEqual(target, last))),
    holds: new Map(beats.flatMap(({ name, hold }) => (hold ? [[name, hold] as const] : []))),
  };
}

/** Whether the leader of the latest record that anyone tells of is heard itself. */
export function hearsLeader(beats: readonly Beat[]): boolean {
  const [latest] = beats.flatMap(({ record }) => record ?? []).sort((a, b) => b.serial - a.serial);
  return latest !== undefined && beats.some((beat) => isSameMember(beat, leaderOf(latest)));
}

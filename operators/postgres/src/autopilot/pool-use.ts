import { z } from "trimtab";
import { parseStored } from "../protocol/stored.ts";

const count = z.int().min(0).max(1_000_000);
const poolUseSchema = z.object({ format: z.literal(1), waiting: count, busiest: count, pairs: count, servers: count });

/** What one pooler tells the primary of its pools, over the line on which it hears the heartbeats. */
export type PoolUse = z.output<typeof poolUseSchema>;

export function parsePoolUse(text: string): PoolUse {
  return parseStored(poolUseSchema, text, "A pooler's figures");
}

/** @param pools the rows of PgBouncer's SHOW POOLS */
export function poolUseOf(pools: readonly Readonly<Record<string, unknown>>[], lookUpUser: string): PoolUse {
  const sum = (rows: typeof pools, ...columns: string[]): number =>
    rows.flatMap((row) => columns.map((column) => Number(row[column] ?? 0))).reduce((a, b) => a + b, 0);
  const servers = ["sv_active", "sv_idle", "sv_used", "sv_tested", "sv_login"];
  const inUse = pools.filter((pool) => pool.user !== lookUpUser && sum([pool], "cl_waiting", ...servers) > 0);
  return {
    format: 1,
    waiting: sum(inUse, "cl_waiting"),
    busiest: Math.max(0, ...inUse.map((pool) => sum([pool], "sv_active"))),
    pairs: inUse.length,
    servers: sum(pools, ...servers),
  };
}

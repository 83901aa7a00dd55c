import { type Context, compareQuantities, messageOf } from "trimtab";
import { hasReason } from "trimtab/client";
import { PersistentVolumeClaim } from "trimtab/kinds";
import { claimName } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import type { Problem } from "../protocol/report.ts";
import { ownClaim, type Seat } from "./members.ts";

export interface Growth {
  /** Whether every volume in use has the spec's size. */
  readonly reached: boolean;
  readonly growing?: Problem | undefined;
  readonly refused?: Problem | undefined;
}

/** Asks for more room on each claim that has too little, whatever state its server is in. */
export async function growClaims(
  cluster: Cluster,
  seats: readonly Seat[],
  ctx: Context<typeof PostgresCluster, { writes: [typeof PersistentVolumeClaim] }>,
): Promise<Growth> {
  const wanted = cluster.spec.storageSize;
  const isShort = (size: string | number | undefined): boolean => compareQuantities(size ?? 0, wanted) < 0;
  const short = seats
    .map((seat) => ({ name: seat.name, claim: ownClaim(cluster, seat) }))
    .filter(({ claim }) => isShort(claim?.status?.capacity?.storage));
  let growing: Problem | undefined;
  let refused: Problem | undefined;
  for (const { name, claim } of short) {
    if (claim?.status?.phase !== "Bound" || claim.metadata.deletionTimestamp) continue;
    const said = claim.status.conditions?.map(({ type, message }) => message || type).join(". ");
    growing ??= {
      reason: "Resizing",
      message: `Claim ${claimName(name)} is growing to ${wanted}${said ? `: ${said}` : ""}`,
    };
    if (!isShort(claim.spec?.resources?.requests?.storage)) continue;
    try {
      await ctx.patch(PersistentVolumeClaim, claim, {
        merge: { spec: { resources: { requests: { storage: wanted } } } },
      });
    } catch (error) {
      if (!hasReason(error, "Forbidden", "Invalid")) throw error;
      const back = cluster.spec.autopilot?.storage ? "storageSize and autopilot.storage.max" : "storageSize";
      const message = `Claim ${claimName(name)} cannot grow to ${wanted}: ${messageOf(error)}. Remove that cause, or put ${back} back`;
      refused ??= { reason: "ResizeRefused", message };
      // The cause lies in a StorageClass or a quota, which are not watched.
      ctx.requeueAfter("1m");
    }
  }
  return { reached: short.length === 0, growing, refused };
}

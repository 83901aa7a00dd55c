import type { Context } from "trimtab";
import { PersistentVolumeClaim } from "trimtab/kinds";
import { CLUSTER_LABEL } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { labelsFor } from "./labels.ts";
import { ownClaim, type Seat } from "./members.ts";

/** Labels the claims that were restored by hand, and clears away those that an earlier cluster never got a volume for. */
export async function tendClaims(
  cluster: Cluster,
  seats: readonly Seat[],
  ctx: Context<typeof PostgresCluster, { writes: [typeof PersistentVolumeClaim] }>,
): Promise<void> {
  for (const claim of seats.flatMap((seat) => ownClaim(cluster, seat) ?? [])) {
    const { metadata, spec, status } = claim;
    if (metadata.deletionTimestamp) continue;
    // Once its pod has gone, only the label says that the claim holds this cluster's data.
    if (metadata.labels?.[CLUSTER_LABEL] !== cluster.metadata.name) {
      await ctx.patch(PersistentVolumeClaim, claim, { merge: { metadata: { labels: labelsFor(cluster) } } });
    }
    const isBlank =
      status?.phase === "Pending" && !spec?.volumeName && !spec?.dataSource && !spec?.dataSourceRef && !spec?.selector;
    // It holds nothing, and would keep the class that the earlier cluster asked for.
    if (isBlank && metadata.creationTimestamp < cluster.metadata.creationTimestamp) {
      await ctx.delete(PersistentVolumeClaim, claim, { ifUnchanged: true });
    }
  }
}

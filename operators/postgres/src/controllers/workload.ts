import { type Context, compareQuantities, type Intent, type Live, type Quantity } from "trimtab";
import { type PersistentVolumeClaimSpec, type PodDisruptionBudget, StatefulSet } from "trimtab/kinds";
import { childNames, DATA_VOLUME } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { withoutAdditions } from "./additions.ts";
import { labelsFor, metadataFor, selectorFor } from "./labels.ts";
import { podTemplateFor, type Sources } from "./pod-template.ts";

interface Shape extends Sources {
  readonly replicas: number;
}

/** Gives the StatefulSet, or nothing while it is being replaced. */
export async function applyWorkload(
  cluster: Cluster,
  shape: Shape,
  ctx: Context<typeof PostgresCluster, { owns: [typeof StatefulSet] }>,
): Promise<Live<typeof StatefulSet> | undefined> {
  const before = await ctx.get(StatefulSet, cluster.metadata.name);
  if (before?.metadata.deletionTimestamp) return undefined;

  // A claim template cannot change. Applying the rest first proves that the successor will be accepted.
  const size = before?.spec?.volumeClaimTemplates?.[0]?.spec?.resources?.requests?.storage ?? cluster.spec.storageSize;
  const template = podTemplateFor(cluster, shape);
  const applied = await withoutAdditions(
    await ctx.apply(StatefulSet, statefulSetFor(cluster, shape, size)),
    template,
    ctx,
  );
  if (compareQuantities(size, cluster.spec.storageSize) === 0) return applied;
  // Its pods keep running, and the StatefulSet that the next pass makes adopts them.
  await ctx.delete(StatefulSet, applied, { propagationPolicy: "Orphan" });
  return undefined;
}

/** Any one pod may be evicted, since a primary hands over as it stops. One that is not ready never holds a drain up. */
export function budgetFor(cluster: Cluster): Intent<typeof PodDisruptionBudget> {
  return {
    metadata: metadataFor(cluster, cluster.metadata.name),
    spec: {
      maxUnavailable: 1,
      selector: { matchLabels: selectorFor(cluster) },
      unhealthyPodEvictionPolicy: "AlwaysAllow",
    },
  };
}

export function claimSpecFor({ spec }: Cluster, storage: Quantity): PersistentVolumeClaimSpec {
  return { accessModes: ["ReadWriteOnce"], storageClassName: spec.storageClass, resources: { requests: { storage } } };
}

function statefulSetFor(cluster: Cluster, shape: Shape, size: Quantity): Intent<typeof StatefulSet> {
  return {
    metadata: metadataFor(cluster, cluster.metadata.name),
    spec: {
      replicas: shape.replicas,
      serviceName: childNames(cluster.metadata.name).headless,
      selector: { matchLabels: selectorFor(cluster) },
      // Members wait for one another, and only the controller knows which may be restarted when.
      podManagementPolicy: "Parallel",
      updateStrategy: { type: "OnDelete" },
      // Stated, so that an edit which would remove the primary's pod, or delete data, is put back.
      ordinals: { start: 0 },
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Retain", whenScaled: "Retain" },
      template: podTemplateFor(cluster, shape),
      volumeClaimTemplates: [
        {
          metadata: { name: DATA_VOLUME, labels: labelsFor(cluster) },
          spec: claimSpecFor(cluster, size),
        },
      ],
    },
  };
}

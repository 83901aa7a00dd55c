import { defineKind, z } from "trimtab";

/** The fields of the CSI snapshotter's kind that the operator uses. Its CRD is the storage's to install. */
export const VolumeSnapshot = defineKind({
  group: "snapshot.storage.k8s.io",
  version: "v1",
  kind: "VolumeSnapshot",
  spec: z.object({
    source: z.object({ persistentVolumeClaimName: z.string().optional() }),
    volumeSnapshotClassName: z.string().optional(),
  }),
  status: z.object({
    creationTime: z.string(),
    readyToUse: z.boolean(),
    error: z.object({ message: z.string().optional() }),
  }),
});

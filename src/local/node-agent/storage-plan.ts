import type { PersistentVolume, PersistentVolumeClaim, StorageClass } from "../../kinds/index.ts";
import type { Intent, Live } from "../../schema/kind.ts";
import { compareQuantities } from "../../schema/quantity.ts";

export type Claim = Live<typeof PersistentVolumeClaim>;
export type Volume = Live<typeof PersistentVolume>;

export const PROVISIONER: string = "trimtab.local/node";
const PROVISIONED_BY: string = "pv.kubernetes.io/provisioned-by";
const HOSTNAME: string = "kubernetes.io/hostname";
/** The only parameter that a StorageClass can give this provisioner. */
const ENFORCE_SIZE: string = "enforceSize";

export const DEFAULT_CLASS: Intent<typeof StorageClass> = {
  metadata: { name: "standard", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  provisioner: PROVISIONER,
  volumeBindingMode: "WaitForFirstConsumer",
  reclaimPolicy: "Delete",
  allowVolumeExpansion: true,
};

/** The node that should make a volume for this claim now, if any. A class that binds at once uses `firstNode`. */
export function nodeForClaim(
  claim: Claim,
  storageClass: Live<typeof StorageClass>,
  firstNode?: string,
): string | undefined {
  const { annotations = {}, deletionTimestamp } = claim.metadata;
  // The control plane sets this once it has found no existing volume that fits.
  const isAskedFor = annotations["volume.kubernetes.io/storage-provisioner"] === PROVISIONER;
  if (!isAskedFor || deletionTimestamp || claim.spec?.volumeName) return undefined;
  const waits = storageClass.volumeBindingMode === "WaitForFirstConsumer";
  return waits ? annotations["volume.kubernetes.io/selected-node"] : firstNode;
}

/** Why no volume can be made for this claim, if that is so. */
export function refusalOf({ spec }: Claim, storageClass: Live<typeof StorageClass>): string | undefined {
  for (const [name, value] of Object.entries(storageClass.parameters ?? {})) {
    if (name === ENFORCE_SIZE && (value === "true" || value === "false")) continue;
    return `StorageClass ${storageClass.metadata.name} sets ${name} to "${value}". The only parameter is ${ENFORCE_SIZE}, "true" or "false"`;
  }
  if (spec?.volumeMode === "Block") return "The local cluster has no block volumes: use volumeMode Filesystem";
  if (spec?.selector) return "A claim with a selector binds only to an existing volume: remove the selector";
  return undefined;
}

/** The size that this claim's volume must be held to, if its class asks for that. */
export function limitOf({ spec }: Claim, { parameters }: Live<typeof StorageClass>): string | undefined {
  return parameters?.[ENFORCE_SIZE] === "true" ? String(spec?.resources?.requests?.storage) : undefined;
}

export function volumeNameFor(claim: Claim): string {
  return `pvc-${claim.metadata.uid}`;
}

export function volumeFor(
  claim: Claim,
  storageClass: Live<typeof StorageClass>,
  node: string,
  path: string,
): Intent<typeof PersistentVolume> {
  const { namespace, name, uid } = claim.metadata;
  return {
    metadata: { name: volumeNameFor(claim), annotations: { [PROVISIONED_BY]: PROVISIONER } },
    spec: {
      capacity: { storage: claim.spec?.resources?.requests?.storage ?? "0" },
      accessModes: claim.spec?.accessModes,
      claimRef: { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace, name, uid },
      storageClassName: storageClass.metadata.name,
      persistentVolumeReclaimPolicy: storageClass.reclaimPolicy,
      local: { path },
      nodeAffinity: {
        required: { nodeSelectorTerms: [{ matchExpressions: [{ key: HOSTNAME, operator: "In", values: [node] }] }] },
      },
    },
  };
}

/** The node that holds a volume, if this provisioner made it. */
export function nodeOfVolume({ metadata, spec }: Volume): string | undefined {
  if (metadata.annotations?.[PROVISIONED_BY] !== PROVISIONER) return undefined;
  return spec?.nodeAffinity?.required?.nodeSelectorTerms[0]?.matchExpressions?.[0]?.values?.[0];
}

/** The size that a bound claim asks for and does not have yet. */
export function pendingSize({ spec, status }: Claim): string | undefined {
  const [wanted, reached] = [spec?.resources?.requests?.storage, status?.capacity?.storage];
  if (status?.phase !== "Bound" || wanted === undefined || reached === undefined) return undefined;
  return compareQuantities(wanted, reached) > 0 ? String(wanted) : undefined;
}

import { type Kind, kindAt, type Live } from "../../schema/kind.ts";
import { compareQuantities, type Quantity } from "../../schema/quantity.ts";
import { type Claim, nodeOfVolume, PROVISIONER, type Volume } from "./storage-plan.ts";

type ApiVersion = "snapshot.storage.k8s.io/v1";
const API_VERSION: ApiVersion = "snapshot.storage.k8s.io/v1";

interface SnapshotFields {
  spec: { source: { persistentVolumeClaimName?: string }; volumeSnapshotClassName?: string };
  status?: {
    readyToUse?: boolean;
    creationTime?: string;
    restoreSize?: Quantity;
    error?: { message?: string; time?: string };
  };
}

interface ClassFields {
  driver: string;
  deletionPolicy: "Delete" | "Retain";
  parameters?: Record<string, string>;
}

export const VolumeSnapshot: Kind<ApiVersion, "VolumeSnapshot", "Namespaced", SnapshotFields> = kindAt(
  API_VERSION,
  "VolumeSnapshot",
  "volumesnapshots",
  "Namespaced",
);
export const VolumeSnapshotClass: Kind<ApiVersion, "VolumeSnapshotClass", "Cluster", ClassFields> = kindAt(
  API_VERSION,
  "VolumeSnapshotClass",
  "volumesnapshotclasses",
  "Cluster",
);

export type Snapshot = Live<typeof VolumeSnapshot>;

/** The objects that a snapshot names, as far as they exist. */
export interface SnapshotReferences {
  readonly snapshotClass: Live<typeof VolumeSnapshotClass> | undefined;
  readonly claim: Claim | undefined;
  readonly volume: Volume | undefined;
}

export interface Refusal {
  readonly refusal: string;
}

export interface SnapshotSource {
  readonly node: string;
  readonly volume: string;
  readonly size: Quantity;
}

/** The volume to copy for a snapshot, or why there is none. */
export function sourceOfSnapshot({ spec }: Snapshot, found: SnapshotReferences): SnapshotSource | Refusal {
  const { claim, volume, snapshotClass } = found;
  const { volumeSnapshotClassName: className, source } = spec;
  const refusal = className === undefined ? undefined : refusalOfClass(className, snapshotClass);
  if (refusal) return { refusal };
  const name = source.persistentVolumeClaimName;
  if (name === undefined) return { refusal: "The local cluster has no VolumeSnapshotContent: name a claim as source" };
  if (!claim) return { refusal: `PersistentVolumeClaim ${name} does not exist` };
  if (!volume || claim.status?.phase !== "Bound") return { refusal: `PersistentVolumeClaim ${name} is not bound yet` };
  const node = nodeOfVolume(volume);
  if (node === undefined) return { refusal: `The volume of PersistentVolumeClaim ${name} is not from ${PROVISIONER}` };
  return { node, volume: volume.metadata.name, size: volume.spec?.capacity?.storage ?? "0" };
}

function refusalOfClass(name: string, found: SnapshotReferences["snapshotClass"]): string | undefined {
  const what = `VolumeSnapshotClass ${name}`;
  if (!found) return `${what} does not exist`;
  if (found.driver !== PROVISIONER) return `${what} has driver ${found.driver}. The only one is ${PROVISIONER}`;
  if (found.deletionPolicy !== "Delete") return `${what} retains snapshots, and the local cluster cannot: use Delete`;
  return Object.keys(found.parameters ?? {}).length > 0 ? `${what} has parameters: remove them` : undefined;
}

/** The snapshot that a claim asks to be filled from, by name, or why its source cannot be used. */
export function snapshotNamedBy({ spec }: Claim): { readonly name: string } | Refusal | undefined {
  const source = spec?.dataSourceRef ?? spec?.dataSource;
  if (!source) return undefined;
  if (source.apiGroup === VolumeSnapshot.group && source.kind === VolumeSnapshot.kind) return { name: source.name };
  return { refusal: `The local cluster fills a volume only from a VolumeSnapshot of ${VolumeSnapshot.group}` };
}

/** The id of the copy that fills a claim, or why the snapshot of that name cannot do so now. */
export function copyFor({ spec }: Claim, name: string, snapshot?: Snapshot): { readonly id: string } | Refusal {
  if (!snapshot) return { refusal: `VolumeSnapshot ${name} does not exist` };
  const { readyToUse, restoreSize = "0" } = snapshot.status ?? {};
  if (!readyToUse) return { refusal: `VolumeSnapshot ${name} is not ready yet` };
  if (compareQuantities(spec?.resources?.requests?.storage ?? "0", restoreSize) >= 0)
    return { id: snapshot.metadata.uid };
  return { refusal: `VolumeSnapshot ${name} needs a claim of at least ${restoreSize}` };
}

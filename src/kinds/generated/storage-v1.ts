// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface CSIDriverBody {
  spec: api.CSIDriverSpec;
}
export const CSIDriver: support.Kind<"storage.k8s.io/v1", "CSIDriver", "Cluster", CSIDriverBody, CSIDriverBody> =
  /* @__PURE__ */ support.kindAt("storage.k8s.io/v1", "CSIDriver", "csidrivers", "Cluster");

export interface CSIDriverSpec {
  attachRequired?: boolean;
  fsGroupPolicy?: string;
  nodeAllocatableUpdatePeriodSeconds?: number;
  podInfoOnMount?: boolean;
  requiresRepublish?: boolean;
  seLinuxMount?: boolean;
  storageCapacity?: boolean;
  tokenRequests?: readonly api.TokenRequest[];
  volumeLifecycleModes?: readonly string[];
}
export const CSIDriverSpec: support.Shaped<CSIDriverSpec> = /* @__PURE__ */ support.shaped(shapes.CSIDriverSpec);

export interface CSINodeBody {
  spec: api.CSINodeSpec;
}
export const CSINode: support.Kind<"storage.k8s.io/v1", "CSINode", "Cluster", CSINodeBody, CSINodeBody> =
  /* @__PURE__ */ support.kindAt("storage.k8s.io/v1", "CSINode", "csinodes", "Cluster");

export interface CSINodeDriver {
  allocatable?: api.VolumeNodeResources;
  name: string;
  nodeID: string;
  topologyKeys?: readonly string[];
}
export const CSINodeDriver: support.Shaped<CSINodeDriver> = /* @__PURE__ */ support.shaped(shapes.CSINodeDriver);

export interface CSINodeSpec {
  drivers: readonly api.CSINodeDriver[];
}
export const CSINodeSpec: support.Shaped<CSINodeSpec> = /* @__PURE__ */ support.shaped(shapes.CSINodeSpec);

export interface CSIStorageCapacityBody {
  capacity?: support.Quantity;
  maximumVolumeSize?: support.Quantity;
  nodeTopology?: api.LabelSelector;
  storageClassName: string;
}
export const CSIStorageCapacity: support.Kind<"storage.k8s.io/v1", "CSIStorageCapacity", "Namespaced", CSIStorageCapacityBody, CSIStorageCapacityBody> =
  /* @__PURE__ */ support.kindAt("storage.k8s.io/v1", "CSIStorageCapacity", "csistoragecapacities", "Namespaced");

export interface StorageClassBody {
  allowVolumeExpansion?: boolean;
  allowedTopologies?: readonly api.TopologySelectorTerm[];
  mountOptions?: readonly string[];
  parameters?: Record<string, string>;
  provisioner: string;
  reclaimPolicy?: "Delete" | "Recycle" | "Retain";
  volumeBindingMode?: "Immediate" | "WaitForFirstConsumer";
}
export const StorageClass: support.Kind<"storage.k8s.io/v1", "StorageClass", "Cluster", StorageClassBody, StorageClassBody> =
  /* @__PURE__ */ support.kindAt("storage.k8s.io/v1", "StorageClass", "storageclasses", "Cluster");

export interface TokenRequest {
  audience: string;
  expirationSeconds?: number;
}
export const TokenRequest: support.Shaped<TokenRequest> = /* @__PURE__ */ support.shaped(shapes.TokenRequest);

export interface VolumeAttachmentBody {
  spec: api.VolumeAttachmentSpec;
  status?: api.VolumeAttachmentStatus;
}
export interface StoredVolumeAttachmentBody {
  spec: api.VolumeAttachmentSpec;
  status: api.VolumeAttachmentStatus;
}
export const VolumeAttachment: support.Kind<"storage.k8s.io/v1", "VolumeAttachment", "Cluster", StoredVolumeAttachmentBody, VolumeAttachmentBody> =
  /* @__PURE__ */ support.kindAt("storage.k8s.io/v1", "VolumeAttachment", "volumeattachments", "Cluster");

export interface VolumeAttachmentSource {
  inlineVolumeSpec?: api.PersistentVolumeSpec;
  persistentVolumeName?: string;
}
export const VolumeAttachmentSource: support.Shaped<VolumeAttachmentSource> = /* @__PURE__ */ support.shaped(shapes.VolumeAttachmentSource);

export interface VolumeAttachmentSpec {
  attacher: string;
  nodeName: string;
  source: api.VolumeAttachmentSource;
}
export const VolumeAttachmentSpec: support.Shaped<VolumeAttachmentSpec> = /* @__PURE__ */ support.shaped(shapes.VolumeAttachmentSpec);

export interface VolumeAttachmentStatus {
  attachError?: api.VolumeError;
  attached: boolean;
  attachmentMetadata?: Record<string, string>;
  detachError?: api.VolumeError;
}
export const VolumeAttachmentStatus: support.Shaped<VolumeAttachmentStatus> = /* @__PURE__ */ support.shaped(shapes.VolumeAttachmentStatus);

export interface VolumeAttributesClassBody {
  driverName: string;
  parameters?: Record<string, string>;
}
export const VolumeAttributesClass: support.Kind<"storage.k8s.io/v1", "VolumeAttributesClass", "Cluster", VolumeAttributesClassBody, VolumeAttributesClassBody> =
  /* @__PURE__ */ support.kindAt("storage.k8s.io/v1", "VolumeAttributesClass", "volumeattributesclasses", "Cluster");

export interface VolumeError {
  errorCode?: number;
  message?: string;
  time?: string;
}
export const VolumeError: support.Shaped<VolumeError> = /* @__PURE__ */ support.shaped(shapes.VolumeError);

export interface VolumeNodeResources {
  count?: number;
}
export const VolumeNodeResources: support.Shaped<VolumeNodeResources> = /* @__PURE__ */ support.shaped(shapes.VolumeNodeResources);

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface ControllerRevisionBody {
  data?: Record<string, unknown>;
  revision: number;
}
export const ControllerRevision: support.Kind<"apps/v1", "ControllerRevision", "Namespaced", ControllerRevisionBody, ControllerRevisionBody> =
  /* @__PURE__ */ support.kindAt("apps/v1", "ControllerRevision", "controllerrevisions", "Namespaced");

export interface DaemonSetBody {
  spec?: api.DaemonSetSpec;
  status?: api.DaemonSetStatus;
}
export interface StoredDaemonSetBody {
  spec: api.StoredDaemonSetSpec;
  status: api.DaemonSetStatus;
}
export const DaemonSet: support.Kind<"apps/v1", "DaemonSet", "Namespaced", StoredDaemonSetBody, DaemonSetBody> =
  /* @__PURE__ */ support.kindAt("apps/v1", "DaemonSet", "daemonsets", "Namespaced");

export interface DaemonSetCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const DaemonSetCondition: support.Shaped<DaemonSetCondition> = /* @__PURE__ */ support.shaped(shapes.DaemonSetCondition);

export interface DaemonSetSpec {
  minReadySeconds?: number;
  revisionHistoryLimit?: number;
  selector: api.LabelSelector;
  template: api.PodTemplateSpec;
  updateStrategy?: api.DaemonSetUpdateStrategy;
}
export interface StoredDaemonSetSpec {
  minReadySeconds?: number;
  revisionHistoryLimit?: number;
  selector: api.LabelSelector;
  template: api.StoredPodTemplateSpec;
  updateStrategy: api.DaemonSetUpdateStrategy;
}
export const DaemonSetSpec: support.Shaped<DaemonSetSpec> = /* @__PURE__ */ support.shaped(shapes.DaemonSetSpec);

export interface DaemonSetStatus {
  collisionCount?: number;
  conditions?: readonly api.DaemonSetCondition[];
  currentNumberScheduled: number;
  desiredNumberScheduled: number;
  numberAvailable?: number;
  numberMisscheduled: number;
  numberReady: number;
  numberUnavailable?: number;
  observedGeneration?: number;
  updatedNumberScheduled?: number;
}
export const DaemonSetStatus: support.Shaped<DaemonSetStatus> = /* @__PURE__ */ support.shaped(shapes.DaemonSetStatus);

export interface DaemonSetUpdateStrategy {
  rollingUpdate?: api.RollingUpdateDaemonSet;
  type?: "OnDelete" | "RollingUpdate";
}
export const DaemonSetUpdateStrategy: support.Shaped<DaemonSetUpdateStrategy> = /* @__PURE__ */ support.shaped(shapes.DaemonSetUpdateStrategy);

export interface DeploymentBody {
  spec?: api.DeploymentSpec;
  status?: api.DeploymentStatus;
}
export interface StoredDeploymentBody {
  spec: api.StoredDeploymentSpec;
  status: api.DeploymentStatus;
}
export const Deployment: support.Kind<"apps/v1", "Deployment", "Namespaced", StoredDeploymentBody, DeploymentBody> =
  /* @__PURE__ */ support.kindAt("apps/v1", "Deployment", "deployments", "Namespaced");

export interface DeploymentCondition {
  lastTransitionTime?: string;
  lastUpdateTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const DeploymentCondition: support.Shaped<DeploymentCondition> = /* @__PURE__ */ support.shaped(shapes.DeploymentCondition);

export interface DeploymentSpec {
  minReadySeconds?: number;
  paused?: boolean;
  progressDeadlineSeconds?: number;
  replicas?: number;
  revisionHistoryLimit?: number;
  selector: api.LabelSelector;
  strategy?: api.DeploymentStrategy;
  template: api.PodTemplateSpec;
}
export interface StoredDeploymentSpec {
  minReadySeconds?: number;
  paused?: boolean;
  progressDeadlineSeconds?: number;
  replicas?: number;
  revisionHistoryLimit?: number;
  selector: api.LabelSelector;
  strategy: api.DeploymentStrategy;
  template: api.StoredPodTemplateSpec;
}
export const DeploymentSpec: support.Shaped<DeploymentSpec> = /* @__PURE__ */ support.shaped(shapes.DeploymentSpec);

export interface DeploymentStatus {
  availableReplicas?: number;
  collisionCount?: number;
  conditions?: readonly api.DeploymentCondition[];
  observedGeneration?: number;
  readyReplicas?: number;
  replicas?: number;
  terminatingReplicas?: number;
  unavailableReplicas?: number;
  updatedReplicas?: number;
}
export const DeploymentStatus: support.Shaped<DeploymentStatus> = /* @__PURE__ */ support.shaped(shapes.DeploymentStatus);

export interface DeploymentStrategy {
  rollingUpdate?: api.RollingUpdateDeployment;
  type?: "Recreate" | "RollingUpdate";
}
export const DeploymentStrategy: support.Shaped<DeploymentStrategy> = /* @__PURE__ */ support.shaped(shapes.DeploymentStrategy);

export interface ReplicaSetBody {
  spec?: api.ReplicaSetSpec;
  status?: api.ReplicaSetStatus;
}
export interface StoredReplicaSetBody {
  spec: api.StoredReplicaSetSpec;
  status: api.ReplicaSetStatus;
}
export const ReplicaSet: support.Kind<"apps/v1", "ReplicaSet", "Namespaced", StoredReplicaSetBody, ReplicaSetBody> =
  /* @__PURE__ */ support.kindAt("apps/v1", "ReplicaSet", "replicasets", "Namespaced");

export interface ReplicaSetCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const ReplicaSetCondition: support.Shaped<ReplicaSetCondition> = /* @__PURE__ */ support.shaped(shapes.ReplicaSetCondition);

export interface ReplicaSetSpec {
  minReadySeconds?: number;
  replicas?: number;
  selector: api.LabelSelector;
  template?: api.PodTemplateSpec;
}
export interface StoredReplicaSetSpec {
  minReadySeconds?: number;
  replicas?: number;
  selector: api.LabelSelector;
  template: api.StoredPodTemplateSpec;
}
export const ReplicaSetSpec: support.Shaped<ReplicaSetSpec> = /* @__PURE__ */ support.shaped(shapes.ReplicaSetSpec);

export interface ReplicaSetStatus {
  availableReplicas?: number;
  conditions?: readonly api.ReplicaSetCondition[];
  fullyLabeledReplicas?: number;
  observedGeneration?: number;
  readyReplicas?: number;
  replicas: number;
  terminatingReplicas?: number;
}
export const ReplicaSetStatus: support.Shaped<ReplicaSetStatus> = /* @__PURE__ */ support.shaped(shapes.ReplicaSetStatus);

export interface RollingUpdateDaemonSet {
  maxSurge?: support.IntOrString;
  maxUnavailable?: support.IntOrString;
}
export const RollingUpdateDaemonSet: support.Shaped<RollingUpdateDaemonSet> = /* @__PURE__ */ support.shaped(shapes.RollingUpdateDaemonSet);

export interface RollingUpdateDeployment {
  maxSurge?: support.IntOrString;
  maxUnavailable?: support.IntOrString;
}
export const RollingUpdateDeployment: support.Shaped<RollingUpdateDeployment> = /* @__PURE__ */ support.shaped(shapes.RollingUpdateDeployment);

export interface RollingUpdateStatefulSetStrategy {
  maxUnavailable?: support.IntOrString;
  partition?: number;
}
export const RollingUpdateStatefulSetStrategy: support.Shaped<RollingUpdateStatefulSetStrategy> = /* @__PURE__ */ support.shaped(shapes.RollingUpdateStatefulSetStrategy);

export interface StatefulSetBody {
  spec?: api.StatefulSetSpec;
  status?: api.StatefulSetStatus;
}
export interface StoredStatefulSetBody {
  spec: api.StoredStatefulSetSpec;
  status: api.StatefulSetStatus;
}
export const StatefulSet: support.Kind<"apps/v1", "StatefulSet", "Namespaced", StoredStatefulSetBody, StatefulSetBody> =
  /* @__PURE__ */ support.kindAt("apps/v1", "StatefulSet", "statefulsets", "Namespaced");

export interface StatefulSetCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const StatefulSetCondition: support.Shaped<StatefulSetCondition> = /* @__PURE__ */ support.shaped(shapes.StatefulSetCondition);

export interface StatefulSetOrdinals {
  start?: number;
}
export const StatefulSetOrdinals: support.Shaped<StatefulSetOrdinals> = /* @__PURE__ */ support.shaped(shapes.StatefulSetOrdinals);

export interface StatefulSetPersistentVolumeClaimRetentionPolicy {
  whenDeleted?: string;
  whenScaled?: string;
}
export const StatefulSetPersistentVolumeClaimRetentionPolicy: support.Shaped<StatefulSetPersistentVolumeClaimRetentionPolicy> = /* @__PURE__ */ support.shaped(shapes.StatefulSetPersistentVolumeClaimRetentionPolicy);

export interface StatefulSetSpec {
  minReadySeconds?: number;
  ordinals?: api.StatefulSetOrdinals;
  persistentVolumeClaimRetentionPolicy?: api.StatefulSetPersistentVolumeClaimRetentionPolicy;
  podManagementPolicy?: "OrderedReady" | "Parallel";
  replicas?: number;
  revisionHistoryLimit?: number;
  selector: api.LabelSelector;
  serviceName?: string;
  template: api.PodTemplateSpec;
  updateStrategy?: api.StatefulSetUpdateStrategy;
  volumeClaimTemplates?: ReadonlyArray<api.PersistentVolumeClaimBody & { apiVersion?: string; kind?: string; metadata?: api.ObjectMeta }>;
}
export interface StoredStatefulSetSpec {
  minReadySeconds?: number;
  ordinals?: api.StatefulSetOrdinals;
  persistentVolumeClaimRetentionPolicy?: api.StatefulSetPersistentVolumeClaimRetentionPolicy;
  podManagementPolicy?: "OrderedReady" | "Parallel";
  replicas?: number;
  revisionHistoryLimit?: number;
  selector: api.LabelSelector;
  serviceName?: string;
  template: api.StoredPodTemplateSpec;
  updateStrategy: api.StatefulSetUpdateStrategy;
  volumeClaimTemplates?: ReadonlyArray<api.StoredPersistentVolumeClaimBody & { apiVersion?: string; kind?: string; metadata?: api.ObjectMeta }>;
}
export const StatefulSetSpec: support.Shaped<StatefulSetSpec> = /* @__PURE__ */ support.shaped(shapes.StatefulSetSpec);

export interface StatefulSetStatus {
  availableReplicas?: number;
  collisionCount?: number;
  conditions?: readonly api.StatefulSetCondition[];
  currentReplicas?: number;
  currentRevision?: string;
  observedGeneration?: number;
  readyReplicas?: number;
  replicas: number;
  updateRevision?: string;
  updatedReplicas?: number;
}
export const StatefulSetStatus: support.Shaped<StatefulSetStatus> = /* @__PURE__ */ support.shaped(shapes.StatefulSetStatus);

export interface StatefulSetUpdateStrategy {
  rollingUpdate?: api.RollingUpdateStatefulSetStrategy;
  type?: "OnDelete" | "RollingUpdate";
}
export const StatefulSetUpdateStrategy: support.Shaped<StatefulSetUpdateStrategy> = /* @__PURE__ */ support.shaped(shapes.StatefulSetUpdateStrategy);

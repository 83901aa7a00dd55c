// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface AWSElasticBlockStoreVolumeSource {
  fsType?: string;
  partition?: number;
  readOnly?: boolean;
  volumeID: string;
}
export const AWSElasticBlockStoreVolumeSource: support.Shaped<AWSElasticBlockStoreVolumeSource> = /* @__PURE__ */ support.shaped(shapes.AWSElasticBlockStoreVolumeSource);

export interface Affinity {
  nodeAffinity?: api.NodeAffinity;
  podAffinity?: api.PodAffinity;
  podAntiAffinity?: api.PodAntiAffinity;
}
export const Affinity: support.Shaped<Affinity> = /* @__PURE__ */ support.shaped(shapes.Affinity);

export interface AppArmorProfile {
  localhostProfile?: string;
  type: "Localhost" | "RuntimeDefault" | "Unconfined";
}
export const AppArmorProfile: support.Shaped<AppArmorProfile> = /* @__PURE__ */ support.shaped(shapes.AppArmorProfile);

export interface AttachedVolume {
  devicePath: string;
  name: string;
}
export const AttachedVolume: support.Shaped<AttachedVolume> = /* @__PURE__ */ support.shaped(shapes.AttachedVolume);

export interface AzureDiskVolumeSource {
  cachingMode?: "None" | "ReadOnly" | "ReadWrite";
  diskName: string;
  diskURI: string;
  fsType?: string;
  kind?: "Dedicated" | "Managed" | "Shared";
  readOnly?: boolean;
}
export const AzureDiskVolumeSource: support.Shaped<AzureDiskVolumeSource> = /* @__PURE__ */ support.shaped(shapes.AzureDiskVolumeSource);

export interface AzureFilePersistentVolumeSource {
  readOnly?: boolean;
  secretName: string;
  secretNamespace?: string;
  shareName: string;
}
export const AzureFilePersistentVolumeSource: support.Shaped<AzureFilePersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.AzureFilePersistentVolumeSource);

export interface AzureFileVolumeSource {
  readOnly?: boolean;
  secretName: string;
  shareName: string;
}
export const AzureFileVolumeSource: support.Shaped<AzureFileVolumeSource> = /* @__PURE__ */ support.shaped(shapes.AzureFileVolumeSource);

export interface BindingBody {
  target: api.ObjectReference;
}
export const Binding: support.Kind<"v1", "Binding", "Namespaced", BindingBody, BindingBody> =
  /* @__PURE__ */ support.kindAt("v1", "Binding", "bindings", "Namespaced");

export interface CSIPersistentVolumeSource {
  controllerExpandSecretRef?: api.SecretReference;
  controllerPublishSecretRef?: api.SecretReference;
  driver: string;
  fsType?: string;
  nodeExpandSecretRef?: api.SecretReference;
  nodePublishSecretRef?: api.SecretReference;
  nodeStageSecretRef?: api.SecretReference;
  readOnly?: boolean;
  volumeAttributes?: Record<string, string>;
  volumeHandle: string;
}
export const CSIPersistentVolumeSource: support.Shaped<CSIPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.CSIPersistentVolumeSource);

export interface CSIVolumeSource {
  driver: string;
  fsType?: string;
  nodePublishSecretRef?: api.LocalObjectReference;
  readOnly?: boolean;
  volumeAttributes?: Record<string, string>;
}
export const CSIVolumeSource: support.Shaped<CSIVolumeSource> = /* @__PURE__ */ support.shaped(shapes.CSIVolumeSource);

export interface Capabilities {
  add?: readonly string[];
  drop?: readonly string[];
}
export const Capabilities: support.Shaped<Capabilities> = /* @__PURE__ */ support.shaped(shapes.Capabilities);

export interface CephFSPersistentVolumeSource {
  monitors: readonly string[];
  path?: string;
  readOnly?: boolean;
  secretFile?: string;
  secretRef?: api.SecretReference;
  user?: string;
}
export const CephFSPersistentVolumeSource: support.Shaped<CephFSPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.CephFSPersistentVolumeSource);

export interface CephFSVolumeSource {
  monitors: readonly string[];
  path?: string;
  readOnly?: boolean;
  secretFile?: string;
  secretRef?: api.LocalObjectReference;
  user?: string;
}
export const CephFSVolumeSource: support.Shaped<CephFSVolumeSource> = /* @__PURE__ */ support.shaped(shapes.CephFSVolumeSource);

export interface CinderPersistentVolumeSource {
  fsType?: string;
  readOnly?: boolean;
  secretRef?: api.SecretReference;
  volumeID: string;
}
export const CinderPersistentVolumeSource: support.Shaped<CinderPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.CinderPersistentVolumeSource);

export interface CinderVolumeSource {
  fsType?: string;
  readOnly?: boolean;
  secretRef?: api.LocalObjectReference;
  volumeID: string;
}
export const CinderVolumeSource: support.Shaped<CinderVolumeSource> = /* @__PURE__ */ support.shaped(shapes.CinderVolumeSource);

export interface ClientIPConfig {
  timeoutSeconds?: number;
}
export const ClientIPConfig: support.Shaped<ClientIPConfig> = /* @__PURE__ */ support.shaped(shapes.ClientIPConfig);

export interface ClusterTrustBundleProjection {
  labelSelector?: api.LabelSelector;
  name?: string;
  optional?: boolean;
  path: string;
  signerName?: string;
}
export const ClusterTrustBundleProjection: support.Shaped<ClusterTrustBundleProjection> = /* @__PURE__ */ support.shaped(shapes.ClusterTrustBundleProjection);

export interface ComponentCondition {
  error?: string;
  message?: string;
  status: string;
  type: string;
}
export const ComponentCondition: support.Shaped<ComponentCondition> = /* @__PURE__ */ support.shaped(shapes.ComponentCondition);

export interface ComponentStatusBody {
  conditions?: readonly api.ComponentCondition[];
}
export const ComponentStatus: support.Kind<"v1", "ComponentStatus", "Cluster", ComponentStatusBody, ComponentStatusBody> =
  /* @__PURE__ */ support.kindAt("v1", "ComponentStatus", "componentstatuses", "Cluster");

export interface ConfigMapBody {
  binaryData?: Record<string, string>;
  data?: Record<string, string>;
  immutable?: boolean;
}
export const ConfigMap: support.Kind<"v1", "ConfigMap", "Namespaced", ConfigMapBody, ConfigMapBody> =
  /* @__PURE__ */ support.kindAt("v1", "ConfigMap", "configmaps", "Namespaced");

export interface ConfigMapEnvSource {
  name?: string;
  optional?: boolean;
}
export const ConfigMapEnvSource: support.Shaped<ConfigMapEnvSource> = /* @__PURE__ */ support.shaped(shapes.ConfigMapEnvSource);

export interface ConfigMapKeySelector {
  key: string;
  name?: string;
  optional?: boolean;
}
export const ConfigMapKeySelector: support.Shaped<ConfigMapKeySelector> = /* @__PURE__ */ support.shaped(shapes.ConfigMapKeySelector);

export interface ConfigMapNodeConfigSource {
  kubeletConfigKey: string;
  name: string;
  namespace: string;
  resourceVersion?: string;
  uid?: string;
}
export const ConfigMapNodeConfigSource: support.Shaped<ConfigMapNodeConfigSource> = /* @__PURE__ */ support.shaped(shapes.ConfigMapNodeConfigSource);

export interface ConfigMapProjection {
  items?: readonly api.KeyToPath[];
  name?: string;
  optional?: boolean;
}
export const ConfigMapProjection: support.Shaped<ConfigMapProjection> = /* @__PURE__ */ support.shaped(shapes.ConfigMapProjection);

export interface ConfigMapVolumeSource {
  defaultMode?: number;
  items?: readonly api.KeyToPath[];
  name?: string;
  optional?: boolean;
}
export const ConfigMapVolumeSource: support.Shaped<ConfigMapVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ConfigMapVolumeSource);

export interface Container {
  args?: readonly string[];
  command?: readonly string[];
  env?: readonly api.EnvVar[];
  envFrom?: readonly api.EnvFromSource[];
  image?: string;
  imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
  lifecycle?: api.Lifecycle;
  livenessProbe?: api.Probe;
  name: string;
  ports?: readonly api.ContainerPort[];
  readinessProbe?: api.Probe;
  resizePolicy?: readonly api.ContainerResizePolicy[];
  resources?: api.ResourceRequirements;
  restartPolicy?: string;
  restartPolicyRules?: readonly api.ContainerRestartRule[];
  securityContext?: api.SecurityContext;
  startupProbe?: api.Probe;
  stdin?: boolean;
  stdinOnce?: boolean;
  terminationMessagePath?: string;
  terminationMessagePolicy?: "FallbackToLogsOnError" | "File";
  tty?: boolean;
  volumeDevices?: readonly api.VolumeDevice[];
  volumeMounts?: readonly api.VolumeMount[];
  workingDir?: string;
}
export interface StoredContainer {
  args?: readonly string[];
  command?: readonly string[];
  env?: readonly api.EnvVar[];
  envFrom?: readonly api.EnvFromSource[];
  image?: string;
  imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
  lifecycle?: api.Lifecycle;
  livenessProbe?: api.Probe;
  name: string;
  ports?: readonly api.ContainerPort[];
  readinessProbe?: api.Probe;
  resizePolicy?: readonly api.ContainerResizePolicy[];
  resources: api.ResourceRequirements;
  restartPolicy?: string;
  restartPolicyRules?: readonly api.ContainerRestartRule[];
  securityContext?: api.SecurityContext;
  startupProbe?: api.Probe;
  stdin?: boolean;
  stdinOnce?: boolean;
  terminationMessagePath?: string;
  terminationMessagePolicy?: "FallbackToLogsOnError" | "File";
  tty?: boolean;
  volumeDevices?: readonly api.VolumeDevice[];
  volumeMounts?: readonly api.VolumeMount[];
  workingDir?: string;
}
export const Container: support.Shaped<Container> = /* @__PURE__ */ support.shaped(shapes.Container);

export interface ContainerExtendedResourceRequest {
  containerName: string;
  requestName: string;
  resourceName: string;
}
export const ContainerExtendedResourceRequest: support.Shaped<ContainerExtendedResourceRequest> = /* @__PURE__ */ support.shaped(shapes.ContainerExtendedResourceRequest);

export interface ContainerImage {
  names?: readonly string[];
  sizeBytes?: number;
}
export const ContainerImage: support.Shaped<ContainerImage> = /* @__PURE__ */ support.shaped(shapes.ContainerImage);

export interface ContainerPort {
  containerPort: number;
  hostIP?: string;
  hostPort?: number;
  name?: string;
  protocol?: "SCTP" | "TCP" | "UDP";
}
export const ContainerPort: support.Shaped<ContainerPort> = /* @__PURE__ */ support.shaped(shapes.ContainerPort);

export interface ContainerResizePolicy {
  resourceName: string;
  restartPolicy: string;
}
export const ContainerResizePolicy: support.Shaped<ContainerResizePolicy> = /* @__PURE__ */ support.shaped(shapes.ContainerResizePolicy);

export interface ContainerRestartRule {
  action: string;
  exitCodes?: api.ContainerRestartRuleOnExitCodes;
}
export const ContainerRestartRule: support.Shaped<ContainerRestartRule> = /* @__PURE__ */ support.shaped(shapes.ContainerRestartRule);

export interface ContainerRestartRuleOnExitCodes {
  operator: string;
  values?: readonly number[];
}
export const ContainerRestartRuleOnExitCodes: support.Shaped<ContainerRestartRuleOnExitCodes> = /* @__PURE__ */ support.shaped(shapes.ContainerRestartRuleOnExitCodes);

export interface ContainerState {
  running?: api.ContainerStateRunning;
  terminated?: api.ContainerStateTerminated;
  waiting?: api.ContainerStateWaiting;
}
export const ContainerState: support.Shaped<ContainerState> = /* @__PURE__ */ support.shaped(shapes.ContainerState);

export interface ContainerStateRunning {
  startedAt?: string;
}
export const ContainerStateRunning: support.Shaped<ContainerStateRunning> = /* @__PURE__ */ support.shaped(shapes.ContainerStateRunning);

export interface ContainerStateTerminated {
  containerID?: string;
  exitCode: number;
  finishedAt?: string;
  message?: string;
  reason?: string;
  signal?: number;
  startedAt?: string;
}
export const ContainerStateTerminated: support.Shaped<ContainerStateTerminated> = /* @__PURE__ */ support.shaped(shapes.ContainerStateTerminated);

export interface ContainerStateWaiting {
  message?: string;
  reason?: string;
}
export const ContainerStateWaiting: support.Shaped<ContainerStateWaiting> = /* @__PURE__ */ support.shaped(shapes.ContainerStateWaiting);

export interface ContainerStatus {
  allocatedResources?: Record<string, support.Quantity>;
  allocatedResourcesStatus?: readonly api.ResourceStatus[];
  containerID?: string;
  image: string;
  imageID: string;
  lastState?: api.ContainerState;
  name: string;
  ready: boolean;
  resources?: api.ResourceRequirements;
  restartCount: number;
  started?: boolean;
  state?: api.ContainerState;
  stopSignal?: "SIGABRT" | "SIGALRM" | "SIGBUS" | "SIGCHLD" | "SIGCLD" | "SIGCONT" | "SIGFPE" | "SIGHUP" | "SIGILL" | "SIGINT" | "SIGIO" | "SIGIOT" | "SIGKILL" | "SIGPIPE" | "SIGPOLL" | "SIGPROF" | "SIGPWR" | "SIGQUIT" | "SIGRTMAX" | "SIGRTMAX-1" | "SIGRTMAX-10" | "SIGRTMAX-11" | "SIGRTMAX-12" | "SIGRTMAX-13" | "SIGRTMAX-14" | "SIGRTMAX-2" | "SIGRTMAX-3" | "SIGRTMAX-4" | "SIGRTMAX-5" | "SIGRTMAX-6" | "SIGRTMAX-7" | "SIGRTMAX-8" | "SIGRTMAX-9" | "SIGRTMIN" | "SIGRTMIN+1" | "SIGRTMIN+10" | "SIGRTMIN+11" | "SIGRTMIN+12" | "SIGRTMIN+13" | "SIGRTMIN+14" | "SIGRTMIN+15" | "SIGRTMIN+2" | "SIGRTMIN+3" | "SIGRTMIN+4" | "SIGRTMIN+5" | "SIGRTMIN+6" | "SIGRTMIN+7" | "SIGRTMIN+8" | "SIGRTMIN+9" | "SIGSEGV" | "SIGSTKFLT" | "SIGSTOP" | "SIGSYS" | "SIGTERM" | "SIGTRAP" | "SIGTSTP" | "SIGTTIN" | "SIGTTOU" | "SIGURG" | "SIGUSR1" | "SIGUSR2" | "SIGVTALRM" | "SIGWINCH" | "SIGXCPU" | "SIGXFSZ";
  user?: api.ContainerUser;
  volumeMounts?: readonly api.VolumeMountStatus[];
}
export interface StoredContainerStatus {
  allocatedResources?: Record<string, support.Quantity>;
  allocatedResourcesStatus?: readonly api.ResourceStatus[];
  containerID?: string;
  image: string;
  imageID: string;
  lastState: api.ContainerState;
  name: string;
  ready: boolean;
  resources?: api.ResourceRequirements;
  restartCount: number;
  started?: boolean;
  state: api.ContainerState;
  stopSignal?: "SIGABRT" | "SIGALRM" | "SIGBUS" | "SIGCHLD" | "SIGCLD" | "SIGCONT" | "SIGFPE" | "SIGHUP" | "SIGILL" | "SIGINT" | "SIGIO" | "SIGIOT" | "SIGKILL" | "SIGPIPE" | "SIGPOLL" | "SIGPROF" | "SIGPWR" | "SIGQUIT" | "SIGRTMAX" | "SIGRTMAX-1" | "SIGRTMAX-10" | "SIGRTMAX-11" | "SIGRTMAX-12" | "SIGRTMAX-13" | "SIGRTMAX-14" | "SIGRTMAX-2" | "SIGRTMAX-3" | "SIGRTMAX-4" | "SIGRTMAX-5" | "SIGRTMAX-6" | "SIGRTMAX-7" | "SIGRTMAX-8" | "SIGRTMAX-9" | "SIGRTMIN" | "SIGRTMIN+1" | "SIGRTMIN+10" | "SIGRTMIN+11" | "SIGRTMIN+12" | "SIGRTMIN+13" | "SIGRTMIN+14" | "SIGRTMIN+15" | "SIGRTMIN+2" | "SIGRTMIN+3" | "SIGRTMIN+4" | "SIGRTMIN+5" | "SIGRTMIN+6" | "SIGRTMIN+7" | "SIGRTMIN+8" | "SIGRTMIN+9" | "SIGSEGV" | "SIGSTKFLT" | "SIGSTOP" | "SIGSYS" | "SIGTERM" | "SIGTRAP" | "SIGTSTP" | "SIGTTIN" | "SIGTTOU" | "SIGURG" | "SIGUSR1" | "SIGUSR2" | "SIGVTALRM" | "SIGWINCH" | "SIGXCPU" | "SIGXFSZ";
  user?: api.ContainerUser;
  volumeMounts?: readonly api.VolumeMountStatus[];
}
export const ContainerStatus: support.Shaped<ContainerStatus> = /* @__PURE__ */ support.shaped(shapes.ContainerStatus);

export interface ContainerUser {
  linux?: api.LinuxContainerUser;
}
export const ContainerUser: support.Shaped<ContainerUser> = /* @__PURE__ */ support.shaped(shapes.ContainerUser);

export interface CoreEndpointPort {
  appProtocol?: string;
  name?: string;
  port: number;
  protocol?: "SCTP" | "TCP" | "UDP";
}
export const CoreEndpointPort: support.Shaped<CoreEndpointPort> = /* @__PURE__ */ support.shaped(shapes.CoreEndpointPort);

export interface CoreEventBody {
  action?: string;
  count?: number;
  eventTime?: string;
  firstTimestamp?: string;
  involvedObject: api.ObjectReference;
  lastTimestamp?: string;
  message?: string;
  reason?: string;
  related?: api.ObjectReference;
  reportingComponent?: string;
  reportingInstance?: string;
  series?: api.CoreEventSeries;
  source?: api.EventSource;
  type?: string;
}
export interface StoredCoreEventBody {
  action?: string;
  count?: number;
  eventTime?: string;
  firstTimestamp?: string;
  involvedObject: api.ObjectReference;
  lastTimestamp?: string;
  message?: string;
  reason?: string;
  related?: api.ObjectReference;
  reportingComponent?: string;
  reportingInstance?: string;
  series?: api.CoreEventSeries;
  source: api.EventSource;
  type?: string;
}
export const CoreEvent: support.Kind<"v1", "Event", "Namespaced", StoredCoreEventBody, CoreEventBody> =
  /* @__PURE__ */ support.kindAt("v1", "Event", "events", "Namespaced");

export interface CoreEventSeries {
  count?: number;
  lastObservedTime?: string;
}
export const CoreEventSeries: support.Shaped<CoreEventSeries> = /* @__PURE__ */ support.shaped(shapes.CoreEventSeries);

export interface CoreResourceClaim {
  name: string;
  request?: string;
}
export const CoreResourceClaim: support.Shaped<CoreResourceClaim> = /* @__PURE__ */ support.shaped(shapes.CoreResourceClaim);

export interface DaemonEndpoint {
  Port: number;
}
export const DaemonEndpoint: support.Shaped<DaemonEndpoint> = /* @__PURE__ */ support.shaped(shapes.DaemonEndpoint);

export interface DownwardAPIProjection {
  items?: readonly api.DownwardAPIVolumeFile[];
}
export const DownwardAPIProjection: support.Shaped<DownwardAPIProjection> = /* @__PURE__ */ support.shaped(shapes.DownwardAPIProjection);

export interface DownwardAPIVolumeFile {
  fieldRef?: api.ObjectFieldSelector;
  mode?: number;
  path: string;
  resourceFieldRef?: api.ResourceFieldSelector;
}
export const DownwardAPIVolumeFile: support.Shaped<DownwardAPIVolumeFile> = /* @__PURE__ */ support.shaped(shapes.DownwardAPIVolumeFile);

export interface DownwardAPIVolumeSource {
  defaultMode?: number;
  items?: readonly api.DownwardAPIVolumeFile[];
}
export const DownwardAPIVolumeSource: support.Shaped<DownwardAPIVolumeSource> = /* @__PURE__ */ support.shaped(shapes.DownwardAPIVolumeSource);

export interface EmptyDirVolumeSource {
  medium?: string;
  sizeLimit?: support.Quantity;
}
export const EmptyDirVolumeSource: support.Shaped<EmptyDirVolumeSource> = /* @__PURE__ */ support.shaped(shapes.EmptyDirVolumeSource);

export interface EndpointAddress {
  hostname?: string;
  ip: string;
  nodeName?: string;
  targetRef?: api.ObjectReference;
}
export const EndpointAddress: support.Shaped<EndpointAddress> = /* @__PURE__ */ support.shaped(shapes.EndpointAddress);

export interface EndpointSubset {
  addresses?: readonly api.EndpointAddress[];
  notReadyAddresses?: readonly api.EndpointAddress[];
  ports?: readonly api.CoreEndpointPort[];
}
export const EndpointSubset: support.Shaped<EndpointSubset> = /* @__PURE__ */ support.shaped(shapes.EndpointSubset);

export interface EndpointsBody {
  subsets?: readonly api.EndpointSubset[];
}
export const Endpoints: support.Kind<"v1", "Endpoints", "Namespaced", EndpointsBody, EndpointsBody> =
  /* @__PURE__ */ support.kindAt("v1", "Endpoints", "endpoints", "Namespaced");

export interface EnvFromSource {
  configMapRef?: api.ConfigMapEnvSource;
  prefix?: string;
  secretRef?: api.SecretEnvSource;
}
export const EnvFromSource: support.Shaped<EnvFromSource> = /* @__PURE__ */ support.shaped(shapes.EnvFromSource);

export interface EnvVar {
  name: string;
  value?: string;
  valueFrom?: api.EnvVarSource;
}
export const EnvVar: support.Shaped<EnvVar> = /* @__PURE__ */ support.shaped(shapes.EnvVar);

export interface EnvVarSource {
  configMapKeyRef?: api.ConfigMapKeySelector;
  fieldRef?: api.ObjectFieldSelector;
  fileKeyRef?: api.FileKeySelector;
  resourceFieldRef?: api.ResourceFieldSelector;
  secretKeyRef?: api.SecretKeySelector;
}
export const EnvVarSource: support.Shaped<EnvVarSource> = /* @__PURE__ */ support.shaped(shapes.EnvVarSource);

export interface EphemeralContainer {
  args?: readonly string[];
  command?: readonly string[];
  env?: readonly api.EnvVar[];
  envFrom?: readonly api.EnvFromSource[];
  image?: string;
  imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
  lifecycle?: api.Lifecycle;
  livenessProbe?: api.Probe;
  name: string;
  ports?: readonly api.ContainerPort[];
  readinessProbe?: api.Probe;
  resizePolicy?: readonly api.ContainerResizePolicy[];
  resources?: api.ResourceRequirements;
  restartPolicy?: string;
  restartPolicyRules?: readonly api.ContainerRestartRule[];
  securityContext?: api.SecurityContext;
  startupProbe?: api.Probe;
  stdin?: boolean;
  stdinOnce?: boolean;
  targetContainerName?: string;
  terminationMessagePath?: string;
  terminationMessagePolicy?: "FallbackToLogsOnError" | "File";
  tty?: boolean;
  volumeDevices?: readonly api.VolumeDevice[];
  volumeMounts?: readonly api.VolumeMount[];
  workingDir?: string;
}
export interface StoredEphemeralContainer {
  args?: readonly string[];
  command?: readonly string[];
  env?: readonly api.EnvVar[];
  envFrom?: readonly api.EnvFromSource[];
  image?: string;
  imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
  lifecycle?: api.Lifecycle;
  livenessProbe?: api.Probe;
  name: string;
  ports?: readonly api.ContainerPort[];
  readinessProbe?: api.Probe;
  resizePolicy?: readonly api.ContainerResizePolicy[];
  resources: api.ResourceRequirements;
  restartPolicy?: string;
  restartPolicyRules?: readonly api.ContainerRestartRule[];
  securityContext?: api.SecurityContext;
  startupProbe?: api.Probe;
  stdin?: boolean;
  stdinOnce?: boolean;
  targetContainerName?: string;
  terminationMessagePath?: string;
  terminationMessagePolicy?: "FallbackToLogsOnError" | "File";
  tty?: boolean;
  volumeDevices?: readonly api.VolumeDevice[];
  volumeMounts?: readonly api.VolumeMount[];
  workingDir?: string;
}
export const EphemeralContainer: support.Shaped<EphemeralContainer> = /* @__PURE__ */ support.shaped(shapes.EphemeralContainer);

export interface EphemeralVolumeSource {
  volumeClaimTemplate?: api.PersistentVolumeClaimTemplate;
}
export interface StoredEphemeralVolumeSource {
  volumeClaimTemplate?: api.StoredPersistentVolumeClaimTemplate;
}
export const EphemeralVolumeSource: support.Shaped<EphemeralVolumeSource> = /* @__PURE__ */ support.shaped(shapes.EphemeralVolumeSource);

export interface EventSource {
  component?: string;
  host?: string;
}
export const EventSource: support.Shaped<EventSource> = /* @__PURE__ */ support.shaped(shapes.EventSource);

export interface ExecAction {
  command?: readonly string[];
}
export const ExecAction: support.Shaped<ExecAction> = /* @__PURE__ */ support.shaped(shapes.ExecAction);

export interface FCVolumeSource {
  fsType?: string;
  lun?: number;
  readOnly?: boolean;
  targetWWNs?: readonly string[];
  wwids?: readonly string[];
}
export const FCVolumeSource: support.Shaped<FCVolumeSource> = /* @__PURE__ */ support.shaped(shapes.FCVolumeSource);

export interface FileKeySelector {
  key: string;
  optional?: boolean;
  path: string;
  volumeName: string;
}
export const FileKeySelector: support.Shaped<FileKeySelector> = /* @__PURE__ */ support.shaped(shapes.FileKeySelector);

export interface FlexPersistentVolumeSource {
  driver: string;
  fsType?: string;
  options?: Record<string, string>;
  readOnly?: boolean;
  secretRef?: api.SecretReference;
}
export const FlexPersistentVolumeSource: support.Shaped<FlexPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.FlexPersistentVolumeSource);

export interface FlexVolumeSource {
  driver: string;
  fsType?: string;
  options?: Record<string, string>;
  readOnly?: boolean;
  secretRef?: api.LocalObjectReference;
}
export const FlexVolumeSource: support.Shaped<FlexVolumeSource> = /* @__PURE__ */ support.shaped(shapes.FlexVolumeSource);

export interface FlockerVolumeSource {
  datasetName?: string;
  datasetUUID?: string;
}
export const FlockerVolumeSource: support.Shaped<FlockerVolumeSource> = /* @__PURE__ */ support.shaped(shapes.FlockerVolumeSource);

export interface GCEPersistentDiskVolumeSource {
  fsType?: string;
  partition?: number;
  pdName: string;
  readOnly?: boolean;
}
export const GCEPersistentDiskVolumeSource: support.Shaped<GCEPersistentDiskVolumeSource> = /* @__PURE__ */ support.shaped(shapes.GCEPersistentDiskVolumeSource);

export interface GRPCAction {
  port: number;
  service?: string;
}
export const GRPCAction: support.Shaped<GRPCAction> = /* @__PURE__ */ support.shaped(shapes.GRPCAction);

export interface GitRepoVolumeSource {
  directory?: string;
  repository: string;
  revision?: string;
}
export const GitRepoVolumeSource: support.Shaped<GitRepoVolumeSource> = /* @__PURE__ */ support.shaped(shapes.GitRepoVolumeSource);

export interface GlusterfsPersistentVolumeSource {
  endpoints: string;
  endpointsNamespace?: string;
  path: string;
  readOnly?: boolean;
}
export const GlusterfsPersistentVolumeSource: support.Shaped<GlusterfsPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.GlusterfsPersistentVolumeSource);

export interface GlusterfsVolumeSource {
  endpoints: string;
  path: string;
  readOnly?: boolean;
}
export const GlusterfsVolumeSource: support.Shaped<GlusterfsVolumeSource> = /* @__PURE__ */ support.shaped(shapes.GlusterfsVolumeSource);

export interface HTTPGetAction {
  host?: string;
  httpHeaders?: readonly api.HTTPHeader[];
  path?: string;
  port: support.IntOrString;
  scheme?: "HTTP" | "HTTPS";
}
export const HTTPGetAction: support.Shaped<HTTPGetAction> = /* @__PURE__ */ support.shaped(shapes.HTTPGetAction);

export interface HTTPHeader {
  name: string;
  value: string;
}
export const HTTPHeader: support.Shaped<HTTPHeader> = /* @__PURE__ */ support.shaped(shapes.HTTPHeader);

export interface HostAlias {
  hostnames?: readonly string[];
  ip: string;
}
export const HostAlias: support.Shaped<HostAlias> = /* @__PURE__ */ support.shaped(shapes.HostAlias);

export interface HostIP {
  ip: string;
}
export const HostIP: support.Shaped<HostIP> = /* @__PURE__ */ support.shaped(shapes.HostIP);

export interface HostPathVolumeSource {
  path: string;
  type?: "" | "BlockDevice" | "CharDevice" | "Directory" | "DirectoryOrCreate" | "File" | "FileOrCreate" | "Socket";
}
export const HostPathVolumeSource: support.Shaped<HostPathVolumeSource> = /* @__PURE__ */ support.shaped(shapes.HostPathVolumeSource);

export interface ISCSIPersistentVolumeSource {
  chapAuthDiscovery?: boolean;
  chapAuthSession?: boolean;
  fsType?: string;
  initiatorName?: string;
  iqn: string;
  iscsiInterface?: string;
  lun: number;
  portals?: readonly string[];
  readOnly?: boolean;
  secretRef?: api.SecretReference;
  targetPortal: string;
}
export const ISCSIPersistentVolumeSource: support.Shaped<ISCSIPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ISCSIPersistentVolumeSource);

export interface ISCSIVolumeSource {
  chapAuthDiscovery?: boolean;
  chapAuthSession?: boolean;
  fsType?: string;
  initiatorName?: string;
  iqn: string;
  iscsiInterface?: string;
  lun: number;
  portals?: readonly string[];
  readOnly?: boolean;
  secretRef?: api.LocalObjectReference;
  targetPortal: string;
}
export const ISCSIVolumeSource: support.Shaped<ISCSIVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ISCSIVolumeSource);

export interface ImageVolumeSource {
  pullPolicy?: "Always" | "IfNotPresent" | "Never";
  reference?: string;
}
export const ImageVolumeSource: support.Shaped<ImageVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ImageVolumeSource);

export interface KeyToPath {
  key: string;
  mode?: number;
  path: string;
}
export const KeyToPath: support.Shaped<KeyToPath> = /* @__PURE__ */ support.shaped(shapes.KeyToPath);

export interface Lifecycle {
  postStart?: api.LifecycleHandler;
  preStop?: api.LifecycleHandler;
  stopSignal?: "SIGABRT" | "SIGALRM" | "SIGBUS" | "SIGCHLD" | "SIGCLD" | "SIGCONT" | "SIGFPE" | "SIGHUP" | "SIGILL" | "SIGINT" | "SIGIO" | "SIGIOT" | "SIGKILL" | "SIGPIPE" | "SIGPOLL" | "SIGPROF" | "SIGPWR" | "SIGQUIT" | "SIGRTMAX" | "SIGRTMAX-1" | "SIGRTMAX-10" | "SIGRTMAX-11" | "SIGRTMAX-12" | "SIGRTMAX-13" | "SIGRTMAX-14" | "SIGRTMAX-2" | "SIGRTMAX-3" | "SIGRTMAX-4" | "SIGRTMAX-5" | "SIGRTMAX-6" | "SIGRTMAX-7" | "SIGRTMAX-8" | "SIGRTMAX-9" | "SIGRTMIN" | "SIGRTMIN+1" | "SIGRTMIN+10" | "SIGRTMIN+11" | "SIGRTMIN+12" | "SIGRTMIN+13" | "SIGRTMIN+14" | "SIGRTMIN+15" | "SIGRTMIN+2" | "SIGRTMIN+3" | "SIGRTMIN+4" | "SIGRTMIN+5" | "SIGRTMIN+6" | "SIGRTMIN+7" | "SIGRTMIN+8" | "SIGRTMIN+9" | "SIGSEGV" | "SIGSTKFLT" | "SIGSTOP" | "SIGSYS" | "SIGTERM" | "SIGTRAP" | "SIGTSTP" | "SIGTTIN" | "SIGTTOU" | "SIGURG" | "SIGUSR1" | "SIGUSR2" | "SIGVTALRM" | "SIGWINCH" | "SIGXCPU" | "SIGXFSZ";
}
export const Lifecycle: support.Shaped<Lifecycle> = /* @__PURE__ */ support.shaped(shapes.Lifecycle);

export interface LifecycleHandler {
  exec?: api.ExecAction;
  httpGet?: api.HTTPGetAction;
  sleep?: api.SleepAction;
  tcpSocket?: api.TCPSocketAction;
}
export const LifecycleHandler: support.Shaped<LifecycleHandler> = /* @__PURE__ */ support.shaped(shapes.LifecycleHandler);

export interface LimitRangeBody {
  spec?: api.LimitRangeSpec;
}
export interface StoredLimitRangeBody {
  spec: api.LimitRangeSpec;
}
export const LimitRange: support.Kind<"v1", "LimitRange", "Namespaced", StoredLimitRangeBody, LimitRangeBody> =
  /* @__PURE__ */ support.kindAt("v1", "LimitRange", "limitranges", "Namespaced");

export interface LimitRangeItem {
  default?: Record<string, support.Quantity>;
  defaultRequest?: Record<string, support.Quantity>;
  max?: Record<string, support.Quantity>;
  maxLimitRequestRatio?: Record<string, support.Quantity>;
  min?: Record<string, support.Quantity>;
  type: string;
}
export const LimitRangeItem: support.Shaped<LimitRangeItem> = /* @__PURE__ */ support.shaped(shapes.LimitRangeItem);

export interface LimitRangeSpec {
  limits: readonly api.LimitRangeItem[];
}
export const LimitRangeSpec: support.Shaped<LimitRangeSpec> = /* @__PURE__ */ support.shaped(shapes.LimitRangeSpec);

export interface LinuxContainerUser {
  gid: number;
  supplementalGroups?: readonly number[];
  uid: number;
}
export const LinuxContainerUser: support.Shaped<LinuxContainerUser> = /* @__PURE__ */ support.shaped(shapes.LinuxContainerUser);

export interface LoadBalancerIngress {
  hostname?: string;
  ip?: string;
  ipMode?: string;
  ports?: readonly api.PortStatus[];
}
export const LoadBalancerIngress: support.Shaped<LoadBalancerIngress> = /* @__PURE__ */ support.shaped(shapes.LoadBalancerIngress);

export interface LoadBalancerStatus {
  ingress?: readonly api.LoadBalancerIngress[];
}
export const LoadBalancerStatus: support.Shaped<LoadBalancerStatus> = /* @__PURE__ */ support.shaped(shapes.LoadBalancerStatus);

export interface LocalObjectReference {
  name?: string;
}
export const LocalObjectReference: support.Shaped<LocalObjectReference> = /* @__PURE__ */ support.shaped(shapes.LocalObjectReference);

export interface LocalVolumeSource {
  fsType?: string;
  path: string;
}
export const LocalVolumeSource: support.Shaped<LocalVolumeSource> = /* @__PURE__ */ support.shaped(shapes.LocalVolumeSource);

export interface ModifyVolumeStatus {
  status: "InProgress" | "Infeasible" | "Pending";
  targetVolumeAttributesClassName?: string;
}
export const ModifyVolumeStatus: support.Shaped<ModifyVolumeStatus> = /* @__PURE__ */ support.shaped(shapes.ModifyVolumeStatus);

export interface NFSVolumeSource {
  path: string;
  readOnly?: boolean;
  server: string;
}
export const NFSVolumeSource: support.Shaped<NFSVolumeSource> = /* @__PURE__ */ support.shaped(shapes.NFSVolumeSource);

export interface NamespaceBody {
  spec?: api.NamespaceSpec;
  status?: api.NamespaceStatus;
}
export interface StoredNamespaceBody {
  spec: api.NamespaceSpec;
  status: api.NamespaceStatus;
}
export const Namespace: support.Kind<"v1", "Namespace", "Cluster", StoredNamespaceBody, NamespaceBody> =
  /* @__PURE__ */ support.kindAt("v1", "Namespace", "namespaces", "Cluster");

export interface NamespaceCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const NamespaceCondition: support.Shaped<NamespaceCondition> = /* @__PURE__ */ support.shaped(shapes.NamespaceCondition);

export interface NamespaceSpec {
  finalizers?: readonly string[];
}
export const NamespaceSpec: support.Shaped<NamespaceSpec> = /* @__PURE__ */ support.shaped(shapes.NamespaceSpec);

export interface NamespaceStatus {
  conditions?: readonly api.NamespaceCondition[];
  phase?: "Active" | "Terminating";
}
export const NamespaceStatus: support.Shaped<NamespaceStatus> = /* @__PURE__ */ support.shaped(shapes.NamespaceStatus);

export interface NodeBody {
  spec?: api.NodeSpec;
  status?: api.NodeStatus;
}
export interface StoredNodeBody {
  spec: api.NodeSpec;
  status: api.StoredNodeStatus;
}
export const Node: support.Kind<"v1", "Node", "Cluster", StoredNodeBody, NodeBody> =
  /* @__PURE__ */ support.kindAt("v1", "Node", "nodes", "Cluster");

export interface NodeAddress {
  address: string;
  type: string;
}
export const NodeAddress: support.Shaped<NodeAddress> = /* @__PURE__ */ support.shaped(shapes.NodeAddress);

export interface NodeAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: readonly api.PreferredSchedulingTerm[];
  requiredDuringSchedulingIgnoredDuringExecution?: api.NodeSelector;
}
export const NodeAffinity: support.Shaped<NodeAffinity> = /* @__PURE__ */ support.shaped(shapes.NodeAffinity);

export interface NodeCondition {
  lastHeartbeatTime?: string;
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const NodeCondition: support.Shaped<NodeCondition> = /* @__PURE__ */ support.shaped(shapes.NodeCondition);

export interface NodeConfigSource {
  configMap?: api.ConfigMapNodeConfigSource;
}
export const NodeConfigSource: support.Shaped<NodeConfigSource> = /* @__PURE__ */ support.shaped(shapes.NodeConfigSource);

export interface NodeConfigStatus {
  active?: api.NodeConfigSource;
  assigned?: api.NodeConfigSource;
  error?: string;
  lastKnownGood?: api.NodeConfigSource;
}
export const NodeConfigStatus: support.Shaped<NodeConfigStatus> = /* @__PURE__ */ support.shaped(shapes.NodeConfigStatus);

export interface NodeDaemonEndpoints {
  kubeletEndpoint?: api.DaemonEndpoint;
}
export interface StoredNodeDaemonEndpoints {
  kubeletEndpoint: api.DaemonEndpoint;
}
export const NodeDaemonEndpoints: support.Shaped<NodeDaemonEndpoints> = /* @__PURE__ */ support.shaped(shapes.NodeDaemonEndpoints);

export interface NodeFeatures {
  supplementalGroupsPolicy?: boolean;
}
export const NodeFeatures: support.Shaped<NodeFeatures> = /* @__PURE__ */ support.shaped(shapes.NodeFeatures);

export interface NodeRuntimeHandler {
  features?: api.NodeRuntimeHandlerFeatures;
  name?: string;
}
export const NodeRuntimeHandler: support.Shaped<NodeRuntimeHandler> = /* @__PURE__ */ support.shaped(shapes.NodeRuntimeHandler);

export interface NodeRuntimeHandlerFeatures {
  recursiveReadOnlyMounts?: boolean;
  userNamespaces?: boolean;
}
export const NodeRuntimeHandlerFeatures: support.Shaped<NodeRuntimeHandlerFeatures> = /* @__PURE__ */ support.shaped(shapes.NodeRuntimeHandlerFeatures);

export interface NodeSelector {
  nodeSelectorTerms: readonly api.NodeSelectorTerm[];
}
export const NodeSelector: support.Shaped<NodeSelector> = /* @__PURE__ */ support.shaped(shapes.NodeSelector);

export interface NodeSelectorRequirement {
  key: string;
  operator: "DoesNotExist" | "Exists" | "Gt" | "In" | "Lt" | "NotIn";
  values?: readonly string[];
}
export const NodeSelectorRequirement: support.Shaped<NodeSelectorRequirement> = /* @__PURE__ */ support.shaped(shapes.NodeSelectorRequirement);

export interface NodeSelectorTerm {
  matchExpressions?: readonly api.NodeSelectorRequirement[];
  matchFields?: readonly api.NodeSelectorRequirement[];
}
export const NodeSelectorTerm: support.Shaped<NodeSelectorTerm> = /* @__PURE__ */ support.shaped(shapes.NodeSelectorTerm);

export interface NodeSpec {
  configSource?: api.NodeConfigSource;
  externalID?: string;
  podCIDR?: string;
  podCIDRs?: readonly string[];
  providerID?: string;
  taints?: readonly api.Taint[];
  unschedulable?: boolean;
}
export const NodeSpec: support.Shaped<NodeSpec> = /* @__PURE__ */ support.shaped(shapes.NodeSpec);

export interface NodeStatus {
  addresses?: readonly api.NodeAddress[];
  allocatable?: Record<string, support.Quantity>;
  capacity?: Record<string, support.Quantity>;
  conditions?: readonly api.NodeCondition[];
  config?: api.NodeConfigStatus;
  daemonEndpoints?: api.NodeDaemonEndpoints;
  features?: api.NodeFeatures;
  images?: readonly api.ContainerImage[];
  nodeInfo?: api.NodeSystemInfo;
  phase?: "Pending" | "Running" | "Terminated";
  runtimeHandlers?: readonly api.NodeRuntimeHandler[];
  volumesAttached?: readonly api.AttachedVolume[];
  volumesInUse?: readonly string[];
}
export interface StoredNodeStatus {
  addresses?: readonly api.NodeAddress[];
  allocatable?: Record<string, support.Quantity>;
  capacity?: Record<string, support.Quantity>;
  conditions?: readonly api.NodeCondition[];
  config?: api.NodeConfigStatus;
  daemonEndpoints: api.StoredNodeDaemonEndpoints;
  features?: api.NodeFeatures;
  images?: readonly api.ContainerImage[];
  nodeInfo: api.NodeSystemInfo;
  phase?: "Pending" | "Running" | "Terminated";
  runtimeHandlers?: readonly api.NodeRuntimeHandler[];
  volumesAttached?: readonly api.AttachedVolume[];
  volumesInUse?: readonly string[];
}
export const NodeStatus: support.Shaped<NodeStatus> = /* @__PURE__ */ support.shaped(shapes.NodeStatus);

export interface NodeSwapStatus {
  capacity?: number;
}
export const NodeSwapStatus: support.Shaped<NodeSwapStatus> = /* @__PURE__ */ support.shaped(shapes.NodeSwapStatus);

export interface NodeSystemInfo {
  architecture: string;
  bootID: string;
  containerRuntimeVersion: string;
  kernelVersion: string;
  kubeProxyVersion: string;
  kubeletVersion: string;
  machineID: string;
  operatingSystem: string;
  osImage: string;
  swap?: api.NodeSwapStatus;
  systemUUID: string;
}
export const NodeSystemInfo: support.Shaped<NodeSystemInfo> = /* @__PURE__ */ support.shaped(shapes.NodeSystemInfo);

export interface ObjectFieldSelector {
  apiVersion?: string;
  fieldPath: string;
}
export const ObjectFieldSelector: support.Shaped<ObjectFieldSelector> = /* @__PURE__ */ support.shaped(shapes.ObjectFieldSelector);

export interface ObjectReference {
  apiVersion?: string;
  fieldPath?: string;
  kind?: string;
  name?: string;
  namespace?: string;
  resourceVersion?: string;
  uid?: string;
}
export const ObjectReference: support.Shaped<ObjectReference> = /* @__PURE__ */ support.shaped(shapes.ObjectReference);

export interface PersistentVolumeBody {
  spec?: api.PersistentVolumeSpec;
  status?: api.PersistentVolumeStatus;
}
export interface StoredPersistentVolumeBody {
  spec: api.PersistentVolumeSpec;
  status: api.PersistentVolumeStatus;
}
export const PersistentVolume: support.Kind<"v1", "PersistentVolume", "Cluster", StoredPersistentVolumeBody, PersistentVolumeBody> =
  /* @__PURE__ */ support.kindAt("v1", "PersistentVolume", "persistentvolumes", "Cluster");

export interface PersistentVolumeClaimBody {
  spec?: api.PersistentVolumeClaimSpec;
  status?: api.PersistentVolumeClaimStatus;
}
export interface StoredPersistentVolumeClaimBody {
  spec: api.StoredPersistentVolumeClaimSpec;
  status: api.PersistentVolumeClaimStatus;
}
export const PersistentVolumeClaim: support.Kind<"v1", "PersistentVolumeClaim", "Namespaced", StoredPersistentVolumeClaimBody, PersistentVolumeClaimBody> =
  /* @__PURE__ */ support.kindAt("v1", "PersistentVolumeClaim", "persistentvolumeclaims", "Namespaced");

export interface PersistentVolumeClaimCondition {
  lastProbeTime?: string;
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const PersistentVolumeClaimCondition: support.Shaped<PersistentVolumeClaimCondition> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeClaimCondition);

export interface PersistentVolumeClaimSpec {
  accessModes?: ReadonlyArray<"ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod">;
  dataSource?: api.TypedLocalObjectReference;
  dataSourceRef?: api.TypedObjectReference;
  resources?: api.VolumeResourceRequirements;
  selector?: api.LabelSelector;
  storageClassName?: string;
  volumeAttributesClassName?: string;
  volumeMode?: "Block" | "Filesystem";
  volumeName?: string;
}
export interface StoredPersistentVolumeClaimSpec {
  accessModes?: ReadonlyArray<"ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod">;
  dataSource?: api.TypedLocalObjectReference;
  dataSourceRef?: api.TypedObjectReference;
  resources: api.VolumeResourceRequirements;
  selector?: api.LabelSelector;
  storageClassName?: string;
  volumeAttributesClassName?: string;
  volumeMode?: "Block" | "Filesystem";
  volumeName?: string;
}
export const PersistentVolumeClaimSpec: support.Shaped<PersistentVolumeClaimSpec> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeClaimSpec);

export interface PersistentVolumeClaimStatus {
  accessModes?: ReadonlyArray<"ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod">;
  allocatedResourceStatuses?: Record<string, "ControllerResizeInProgress" | "ControllerResizeInfeasible" | "NodeResizeInProgress" | "NodeResizeInfeasible" | "NodeResizePending">;
  allocatedResources?: Record<string, support.Quantity>;
  capacity?: Record<string, support.Quantity>;
  conditions?: readonly api.PersistentVolumeClaimCondition[];
  currentVolumeAttributesClassName?: string;
  modifyVolumeStatus?: api.ModifyVolumeStatus;
  phase?: "Bound" | "Lost" | "Pending";
}
export const PersistentVolumeClaimStatus: support.Shaped<PersistentVolumeClaimStatus> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeClaimStatus);

export interface PersistentVolumeClaimTemplate {
  metadata?: api.ObjectMeta;
  spec: api.PersistentVolumeClaimSpec;
}
export interface StoredPersistentVolumeClaimTemplate {
  metadata: api.ObjectMeta;
  spec: api.StoredPersistentVolumeClaimSpec;
}
export const PersistentVolumeClaimTemplate: support.Shaped<PersistentVolumeClaimTemplate> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeClaimTemplate);

export interface PersistentVolumeClaimVolumeSource {
  claimName: string;
  readOnly?: boolean;
}
export const PersistentVolumeClaimVolumeSource: support.Shaped<PersistentVolumeClaimVolumeSource> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeClaimVolumeSource);

export interface PersistentVolumeSpec {
  accessModes?: ReadonlyArray<"ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod">;
  awsElasticBlockStore?: api.AWSElasticBlockStoreVolumeSource;
  azureDisk?: api.AzureDiskVolumeSource;
  azureFile?: api.AzureFilePersistentVolumeSource;
  capacity?: Record<string, support.Quantity>;
  cephfs?: api.CephFSPersistentVolumeSource;
  cinder?: api.CinderPersistentVolumeSource;
  claimRef?: api.ObjectReference;
  csi?: api.CSIPersistentVolumeSource;
  fc?: api.FCVolumeSource;
  flexVolume?: api.FlexPersistentVolumeSource;
  flocker?: api.FlockerVolumeSource;
  gcePersistentDisk?: api.GCEPersistentDiskVolumeSource;
  glusterfs?: api.GlusterfsPersistentVolumeSource;
  hostPath?: api.HostPathVolumeSource;
  iscsi?: api.ISCSIPersistentVolumeSource;
  local?: api.LocalVolumeSource;
  mountOptions?: readonly string[];
  nfs?: api.NFSVolumeSource;
  nodeAffinity?: api.VolumeNodeAffinity;
  persistentVolumeReclaimPolicy?: "Delete" | "Recycle" | "Retain";
  photonPersistentDisk?: api.PhotonPersistentDiskVolumeSource;
  portworxVolume?: api.PortworxVolumeSource;
  quobyte?: api.QuobyteVolumeSource;
  rbd?: api.RBDPersistentVolumeSource;
  scaleIO?: api.ScaleIOPersistentVolumeSource;
  storageClassName?: string;
  storageos?: api.StorageOSPersistentVolumeSource;
  volumeAttributesClassName?: string;
  volumeMode?: "Block" | "Filesystem";
  vsphereVolume?: api.VsphereVirtualDiskVolumeSource;
}
export const PersistentVolumeSpec: support.Shaped<PersistentVolumeSpec> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeSpec);

export interface PersistentVolumeStatus {
  lastPhaseTransitionTime?: string;
  message?: string;
  phase?: "Available" | "Bound" | "Failed" | "Pending" | "Released";
  reason?: string;
}
export const PersistentVolumeStatus: support.Shaped<PersistentVolumeStatus> = /* @__PURE__ */ support.shaped(shapes.PersistentVolumeStatus);

export interface PhotonPersistentDiskVolumeSource {
  fsType?: string;
  pdID: string;
}
export const PhotonPersistentDiskVolumeSource: support.Shaped<PhotonPersistentDiskVolumeSource> = /* @__PURE__ */ support.shaped(shapes.PhotonPersistentDiskVolumeSource);

export interface PodBody {
  spec?: api.PodSpec;
  status?: api.PodStatus;
}
export interface StoredPodBody {
  spec: api.StoredPodSpec;
  status: api.StoredPodStatus;
}
export const Pod: support.Kind<"v1", "Pod", "Namespaced", StoredPodBody, PodBody> =
  /* @__PURE__ */ support.kindAt("v1", "Pod", "pods", "Namespaced");

export interface PodAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: readonly api.WeightedPodAffinityTerm[];
  requiredDuringSchedulingIgnoredDuringExecution?: readonly api.PodAffinityTerm[];
}
export const PodAffinity: support.Shaped<PodAffinity> = /* @__PURE__ */ support.shaped(shapes.PodAffinity);

export interface PodAffinityTerm {
  labelSelector?: api.LabelSelector;
  matchLabelKeys?: readonly string[];
  mismatchLabelKeys?: readonly string[];
  namespaceSelector?: api.LabelSelector;
  namespaces?: readonly string[];
  topologyKey: string;
}
export const PodAffinityTerm: support.Shaped<PodAffinityTerm> = /* @__PURE__ */ support.shaped(shapes.PodAffinityTerm);

export interface PodAntiAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: readonly api.WeightedPodAffinityTerm[];
  requiredDuringSchedulingIgnoredDuringExecution?: readonly api.PodAffinityTerm[];
}
export const PodAntiAffinity: support.Shaped<PodAntiAffinity> = /* @__PURE__ */ support.shaped(shapes.PodAntiAffinity);

export interface PodCertificateProjection {
  certificateChainPath?: string;
  credentialBundlePath?: string;
  keyPath?: string;
  keyType: string;
  maxExpirationSeconds?: number;
  signerName: string;
}
export const PodCertificateProjection: support.Shaped<PodCertificateProjection> = /* @__PURE__ */ support.shaped(shapes.PodCertificateProjection);

export interface PodCondition {
  lastProbeTime?: string;
  lastTransitionTime?: string;
  message?: string;
  observedGeneration?: number;
  reason?: string;
  status: string;
  type: string;
}
export const PodCondition: support.Shaped<PodCondition> = /* @__PURE__ */ support.shaped(shapes.PodCondition);

export interface PodDNSConfig {
  nameservers?: readonly string[];
  options?: readonly api.PodDNSConfigOption[];
  searches?: readonly string[];
}
export const PodDNSConfig: support.Shaped<PodDNSConfig> = /* @__PURE__ */ support.shaped(shapes.PodDNSConfig);

export interface PodDNSConfigOption {
  name?: string;
  value?: string;
}
export const PodDNSConfigOption: support.Shaped<PodDNSConfigOption> = /* @__PURE__ */ support.shaped(shapes.PodDNSConfigOption);

export interface PodExtendedResourceClaimStatus {
  requestMappings: readonly api.ContainerExtendedResourceRequest[];
  resourceClaimName: string;
}
export const PodExtendedResourceClaimStatus: support.Shaped<PodExtendedResourceClaimStatus> = /* @__PURE__ */ support.shaped(shapes.PodExtendedResourceClaimStatus);

export interface PodIP {
  ip: string;
}
export const PodIP: support.Shaped<PodIP> = /* @__PURE__ */ support.shaped(shapes.PodIP);

export interface PodOS {
  name: string;
}
export const PodOS: support.Shaped<PodOS> = /* @__PURE__ */ support.shaped(shapes.PodOS);

export interface PodReadinessGate {
  conditionType: string;
}
export const PodReadinessGate: support.Shaped<PodReadinessGate> = /* @__PURE__ */ support.shaped(shapes.PodReadinessGate);

export interface PodResourceClaim {
  name: string;
  resourceClaimName?: string;
  resourceClaimTemplateName?: string;
}
export const PodResourceClaim: support.Shaped<PodResourceClaim> = /* @__PURE__ */ support.shaped(shapes.PodResourceClaim);

export interface PodResourceClaimStatus {
  name: string;
  resourceClaimName?: string;
}
export const PodResourceClaimStatus: support.Shaped<PodResourceClaimStatus> = /* @__PURE__ */ support.shaped(shapes.PodResourceClaimStatus);

export interface PodSchedulingGate {
  name: string;
}
export const PodSchedulingGate: support.Shaped<PodSchedulingGate> = /* @__PURE__ */ support.shaped(shapes.PodSchedulingGate);

export interface PodSecurityContext {
  appArmorProfile?: api.AppArmorProfile;
  fsGroup?: number;
  fsGroupChangePolicy?: "Always" | "OnRootMismatch";
  runAsGroup?: number;
  runAsNonRoot?: boolean;
  runAsUser?: number;
  seLinuxChangePolicy?: string;
  seLinuxOptions?: api.SELinuxOptions;
  seccompProfile?: api.SeccompProfile;
  supplementalGroups?: readonly number[];
  supplementalGroupsPolicy?: "Merge" | "Strict";
  sysctls?: readonly api.Sysctl[];
  windowsOptions?: api.WindowsSecurityContextOptions;
}
export const PodSecurityContext: support.Shaped<PodSecurityContext> = /* @__PURE__ */ support.shaped(shapes.PodSecurityContext);

export interface PodSpec {
  activeDeadlineSeconds?: number;
  affinity?: api.Affinity;
  automountServiceAccountToken?: boolean;
  containers: readonly api.Container[];
  dnsConfig?: api.PodDNSConfig;
  dnsPolicy?: "ClusterFirst" | "ClusterFirstWithHostNet" | "Default" | "None";
  enableServiceLinks?: boolean;
  ephemeralContainers?: readonly api.EphemeralContainer[];
  hostAliases?: readonly api.HostAlias[];
  hostIPC?: boolean;
  hostNetwork?: boolean;
  hostPID?: boolean;
  hostUsers?: boolean;
  hostname?: string;
  hostnameOverride?: string;
  imagePullSecrets?: readonly api.LocalObjectReference[];
  initContainers?: readonly api.Container[];
  nodeName?: string;
  nodeSelector?: Record<string, string>;
  os?: api.PodOS;
  overhead?: Record<string, support.Quantity>;
  preemptionPolicy?: "Never" | "PreemptLowerPriority";
  priority?: number;
  priorityClassName?: string;
  readinessGates?: readonly api.PodReadinessGate[];
  resourceClaims?: readonly api.PodResourceClaim[];
  resources?: api.ResourceRequirements;
  restartPolicy?: "Always" | "Never" | "OnFailure";
  runtimeClassName?: string;
  schedulerName?: string;
  schedulingGates?: readonly api.PodSchedulingGate[];
  securityContext?: api.PodSecurityContext;
  serviceAccount?: string;
  serviceAccountName?: string;
  setHostnameAsFQDN?: boolean;
  shareProcessNamespace?: boolean;
  subdomain?: string;
  terminationGracePeriodSeconds?: number;
  tolerations?: readonly api.Toleration[];
  topologySpreadConstraints?: readonly api.TopologySpreadConstraint[];
  volumes?: readonly api.Volume[];
}
export interface StoredPodSpec {
  activeDeadlineSeconds?: number;
  affinity?: api.Affinity;
  automountServiceAccountToken?: boolean;
  containers: readonly api.StoredContainer[];
  dnsConfig?: api.PodDNSConfig;
  dnsPolicy?: "ClusterFirst" | "ClusterFirstWithHostNet" | "Default" | "None";
  enableServiceLinks?: boolean;
  ephemeralContainers?: readonly api.StoredEphemeralContainer[];
  hostAliases?: readonly api.HostAlias[];
  hostIPC?: boolean;
  hostNetwork?: boolean;
  hostPID?: boolean;
  hostUsers?: boolean;
  hostname?: string;
  hostnameOverride?: string;
  imagePullSecrets?: readonly api.LocalObjectReference[];
  initContainers?: readonly api.StoredContainer[];
  nodeName?: string;
  nodeSelector?: Record<string, string>;
  os?: api.PodOS;
  overhead?: Record<string, support.Quantity>;
  preemptionPolicy?: "Never" | "PreemptLowerPriority";
  priority?: number;
  priorityClassName?: string;
  readinessGates?: readonly api.PodReadinessGate[];
  resourceClaims?: readonly api.PodResourceClaim[];
  resources?: api.ResourceRequirements;
  restartPolicy?: "Always" | "Never" | "OnFailure";
  runtimeClassName?: string;
  schedulerName?: string;
  schedulingGates?: readonly api.PodSchedulingGate[];
  securityContext?: api.PodSecurityContext;
  serviceAccount?: string;
  serviceAccountName?: string;
  setHostnameAsFQDN?: boolean;
  shareProcessNamespace?: boolean;
  subdomain?: string;
  terminationGracePeriodSeconds?: number;
  tolerations?: readonly api.Toleration[];
  topologySpreadConstraints?: readonly api.TopologySpreadConstraint[];
  volumes?: readonly api.StoredVolume[];
}
export const PodSpec: support.Shaped<PodSpec> = /* @__PURE__ */ support.shaped(shapes.PodSpec);

export interface PodStatus {
  conditions?: readonly api.PodCondition[];
  containerStatuses?: readonly api.ContainerStatus[];
  ephemeralContainerStatuses?: readonly api.ContainerStatus[];
  extendedResourceClaimStatus?: api.PodExtendedResourceClaimStatus;
  hostIP?: string;
  hostIPs?: readonly api.HostIP[];
  initContainerStatuses?: readonly api.ContainerStatus[];
  message?: string;
  nominatedNodeName?: string;
  observedGeneration?: number;
  phase?: "Failed" | "Pending" | "Running" | "Succeeded" | "Unknown";
  podIP?: string;
  podIPs?: readonly api.PodIP[];
  qosClass?: "BestEffort" | "Burstable" | "Guaranteed";
  reason?: string;
  resize?: string;
  resourceClaimStatuses?: readonly api.PodResourceClaimStatus[];
  startTime?: string;
}
export interface StoredPodStatus {
  conditions?: readonly api.PodCondition[];
  containerStatuses?: readonly api.StoredContainerStatus[];
  ephemeralContainerStatuses?: readonly api.StoredContainerStatus[];
  extendedResourceClaimStatus?: api.PodExtendedResourceClaimStatus;
  hostIP?: string;
  hostIPs?: readonly api.HostIP[];
  initContainerStatuses?: readonly api.StoredContainerStatus[];
  message?: string;
  nominatedNodeName?: string;
  observedGeneration?: number;
  phase?: "Failed" | "Pending" | "Running" | "Succeeded" | "Unknown";
  podIP?: string;
  podIPs?: readonly api.PodIP[];
  qosClass?: "BestEffort" | "Burstable" | "Guaranteed";
  reason?: string;
  resize?: string;
  resourceClaimStatuses?: readonly api.PodResourceClaimStatus[];
  startTime?: string;
}
export const PodStatus: support.Shaped<PodStatus> = /* @__PURE__ */ support.shaped(shapes.PodStatus);

export interface PodTemplateBody {
  template?: api.PodTemplateSpec;
}
export interface StoredPodTemplateBody {
  template: api.StoredPodTemplateSpec;
}
export const PodTemplate: support.Kind<"v1", "PodTemplate", "Namespaced", StoredPodTemplateBody, PodTemplateBody> =
  /* @__PURE__ */ support.kindAt("v1", "PodTemplate", "podtemplates", "Namespaced");

export interface PodTemplateSpec {
  metadata?: api.ObjectMeta;
  spec?: api.PodSpec;
}
export interface StoredPodTemplateSpec {
  metadata: api.ObjectMeta;
  spec: api.StoredPodSpec;
}
export const PodTemplateSpec: support.Shaped<PodTemplateSpec> = /* @__PURE__ */ support.shaped(shapes.PodTemplateSpec);

export interface PortStatus {
  error?: string;
  port: number;
  protocol: "SCTP" | "TCP" | "UDP";
}
export const PortStatus: support.Shaped<PortStatus> = /* @__PURE__ */ support.shaped(shapes.PortStatus);

export interface PortworxVolumeSource {
  fsType?: string;
  readOnly?: boolean;
  volumeID: string;
}
export const PortworxVolumeSource: support.Shaped<PortworxVolumeSource> = /* @__PURE__ */ support.shaped(shapes.PortworxVolumeSource);

export interface PreferredSchedulingTerm {
  preference: api.NodeSelectorTerm;
  weight: number;
}
export const PreferredSchedulingTerm: support.Shaped<PreferredSchedulingTerm> = /* @__PURE__ */ support.shaped(shapes.PreferredSchedulingTerm);

export interface Probe {
  exec?: api.ExecAction;
  failureThreshold?: number;
  grpc?: api.GRPCAction;
  httpGet?: api.HTTPGetAction;
  initialDelaySeconds?: number;
  periodSeconds?: number;
  successThreshold?: number;
  tcpSocket?: api.TCPSocketAction;
  terminationGracePeriodSeconds?: number;
  timeoutSeconds?: number;
}
export const Probe: support.Shaped<Probe> = /* @__PURE__ */ support.shaped(shapes.Probe);

export interface ProjectedVolumeSource {
  defaultMode?: number;
  sources?: readonly api.VolumeProjection[];
}
export const ProjectedVolumeSource: support.Shaped<ProjectedVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ProjectedVolumeSource);

export interface QuobyteVolumeSource {
  group?: string;
  readOnly?: boolean;
  registry: string;
  tenant?: string;
  user?: string;
  volume: string;
}
export const QuobyteVolumeSource: support.Shaped<QuobyteVolumeSource> = /* @__PURE__ */ support.shaped(shapes.QuobyteVolumeSource);

export interface RBDPersistentVolumeSource {
  fsType?: string;
  image: string;
  keyring?: string;
  monitors: readonly string[];
  pool?: string;
  readOnly?: boolean;
  secretRef?: api.SecretReference;
  user?: string;
}
export const RBDPersistentVolumeSource: support.Shaped<RBDPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.RBDPersistentVolumeSource);

export interface RBDVolumeSource {
  fsType?: string;
  image: string;
  keyring?: string;
  monitors: readonly string[];
  pool?: string;
  readOnly?: boolean;
  secretRef?: api.LocalObjectReference;
  user?: string;
}
export const RBDVolumeSource: support.Shaped<RBDVolumeSource> = /* @__PURE__ */ support.shaped(shapes.RBDVolumeSource);

export interface ReplicationControllerBody {
  spec?: api.ReplicationControllerSpec;
  status?: api.ReplicationControllerStatus;
}
export interface StoredReplicationControllerBody {
  spec: api.StoredReplicationControllerSpec;
  status: api.ReplicationControllerStatus;
}
export const ReplicationController: support.Kind<"v1", "ReplicationController", "Namespaced", StoredReplicationControllerBody, ReplicationControllerBody> =
  /* @__PURE__ */ support.kindAt("v1", "ReplicationController", "replicationcontrollers", "Namespaced");

export interface ReplicationControllerCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const ReplicationControllerCondition: support.Shaped<ReplicationControllerCondition> = /* @__PURE__ */ support.shaped(shapes.ReplicationControllerCondition);

export interface ReplicationControllerSpec {
  minReadySeconds?: number;
  replicas?: number;
  selector?: Record<string, string>;
  template?: api.PodTemplateSpec;
}
export interface StoredReplicationControllerSpec {
  minReadySeconds?: number;
  replicas?: number;
  selector?: Record<string, string>;
  template?: api.StoredPodTemplateSpec;
}
export const ReplicationControllerSpec: support.Shaped<ReplicationControllerSpec> = /* @__PURE__ */ support.shaped(shapes.ReplicationControllerSpec);

export interface ReplicationControllerStatus {
  availableReplicas?: number;
  conditions?: readonly api.ReplicationControllerCondition[];
  fullyLabeledReplicas?: number;
  observedGeneration?: number;
  readyReplicas?: number;
  replicas: number;
}
export const ReplicationControllerStatus: support.Shaped<ReplicationControllerStatus> = /* @__PURE__ */ support.shaped(shapes.ReplicationControllerStatus);

export interface ResourceFieldSelector {
  containerName?: string;
  divisor?: support.Quantity;
  resource: string;
}
export const ResourceFieldSelector: support.Shaped<ResourceFieldSelector> = /* @__PURE__ */ support.shaped(shapes.ResourceFieldSelector);

export interface ResourceHealth {
  health?: string;
  resourceID: string;
}
export const ResourceHealth: support.Shaped<ResourceHealth> = /* @__PURE__ */ support.shaped(shapes.ResourceHealth);

export interface ResourceQuotaBody {
  spec?: api.ResourceQuotaSpec;
  status?: api.ResourceQuotaStatus;
}
export interface StoredResourceQuotaBody {
  spec: api.ResourceQuotaSpec;
  status: api.ResourceQuotaStatus;
}
export const ResourceQuota: support.Kind<"v1", "ResourceQuota", "Namespaced", StoredResourceQuotaBody, ResourceQuotaBody> =
  /* @__PURE__ */ support.kindAt("v1", "ResourceQuota", "resourcequotas", "Namespaced");

export interface ResourceQuotaSpec {
  hard?: Record<string, support.Quantity>;
  scopeSelector?: api.ScopeSelector;
  scopes?: ReadonlyArray<"BestEffort" | "CrossNamespacePodAffinity" | "NotBestEffort" | "NotTerminating" | "PriorityClass" | "Terminating" | "VolumeAttributesClass">;
}
export const ResourceQuotaSpec: support.Shaped<ResourceQuotaSpec> = /* @__PURE__ */ support.shaped(shapes.ResourceQuotaSpec);

export interface ResourceQuotaStatus {
  hard?: Record<string, support.Quantity>;
  used?: Record<string, support.Quantity>;
}
export const ResourceQuotaStatus: support.Shaped<ResourceQuotaStatus> = /* @__PURE__ */ support.shaped(shapes.ResourceQuotaStatus);

export interface ResourceRequirements {
  claims?: readonly api.CoreResourceClaim[];
  limits?: Record<string, support.Quantity>;
  requests?: Record<string, support.Quantity>;
}
export const ResourceRequirements: support.Shaped<ResourceRequirements> = /* @__PURE__ */ support.shaped(shapes.ResourceRequirements);

export interface ResourceStatus {
  name: string;
  resources?: readonly api.ResourceHealth[];
}
export const ResourceStatus: support.Shaped<ResourceStatus> = /* @__PURE__ */ support.shaped(shapes.ResourceStatus);

export interface SELinuxOptions {
  level?: string;
  role?: string;
  type?: string;
  user?: string;
}
export const SELinuxOptions: support.Shaped<SELinuxOptions> = /* @__PURE__ */ support.shaped(shapes.SELinuxOptions);

export interface ScaleIOPersistentVolumeSource {
  fsType?: string;
  gateway: string;
  protectionDomain?: string;
  readOnly?: boolean;
  secretRef: api.SecretReference;
  sslEnabled?: boolean;
  storageMode?: string;
  storagePool?: string;
  system: string;
  volumeName?: string;
}
export const ScaleIOPersistentVolumeSource: support.Shaped<ScaleIOPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ScaleIOPersistentVolumeSource);

export interface ScaleIOVolumeSource {
  fsType?: string;
  gateway: string;
  protectionDomain?: string;
  readOnly?: boolean;
  secretRef: api.LocalObjectReference;
  sslEnabled?: boolean;
  storageMode?: string;
  storagePool?: string;
  system: string;
  volumeName?: string;
}
export const ScaleIOVolumeSource: support.Shaped<ScaleIOVolumeSource> = /* @__PURE__ */ support.shaped(shapes.ScaleIOVolumeSource);

export interface ScopeSelector {
  matchExpressions?: readonly api.ScopedResourceSelectorRequirement[];
}
export const ScopeSelector: support.Shaped<ScopeSelector> = /* @__PURE__ */ support.shaped(shapes.ScopeSelector);

export interface ScopedResourceSelectorRequirement {
  operator: "DoesNotExist" | "Exists" | "In" | "NotIn";
  scopeName: "BestEffort" | "CrossNamespacePodAffinity" | "NotBestEffort" | "NotTerminating" | "PriorityClass" | "Terminating" | "VolumeAttributesClass";
  values?: readonly string[];
}
export const ScopedResourceSelectorRequirement: support.Shaped<ScopedResourceSelectorRequirement> = /* @__PURE__ */ support.shaped(shapes.ScopedResourceSelectorRequirement);

export interface SeccompProfile {
  localhostProfile?: string;
  type: "Localhost" | "RuntimeDefault" | "Unconfined";
}
export const SeccompProfile: support.Shaped<SeccompProfile> = /* @__PURE__ */ support.shaped(shapes.SeccompProfile);

export interface SecretBody {
  data?: Record<string, string>;
  immutable?: boolean;
  stringData?: Record<string, string>;
  type?: string;
}
export const Secret: support.Kind<"v1", "Secret", "Namespaced", SecretBody, SecretBody> =
  /* @__PURE__ */ support.kindAt("v1", "Secret", "secrets", "Namespaced");

export interface SecretEnvSource {
  name?: string;
  optional?: boolean;
}
export const SecretEnvSource: support.Shaped<SecretEnvSource> = /* @__PURE__ */ support.shaped(shapes.SecretEnvSource);

export interface SecretKeySelector {
  key: string;
  name?: string;
  optional?: boolean;
}
export const SecretKeySelector: support.Shaped<SecretKeySelector> = /* @__PURE__ */ support.shaped(shapes.SecretKeySelector);

export interface SecretProjection {
  items?: readonly api.KeyToPath[];
  name?: string;
  optional?: boolean;
}
export const SecretProjection: support.Shaped<SecretProjection> = /* @__PURE__ */ support.shaped(shapes.SecretProjection);

export interface SecretReference {
  name?: string;
  namespace?: string;
}
export const SecretReference: support.Shaped<SecretReference> = /* @__PURE__ */ support.shaped(shapes.SecretReference);

export interface SecretVolumeSource {
  defaultMode?: number;
  items?: readonly api.KeyToPath[];
  optional?: boolean;
  secretName?: string;
}
export const SecretVolumeSource: support.Shaped<SecretVolumeSource> = /* @__PURE__ */ support.shaped(shapes.SecretVolumeSource);

export interface SecurityContext {
  allowPrivilegeEscalation?: boolean;
  appArmorProfile?: api.AppArmorProfile;
  capabilities?: api.Capabilities;
  privileged?: boolean;
  procMount?: "Default" | "Unmasked";
  readOnlyRootFilesystem?: boolean;
  runAsGroup?: number;
  runAsNonRoot?: boolean;
  runAsUser?: number;
  seLinuxOptions?: api.SELinuxOptions;
  seccompProfile?: api.SeccompProfile;
  windowsOptions?: api.WindowsSecurityContextOptions;
}
export const SecurityContext: support.Shaped<SecurityContext> = /* @__PURE__ */ support.shaped(shapes.SecurityContext);

export interface ServiceBody {
  spec?: api.ServiceSpec;
  status?: api.ServiceStatus;
}
export interface StoredServiceBody {
  spec: api.ServiceSpec;
  status: api.StoredServiceStatus;
}
export const Service: support.Kind<"v1", "Service", "Namespaced", StoredServiceBody, ServiceBody> =
  /* @__PURE__ */ support.kindAt("v1", "Service", "services", "Namespaced");

export interface ServiceAccountBody {
  automountServiceAccountToken?: boolean;
  imagePullSecrets?: readonly api.LocalObjectReference[];
  secrets?: readonly api.ObjectReference[];
}
export const ServiceAccount: support.Kind<"v1", "ServiceAccount", "Namespaced", ServiceAccountBody, ServiceAccountBody> =
  /* @__PURE__ */ support.kindAt("v1", "ServiceAccount", "serviceaccounts", "Namespaced");

export interface ServiceAccountTokenProjection {
  audience?: string;
  expirationSeconds?: number;
  path: string;
}
export const ServiceAccountTokenProjection: support.Shaped<ServiceAccountTokenProjection> = /* @__PURE__ */ support.shaped(shapes.ServiceAccountTokenProjection);

export interface ServicePort {
  appProtocol?: string;
  name?: string;
  nodePort?: number;
  port: number;
  protocol?: "SCTP" | "TCP" | "UDP";
  targetPort?: support.IntOrString;
}
export const ServicePort: support.Shaped<ServicePort> = /* @__PURE__ */ support.shaped(shapes.ServicePort);

export interface ServiceSpec {
  allocateLoadBalancerNodePorts?: boolean;
  clusterIP?: string;
  clusterIPs?: readonly string[];
  externalIPs?: readonly string[];
  externalName?: string;
  externalTrafficPolicy?: "Cluster" | "Local";
  healthCheckNodePort?: number;
  internalTrafficPolicy?: "Cluster" | "Local";
  ipFamilies?: ReadonlyArray<"" | "IPv4" | "IPv6">;
  ipFamilyPolicy?: "PreferDualStack" | "RequireDualStack" | "SingleStack";
  loadBalancerClass?: string;
  loadBalancerIP?: string;
  loadBalancerSourceRanges?: readonly string[];
  ports?: readonly api.ServicePort[];
  publishNotReadyAddresses?: boolean;
  selector?: Record<string, string>;
  sessionAffinity?: "ClientIP" | "None";
  sessionAffinityConfig?: api.SessionAffinityConfig;
  trafficDistribution?: string;
  type?: "ClusterIP" | "ExternalName" | "LoadBalancer" | "NodePort";
}
export const ServiceSpec: support.Shaped<ServiceSpec> = /* @__PURE__ */ support.shaped(shapes.ServiceSpec);

export interface ServiceStatus {
  conditions?: readonly api.Condition[];
  loadBalancer?: api.LoadBalancerStatus;
}
export interface StoredServiceStatus {
  conditions?: readonly api.Condition[];
  loadBalancer: api.LoadBalancerStatus;
}
export const ServiceStatus: support.Shaped<ServiceStatus> = /* @__PURE__ */ support.shaped(shapes.ServiceStatus);

export interface SessionAffinityConfig {
  clientIP?: api.ClientIPConfig;
}
export const SessionAffinityConfig: support.Shaped<SessionAffinityConfig> = /* @__PURE__ */ support.shaped(shapes.SessionAffinityConfig);

export interface SleepAction {
  seconds: number;
}
export const SleepAction: support.Shaped<SleepAction> = /* @__PURE__ */ support.shaped(shapes.SleepAction);

export interface StorageOSPersistentVolumeSource {
  fsType?: string;
  readOnly?: boolean;
  secretRef?: api.ObjectReference;
  volumeName?: string;
  volumeNamespace?: string;
}
export const StorageOSPersistentVolumeSource: support.Shaped<StorageOSPersistentVolumeSource> = /* @__PURE__ */ support.shaped(shapes.StorageOSPersistentVolumeSource);

export interface StorageOSVolumeSource {
  fsType?: string;
  readOnly?: boolean;
  secretRef?: api.LocalObjectReference;
  volumeName?: string;
  volumeNamespace?: string;
}
export const StorageOSVolumeSource: support.Shaped<StorageOSVolumeSource> = /* @__PURE__ */ support.shaped(shapes.StorageOSVolumeSource);

export interface Sysctl {
  name: string;
  value: string;
}
export const Sysctl: support.Shaped<Sysctl> = /* @__PURE__ */ support.shaped(shapes.Sysctl);

export interface TCPSocketAction {
  host?: string;
  port: support.IntOrString;
}
export const TCPSocketAction: support.Shaped<TCPSocketAction> = /* @__PURE__ */ support.shaped(shapes.TCPSocketAction);

export interface Taint {
  effect: "NoExecute" | "NoSchedule" | "PreferNoSchedule";
  key: string;
  timeAdded?: string;
  value?: string;
}
export const Taint: support.Shaped<Taint> = /* @__PURE__ */ support.shaped(shapes.Taint);

export interface Toleration {
  effect?: "NoExecute" | "NoSchedule" | "PreferNoSchedule";
  key?: string;
  operator?: "Equal" | "Exists";
  tolerationSeconds?: number;
  value?: string;
}
export const Toleration: support.Shaped<Toleration> = /* @__PURE__ */ support.shaped(shapes.Toleration);

export interface TopologySelectorLabelRequirement {
  key: string;
  values: readonly string[];
}
export const TopologySelectorLabelRequirement: support.Shaped<TopologySelectorLabelRequirement> = /* @__PURE__ */ support.shaped(shapes.TopologySelectorLabelRequirement);

export interface TopologySelectorTerm {
  matchLabelExpressions?: readonly api.TopologySelectorLabelRequirement[];
}
export const TopologySelectorTerm: support.Shaped<TopologySelectorTerm> = /* @__PURE__ */ support.shaped(shapes.TopologySelectorTerm);

export interface TopologySpreadConstraint {
  labelSelector?: api.LabelSelector;
  matchLabelKeys?: readonly string[];
  maxSkew: number;
  minDomains?: number;
  nodeAffinityPolicy?: "Honor" | "Ignore";
  nodeTaintsPolicy?: "Honor" | "Ignore";
  topologyKey: string;
  whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
}
export const TopologySpreadConstraint: support.Shaped<TopologySpreadConstraint> = /* @__PURE__ */ support.shaped(shapes.TopologySpreadConstraint);

export interface TypedLocalObjectReference {
  apiGroup?: string;
  kind: string;
  name: string;
}
export const TypedLocalObjectReference: support.Shaped<TypedLocalObjectReference> = /* @__PURE__ */ support.shaped(shapes.TypedLocalObjectReference);

export interface TypedObjectReference {
  apiGroup?: string;
  kind: string;
  name: string;
  namespace?: string;
}
export const TypedObjectReference: support.Shaped<TypedObjectReference> = /* @__PURE__ */ support.shaped(shapes.TypedObjectReference);

export interface Volume {
  awsElasticBlockStore?: api.AWSElasticBlockStoreVolumeSource;
  azureDisk?: api.AzureDiskVolumeSource;
  azureFile?: api.AzureFileVolumeSource;
  cephfs?: api.CephFSVolumeSource;
  cinder?: api.CinderVolumeSource;
  configMap?: api.ConfigMapVolumeSource;
  csi?: api.CSIVolumeSource;
  downwardAPI?: api.DownwardAPIVolumeSource;
  emptyDir?: api.EmptyDirVolumeSource;
  ephemeral?: api.EphemeralVolumeSource;
  fc?: api.FCVolumeSource;
  flexVolume?: api.FlexVolumeSource;
  flocker?: api.FlockerVolumeSource;
  gcePersistentDisk?: api.GCEPersistentDiskVolumeSource;
  gitRepo?: api.GitRepoVolumeSource;
  glusterfs?: api.GlusterfsVolumeSource;
  hostPath?: api.HostPathVolumeSource;
  image?: api.ImageVolumeSource;
  iscsi?: api.ISCSIVolumeSource;
  name: string;
  nfs?: api.NFSVolumeSource;
  persistentVolumeClaim?: api.PersistentVolumeClaimVolumeSource;
  photonPersistentDisk?: api.PhotonPersistentDiskVolumeSource;
  portworxVolume?: api.PortworxVolumeSource;
  projected?: api.ProjectedVolumeSource;
  quobyte?: api.QuobyteVolumeSource;
  rbd?: api.RBDVolumeSource;
  scaleIO?: api.ScaleIOVolumeSource;
  secret?: api.SecretVolumeSource;
  storageos?: api.StorageOSVolumeSource;
  vsphereVolume?: api.VsphereVirtualDiskVolumeSource;
}
export interface StoredVolume {
  awsElasticBlockStore?: api.AWSElasticBlockStoreVolumeSource;
  azureDisk?: api.AzureDiskVolumeSource;
  azureFile?: api.AzureFileVolumeSource;
  cephfs?: api.CephFSVolumeSource;
  cinder?: api.CinderVolumeSource;
  configMap?: api.ConfigMapVolumeSource;
  csi?: api.CSIVolumeSource;
  downwardAPI?: api.DownwardAPIVolumeSource;
  emptyDir?: api.EmptyDirVolumeSource;
  ephemeral?: api.StoredEphemeralVolumeSource;
  fc?: api.FCVolumeSource;
  flexVolume?: api.FlexVolumeSource;
  flocker?: api.FlockerVolumeSource;
  gcePersistentDisk?: api.GCEPersistentDiskVolumeSource;
  gitRepo?: api.GitRepoVolumeSource;
  glusterfs?: api.GlusterfsVolumeSource;
  hostPath?: api.HostPathVolumeSource;
  image?: api.ImageVolumeSource;
  iscsi?: api.ISCSIVolumeSource;
  name: string;
  nfs?: api.NFSVolumeSource;
  persistentVolumeClaim?: api.PersistentVolumeClaimVolumeSource;
  photonPersistentDisk?: api.PhotonPersistentDiskVolumeSource;
  portworxVolume?: api.PortworxVolumeSource;
  projected?: api.ProjectedVolumeSource;
  quobyte?: api.QuobyteVolumeSource;
  rbd?: api.RBDVolumeSource;
  scaleIO?: api.ScaleIOVolumeSource;
  secret?: api.SecretVolumeSource;
  storageos?: api.StorageOSVolumeSource;
  vsphereVolume?: api.VsphereVirtualDiskVolumeSource;
}
export const Volume: support.Shaped<Volume> = /* @__PURE__ */ support.shaped(shapes.Volume);

export interface VolumeDevice {
  devicePath: string;
  name: string;
}
export const VolumeDevice: support.Shaped<VolumeDevice> = /* @__PURE__ */ support.shaped(shapes.VolumeDevice);

export interface VolumeMount {
  mountPath: string;
  mountPropagation?: "Bidirectional" | "HostToContainer" | "None";
  name: string;
  readOnly?: boolean;
  recursiveReadOnly?: string;
  subPath?: string;
  subPathExpr?: string;
}
export const VolumeMount: support.Shaped<VolumeMount> = /* @__PURE__ */ support.shaped(shapes.VolumeMount);

export interface VolumeMountStatus {
  mountPath: string;
  name: string;
  readOnly?: boolean;
  recursiveReadOnly?: string;
}
export const VolumeMountStatus: support.Shaped<VolumeMountStatus> = /* @__PURE__ */ support.shaped(shapes.VolumeMountStatus);

export interface VolumeNodeAffinity {
  required?: api.NodeSelector;
}
export const VolumeNodeAffinity: support.Shaped<VolumeNodeAffinity> = /* @__PURE__ */ support.shaped(shapes.VolumeNodeAffinity);

export interface VolumeProjection {
  clusterTrustBundle?: api.ClusterTrustBundleProjection;
  configMap?: api.ConfigMapProjection;
  downwardAPI?: api.DownwardAPIProjection;
  podCertificate?: api.PodCertificateProjection;
  secret?: api.SecretProjection;
  serviceAccountToken?: api.ServiceAccountTokenProjection;
}
export const VolumeProjection: support.Shaped<VolumeProjection> = /* @__PURE__ */ support.shaped(shapes.VolumeProjection);

export interface VolumeResourceRequirements {
  limits?: Record<string, support.Quantity>;
  requests?: Record<string, support.Quantity>;
}
export const VolumeResourceRequirements: support.Shaped<VolumeResourceRequirements> = /* @__PURE__ */ support.shaped(shapes.VolumeResourceRequirements);

export interface VsphereVirtualDiskVolumeSource {
  fsType?: string;
  storagePolicyID?: string;
  storagePolicyName?: string;
  volumePath: string;
}
export const VsphereVirtualDiskVolumeSource: support.Shaped<VsphereVirtualDiskVolumeSource> = /* @__PURE__ */ support.shaped(shapes.VsphereVirtualDiskVolumeSource);

export interface WeightedPodAffinityTerm {
  podAffinityTerm: api.PodAffinityTerm;
  weight: number;
}
export const WeightedPodAffinityTerm: support.Shaped<WeightedPodAffinityTerm> = /* @__PURE__ */ support.shaped(shapes.WeightedPodAffinityTerm);

export interface WindowsSecurityContextOptions {
  gmsaCredentialSpec?: string;
  gmsaCredentialSpecName?: string;
  hostProcess?: boolean;
  runAsUserName?: string;
}
export const WindowsSecurityContextOptions: support.Shaped<WindowsSecurityContextOptions> = /* @__PURE__ */ support.shaped(shapes.WindowsSecurityContextOptions);

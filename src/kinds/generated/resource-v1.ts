// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface AllocatedDeviceStatus {
  conditions?: readonly api.Condition[];
  data?: Record<string, unknown>;
  device: string;
  driver: string;
  networkData?: api.NetworkDeviceData;
  pool: string;
  shareID?: string;
}
export const AllocatedDeviceStatus: support.Shaped<AllocatedDeviceStatus> = /* @__PURE__ */ support.shaped(shapes.AllocatedDeviceStatus);

export interface AllocationResult {
  allocationTimestamp?: string;
  devices?: api.DeviceAllocationResult;
  nodeSelector?: api.NodeSelector;
}
export interface StoredAllocationResult {
  allocationTimestamp?: string;
  devices: api.DeviceAllocationResult;
  nodeSelector?: api.NodeSelector;
}
export const AllocationResult: support.Shaped<AllocationResult> = /* @__PURE__ */ support.shaped(shapes.AllocationResult);

export interface CELDeviceSelector {
  expression: string;
}
export const CELDeviceSelector: support.Shaped<CELDeviceSelector> = /* @__PURE__ */ support.shaped(shapes.CELDeviceSelector);

export interface CapacityRequestPolicy {
  default?: support.Quantity;
  validRange?: api.CapacityRequestPolicyRange;
  validValues?: readonly support.Quantity[];
}
export const CapacityRequestPolicy: support.Shaped<CapacityRequestPolicy> = /* @__PURE__ */ support.shaped(shapes.CapacityRequestPolicy);

export interface CapacityRequestPolicyRange {
  max?: support.Quantity;
  min: support.Quantity;
  step?: support.Quantity;
}
export const CapacityRequestPolicyRange: support.Shaped<CapacityRequestPolicyRange> = /* @__PURE__ */ support.shaped(shapes.CapacityRequestPolicyRange);

export interface CapacityRequirements {
  requests?: Record<string, support.Quantity>;
}
export const CapacityRequirements: support.Shaped<CapacityRequirements> = /* @__PURE__ */ support.shaped(shapes.CapacityRequirements);

export interface Counter {
  value: support.Quantity;
}
export const Counter: support.Shaped<Counter> = /* @__PURE__ */ support.shaped(shapes.Counter);

export interface CounterSet {
  counters: Record<string, api.Counter>;
  name: string;
}
export const CounterSet: support.Shaped<CounterSet> = /* @__PURE__ */ support.shaped(shapes.CounterSet);

export interface Device {
  allNodes?: boolean;
  allowMultipleAllocations?: boolean;
  attributes?: Record<string, api.DeviceAttribute>;
  bindingConditions?: readonly string[];
  bindingFailureConditions?: readonly string[];
  bindsToNode?: boolean;
  capacity?: Record<string, api.DeviceCapacity>;
  consumesCounters?: readonly api.DeviceCounterConsumption[];
  name: string;
  nodeName?: string;
  nodeSelector?: api.NodeSelector;
  taints?: readonly api.DeviceTaint[];
}
export const Device: support.Shaped<Device> = /* @__PURE__ */ support.shaped(shapes.Device);

export interface DeviceAllocationConfiguration {
  opaque?: api.OpaqueDeviceConfiguration;
  requests?: readonly string[];
  source: string;
}
export const DeviceAllocationConfiguration: support.Shaped<DeviceAllocationConfiguration> = /* @__PURE__ */ support.shaped(shapes.DeviceAllocationConfiguration);

export interface DeviceAllocationResult {
  config?: readonly api.DeviceAllocationConfiguration[];
  results?: readonly api.DeviceRequestAllocationResult[];
}
export const DeviceAllocationResult: support.Shaped<DeviceAllocationResult> = /* @__PURE__ */ support.shaped(shapes.DeviceAllocationResult);

export interface DeviceAttribute {
  bool?: boolean;
  int?: number;
  string?: string;
  version?: string;
}
export const DeviceAttribute: support.Shaped<DeviceAttribute> = /* @__PURE__ */ support.shaped(shapes.DeviceAttribute);

export interface DeviceCapacity {
  requestPolicy?: api.CapacityRequestPolicy;
  value: support.Quantity;
}
export const DeviceCapacity: support.Shaped<DeviceCapacity> = /* @__PURE__ */ support.shaped(shapes.DeviceCapacity);

export interface DeviceClaim {
  config?: readonly api.DeviceClaimConfiguration[];
  constraints?: readonly api.DeviceConstraint[];
  requests?: readonly api.DeviceRequest[];
}
export const DeviceClaim: support.Shaped<DeviceClaim> = /* @__PURE__ */ support.shaped(shapes.DeviceClaim);

export interface DeviceClaimConfiguration {
  opaque?: api.OpaqueDeviceConfiguration;
  requests?: readonly string[];
}
export const DeviceClaimConfiguration: support.Shaped<DeviceClaimConfiguration> = /* @__PURE__ */ support.shaped(shapes.DeviceClaimConfiguration);

export interface DeviceClassBody {
  spec: api.DeviceClassSpec;
}
export const DeviceClass: support.Kind<"resource.k8s.io/v1", "DeviceClass", "Cluster", DeviceClassBody, DeviceClassBody> =
  /* @__PURE__ */ support.kindAt("resource.k8s.io/v1", "DeviceClass", "deviceclasses", "Cluster");

export interface DeviceClassConfiguration {
  opaque?: api.OpaqueDeviceConfiguration;
}
export const DeviceClassConfiguration: support.Shaped<DeviceClassConfiguration> = /* @__PURE__ */ support.shaped(shapes.DeviceClassConfiguration);

export interface DeviceClassSpec {
  config?: readonly api.DeviceClassConfiguration[];
  extendedResourceName?: string;
  selectors?: readonly api.DeviceSelector[];
}
export const DeviceClassSpec: support.Shaped<DeviceClassSpec> = /* @__PURE__ */ support.shaped(shapes.DeviceClassSpec);

export interface DeviceConstraint {
  distinctAttribute?: string;
  matchAttribute?: string;
  requests?: readonly string[];
}
export const DeviceConstraint: support.Shaped<DeviceConstraint> = /* @__PURE__ */ support.shaped(shapes.DeviceConstraint);

export interface DeviceCounterConsumption {
  counterSet: string;
  counters: Record<string, api.Counter>;
}
export const DeviceCounterConsumption: support.Shaped<DeviceCounterConsumption> = /* @__PURE__ */ support.shaped(shapes.DeviceCounterConsumption);

export interface DeviceRequest {
  exactly?: api.ExactDeviceRequest;
  firstAvailable?: readonly api.DeviceSubRequest[];
  name: string;
}
export const DeviceRequest: support.Shaped<DeviceRequest> = /* @__PURE__ */ support.shaped(shapes.DeviceRequest);

export interface DeviceRequestAllocationResult {
  adminAccess?: boolean;
  bindingConditions?: readonly string[];
  bindingFailureConditions?: readonly string[];
  consumedCapacity?: Record<string, support.Quantity>;
  device: string;
  driver: string;
  pool: string;
  request: string;
  shareID?: string;
  tolerations?: readonly api.DeviceToleration[];
}
export const DeviceRequestAllocationResult: support.Shaped<DeviceRequestAllocationResult> = /* @__PURE__ */ support.shaped(shapes.DeviceRequestAllocationResult);

export interface DeviceSelector {
  cel?: api.CELDeviceSelector;
}
export const DeviceSelector: support.Shaped<DeviceSelector> = /* @__PURE__ */ support.shaped(shapes.DeviceSelector);

export interface DeviceSubRequest {
  allocationMode?: string;
  capacity?: api.CapacityRequirements;
  count?: number;
  deviceClassName: string;
  name: string;
  selectors?: readonly api.DeviceSelector[];
  tolerations?: readonly api.DeviceToleration[];
}
export const DeviceSubRequest: support.Shaped<DeviceSubRequest> = /* @__PURE__ */ support.shaped(shapes.DeviceSubRequest);

export interface DeviceTaint {
  effect: "NoExecute" | "NoSchedule";
  key: string;
  timeAdded?: string;
  value?: string;
}
export const DeviceTaint: support.Shaped<DeviceTaint> = /* @__PURE__ */ support.shaped(shapes.DeviceTaint);

export interface DeviceToleration {
  effect?: "NoExecute" | "NoSchedule";
  key?: string;
  operator?: "Equal" | "Exists";
  tolerationSeconds?: number;
  value?: string;
}
export const DeviceToleration: support.Shaped<DeviceToleration> = /* @__PURE__ */ support.shaped(shapes.DeviceToleration);

export interface ExactDeviceRequest {
  adminAccess?: boolean;
  allocationMode?: string;
  capacity?: api.CapacityRequirements;
  count?: number;
  deviceClassName: string;
  selectors?: readonly api.DeviceSelector[];
  tolerations?: readonly api.DeviceToleration[];
}
export const ExactDeviceRequest: support.Shaped<ExactDeviceRequest> = /* @__PURE__ */ support.shaped(shapes.ExactDeviceRequest);

export interface NetworkDeviceData {
  hardwareAddress?: string;
  interfaceName?: string;
  ips?: readonly string[];
}
export const NetworkDeviceData: support.Shaped<NetworkDeviceData> = /* @__PURE__ */ support.shaped(shapes.NetworkDeviceData);

export interface OpaqueDeviceConfiguration {
  driver: string;
  parameters: Record<string, unknown>;
}
export const OpaqueDeviceConfiguration: support.Shaped<OpaqueDeviceConfiguration> = /* @__PURE__ */ support.shaped(shapes.OpaqueDeviceConfiguration);

export interface ResourceClaimBody {
  spec: api.ResourceClaimSpec;
  status?: api.ResourceClaimStatus;
}
export interface StoredResourceClaimBody {
  spec: api.StoredResourceClaimSpec;
  status: api.StoredResourceClaimStatus;
}
export const ResourceClaim: support.Kind<"resource.k8s.io/v1", "ResourceClaim", "Namespaced", StoredResourceClaimBody, ResourceClaimBody> =
  /* @__PURE__ */ support.kindAt("resource.k8s.io/v1", "ResourceClaim", "resourceclaims", "Namespaced");

export interface ResourceClaimConsumerReference {
  apiGroup?: string;
  name: string;
  resource: string;
  uid: string;
}
export const ResourceClaimConsumerReference: support.Shaped<ResourceClaimConsumerReference> = /* @__PURE__ */ support.shaped(shapes.ResourceClaimConsumerReference);

export interface ResourceClaimSpec {
  devices?: api.DeviceClaim;
}
export interface StoredResourceClaimSpec {
  devices: api.DeviceClaim;
}
export const ResourceClaimSpec: support.Shaped<ResourceClaimSpec> = /* @__PURE__ */ support.shaped(shapes.ResourceClaimSpec);

export interface ResourceClaimStatus {
  allocation?: api.AllocationResult;
  devices?: readonly api.AllocatedDeviceStatus[];
  reservedFor?: readonly api.ResourceClaimConsumerReference[];
}
export interface StoredResourceClaimStatus {
  allocation?: api.StoredAllocationResult;
  devices?: readonly api.AllocatedDeviceStatus[];
  reservedFor?: readonly api.ResourceClaimConsumerReference[];
}
export const ResourceClaimStatus: support.Shaped<ResourceClaimStatus> = /* @__PURE__ */ support.shaped(shapes.ResourceClaimStatus);

export interface ResourceClaimTemplateBody {
  spec: api.ResourceClaimTemplateSpec;
}
export interface StoredResourceClaimTemplateBody {
  spec: api.StoredResourceClaimTemplateSpec;
}
export const ResourceClaimTemplate: support.Kind<"resource.k8s.io/v1", "ResourceClaimTemplate", "Namespaced", StoredResourceClaimTemplateBody, ResourceClaimTemplateBody> =
  /* @__PURE__ */ support.kindAt("resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates", "Namespaced");

export interface ResourceClaimTemplateSpec {
  metadata?: api.ObjectMeta;
  spec: api.ResourceClaimSpec;
}
export interface StoredResourceClaimTemplateSpec {
  metadata: api.ObjectMeta;
  spec: api.StoredResourceClaimSpec;
}
export const ResourceClaimTemplateSpec: support.Shaped<ResourceClaimTemplateSpec> = /* @__PURE__ */ support.shaped(shapes.ResourceClaimTemplateSpec);

export interface ResourcePool {
  generation: number;
  name: string;
  resourceSliceCount: number;
}
export const ResourcePool: support.Shaped<ResourcePool> = /* @__PURE__ */ support.shaped(shapes.ResourcePool);

export interface ResourceSliceBody {
  spec: api.ResourceSliceSpec;
}
export const ResourceSlice: support.Kind<"resource.k8s.io/v1", "ResourceSlice", "Cluster", ResourceSliceBody, ResourceSliceBody> =
  /* @__PURE__ */ support.kindAt("resource.k8s.io/v1", "ResourceSlice", "resourceslices", "Cluster");

export interface ResourceSliceSpec {
  allNodes?: boolean;
  devices?: readonly api.Device[];
  driver: string;
  nodeName?: string;
  nodeSelector?: api.NodeSelector;
  perDeviceNodeSelection?: boolean;
  pool: api.ResourcePool;
  sharedCounters?: readonly api.CounterSet[];
}
export const ResourceSliceSpec: support.Shaped<ResourceSliceSpec> = /* @__PURE__ */ support.shaped(shapes.ResourceSliceSpec);

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface ContainerResourceMetricSource {
  container: string;
  name: string;
  target: api.MetricTarget;
}
export const ContainerResourceMetricSource: support.Shaped<ContainerResourceMetricSource> = /* @__PURE__ */ support.shaped(shapes.ContainerResourceMetricSource);

export interface ContainerResourceMetricStatus {
  container: string;
  current: api.MetricValueStatus;
  name: string;
}
export const ContainerResourceMetricStatus: support.Shaped<ContainerResourceMetricStatus> = /* @__PURE__ */ support.shaped(shapes.ContainerResourceMetricStatus);

export interface CrossVersionObjectReference {
  apiVersion?: string;
  kind: string;
  name: string;
}
export const CrossVersionObjectReference: support.Shaped<CrossVersionObjectReference> = /* @__PURE__ */ support.shaped(shapes.CrossVersionObjectReference);

export interface ExternalMetricSource {
  metric: api.MetricIdentifier;
  target: api.MetricTarget;
}
export const ExternalMetricSource: support.Shaped<ExternalMetricSource> = /* @__PURE__ */ support.shaped(shapes.ExternalMetricSource);

export interface ExternalMetricStatus {
  current: api.MetricValueStatus;
  metric: api.MetricIdentifier;
}
export const ExternalMetricStatus: support.Shaped<ExternalMetricStatus> = /* @__PURE__ */ support.shaped(shapes.ExternalMetricStatus);

export interface HPAScalingPolicy {
  periodSeconds: number;
  type: string;
  value: number;
}
export const HPAScalingPolicy: support.Shaped<HPAScalingPolicy> = /* @__PURE__ */ support.shaped(shapes.HPAScalingPolicy);

export interface HPAScalingRules {
  policies?: readonly api.HPAScalingPolicy[];
  selectPolicy?: string;
  stabilizationWindowSeconds?: number;
  tolerance?: support.Quantity;
}
export const HPAScalingRules: support.Shaped<HPAScalingRules> = /* @__PURE__ */ support.shaped(shapes.HPAScalingRules);

export interface HorizontalPodAutoscalerBody {
  spec?: api.HorizontalPodAutoscalerSpec;
  status?: api.HorizontalPodAutoscalerStatus;
}
export interface StoredHorizontalPodAutoscalerBody {
  spec: api.HorizontalPodAutoscalerSpec;
  status: api.HorizontalPodAutoscalerStatus;
}
export const HorizontalPodAutoscaler: support.Kind<"autoscaling/v2", "HorizontalPodAutoscaler", "Namespaced", StoredHorizontalPodAutoscalerBody, HorizontalPodAutoscalerBody> =
  /* @__PURE__ */ support.kindAt("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", "Namespaced");

export interface HorizontalPodAutoscalerBehavior {
  scaleDown?: api.HPAScalingRules;
  scaleUp?: api.HPAScalingRules;
}
export const HorizontalPodAutoscalerBehavior: support.Shaped<HorizontalPodAutoscalerBehavior> = /* @__PURE__ */ support.shaped(shapes.HorizontalPodAutoscalerBehavior);

export interface HorizontalPodAutoscalerCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const HorizontalPodAutoscalerCondition: support.Shaped<HorizontalPodAutoscalerCondition> = /* @__PURE__ */ support.shaped(shapes.HorizontalPodAutoscalerCondition);

export interface HorizontalPodAutoscalerSpec {
  behavior?: api.HorizontalPodAutoscalerBehavior;
  maxReplicas: number;
  metrics?: readonly api.MetricSpec[];
  minReplicas?: number;
  scaleTargetRef: api.CrossVersionObjectReference;
}
export const HorizontalPodAutoscalerSpec: support.Shaped<HorizontalPodAutoscalerSpec> = /* @__PURE__ */ support.shaped(shapes.HorizontalPodAutoscalerSpec);

export interface HorizontalPodAutoscalerStatus {
  conditions?: readonly api.HorizontalPodAutoscalerCondition[];
  currentMetrics?: readonly api.MetricStatus[];
  currentReplicas?: number;
  desiredReplicas: number;
  lastScaleTime?: string;
  observedGeneration?: number;
}
export const HorizontalPodAutoscalerStatus: support.Shaped<HorizontalPodAutoscalerStatus> = /* @__PURE__ */ support.shaped(shapes.HorizontalPodAutoscalerStatus);

export interface MetricIdentifier {
  name: string;
  selector?: api.LabelSelector;
}
export const MetricIdentifier: support.Shaped<MetricIdentifier> = /* @__PURE__ */ support.shaped(shapes.MetricIdentifier);

export interface MetricSpec {
  containerResource?: api.ContainerResourceMetricSource;
  external?: api.ExternalMetricSource;
  object?: api.ObjectMetricSource;
  pods?: api.PodsMetricSource;
  resource?: api.ResourceMetricSource;
  type: string;
}
export const MetricSpec: support.Shaped<MetricSpec> = /* @__PURE__ */ support.shaped(shapes.MetricSpec);

export interface MetricStatus {
  containerResource?: api.ContainerResourceMetricStatus;
  external?: api.ExternalMetricStatus;
  object?: api.ObjectMetricStatus;
  pods?: api.PodsMetricStatus;
  resource?: api.ResourceMetricStatus;
  type: string;
}
export const MetricStatus: support.Shaped<MetricStatus> = /* @__PURE__ */ support.shaped(shapes.MetricStatus);

export interface MetricTarget {
  averageUtilization?: number;
  averageValue?: support.Quantity;
  type: string;
  value?: support.Quantity;
}
export const MetricTarget: support.Shaped<MetricTarget> = /* @__PURE__ */ support.shaped(shapes.MetricTarget);

export interface MetricValueStatus {
  averageUtilization?: number;
  averageValue?: support.Quantity;
  value?: support.Quantity;
}
export const MetricValueStatus: support.Shaped<MetricValueStatus> = /* @__PURE__ */ support.shaped(shapes.MetricValueStatus);

export interface ObjectMetricSource {
  describedObject: api.CrossVersionObjectReference;
  metric: api.MetricIdentifier;
  target: api.MetricTarget;
}
export const ObjectMetricSource: support.Shaped<ObjectMetricSource> = /* @__PURE__ */ support.shaped(shapes.ObjectMetricSource);

export interface ObjectMetricStatus {
  current: api.MetricValueStatus;
  describedObject: api.CrossVersionObjectReference;
  metric: api.MetricIdentifier;
}
export const ObjectMetricStatus: support.Shaped<ObjectMetricStatus> = /* @__PURE__ */ support.shaped(shapes.ObjectMetricStatus);

export interface PodsMetricSource {
  metric: api.MetricIdentifier;
  target: api.MetricTarget;
}
export const PodsMetricSource: support.Shaped<PodsMetricSource> = /* @__PURE__ */ support.shaped(shapes.PodsMetricSource);

export interface PodsMetricStatus {
  current: api.MetricValueStatus;
  metric: api.MetricIdentifier;
}
export const PodsMetricStatus: support.Shaped<PodsMetricStatus> = /* @__PURE__ */ support.shaped(shapes.PodsMetricStatus);

export interface ResourceMetricSource {
  name: string;
  target: api.MetricTarget;
}
export const ResourceMetricSource: support.Shaped<ResourceMetricSource> = /* @__PURE__ */ support.shaped(shapes.ResourceMetricSource);

export interface ResourceMetricStatus {
  current: api.MetricValueStatus;
  name: string;
}
export const ResourceMetricStatus: support.Shaped<ResourceMetricStatus> = /* @__PURE__ */ support.shaped(shapes.ResourceMetricStatus);

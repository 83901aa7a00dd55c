// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface CrossVersionObjectReferenceV1 {
  apiVersion?: string;
  kind: string;
  name: string;
}
export const CrossVersionObjectReferenceV1: support.Shaped<CrossVersionObjectReferenceV1> = /* @__PURE__ */ support.shaped(shapes.CrossVersionObjectReferenceV1);

export interface HorizontalPodAutoscalerSpecV1 {
  maxReplicas: number;
  minReplicas?: number;
  scaleTargetRef: api.CrossVersionObjectReferenceV1;
  targetCPUUtilizationPercentage?: number;
}
export const HorizontalPodAutoscalerSpecV1: support.Shaped<HorizontalPodAutoscalerSpecV1> = /* @__PURE__ */ support.shaped(shapes.HorizontalPodAutoscalerSpecV1);

export interface HorizontalPodAutoscalerStatusV1 {
  currentCPUUtilizationPercentage?: number;
  currentReplicas: number;
  desiredReplicas: number;
  lastScaleTime?: string;
  observedGeneration?: number;
}
export const HorizontalPodAutoscalerStatusV1: support.Shaped<HorizontalPodAutoscalerStatusV1> = /* @__PURE__ */ support.shaped(shapes.HorizontalPodAutoscalerStatusV1);

export interface HorizontalPodAutoscalerV1Body {
  spec?: api.HorizontalPodAutoscalerSpecV1;
  status?: api.HorizontalPodAutoscalerStatusV1;
}
export interface StoredHorizontalPodAutoscalerV1Body {
  spec: api.HorizontalPodAutoscalerSpecV1;
  status: api.HorizontalPodAutoscalerStatusV1;
}
export const HorizontalPodAutoscalerV1: support.Kind<"autoscaling/v1", "HorizontalPodAutoscaler", "Namespaced", StoredHorizontalPodAutoscalerV1Body, HorizontalPodAutoscalerV1Body> =
  /* @__PURE__ */ support.kindAt("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", "Namespaced");

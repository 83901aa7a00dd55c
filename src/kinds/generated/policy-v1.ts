// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface PodDisruptionBudgetBody {
  spec?: api.PodDisruptionBudgetSpec;
  status?: api.PodDisruptionBudgetStatus;
}
export interface StoredPodDisruptionBudgetBody {
  spec: api.PodDisruptionBudgetSpec;
  status: api.PodDisruptionBudgetStatus;
}
export const PodDisruptionBudget: support.Kind<"policy/v1", "PodDisruptionBudget", "Namespaced", StoredPodDisruptionBudgetBody, PodDisruptionBudgetBody> =
  /* @__PURE__ */ support.kindAt("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", "Namespaced");

export interface PodDisruptionBudgetSpec {
  maxUnavailable?: support.IntOrString;
  minAvailable?: support.IntOrString;
  selector?: api.LabelSelector;
  unhealthyPodEvictionPolicy?: "AlwaysAllow" | "IfHealthyBudget";
}
export const PodDisruptionBudgetSpec: support.Shaped<PodDisruptionBudgetSpec> = /* @__PURE__ */ support.shaped(shapes.PodDisruptionBudgetSpec);

export interface PodDisruptionBudgetStatus {
  conditions?: readonly api.Condition[];
  currentHealthy: number;
  desiredHealthy: number;
  disruptedPods?: Record<string, string>;
  disruptionsAllowed: number;
  expectedPods: number;
  observedGeneration?: number;
}
export const PodDisruptionBudgetStatus: support.Shaped<PodDisruptionBudgetStatus> = /* @__PURE__ */ support.shaped(shapes.PodDisruptionBudgetStatus);

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";

export interface PriorityClassBody {
  description?: string;
  globalDefault?: boolean;
  preemptionPolicy?: "Never" | "PreemptLowerPriority";
  value: number;
}
export const PriorityClass: support.Kind<"scheduling.k8s.io/v1", "PriorityClass", "Cluster", PriorityClassBody, PriorityClassBody> =
  /* @__PURE__ */ support.kindAt("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", "Cluster");

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface Overhead {
  podFixed?: Record<string, support.Quantity>;
}
export const Overhead: support.Shaped<Overhead> = /* @__PURE__ */ support.shaped(shapes.Overhead);

export interface RuntimeClassBody {
  handler: string;
  overhead?: api.Overhead;
  scheduling?: api.Scheduling;
}
export const RuntimeClass: support.Kind<"node.k8s.io/v1", "RuntimeClass", "Cluster", RuntimeClassBody, RuntimeClassBody> =
  /* @__PURE__ */ support.kindAt("node.k8s.io/v1", "RuntimeClass", "runtimeclasses", "Cluster");

export interface Scheduling {
  nodeSelector?: Record<string, string>;
  tolerations?: readonly api.Toleration[];
}
export const Scheduling: support.Shaped<Scheduling> = /* @__PURE__ */ support.shaped(shapes.Scheduling);

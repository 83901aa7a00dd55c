// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface Condition {
  lastTransitionTime: string;
  message: string;
  observedGeneration?: number;
  reason: string;
  status: string;
  type: string;
}
export const Condition: support.Shaped<Condition> = /* @__PURE__ */ support.shaped(shapes.Condition);

export interface FieldSelectorRequirement {
  key: string;
  operator: string;
  values?: readonly string[];
}
export const FieldSelectorRequirement: support.Shaped<FieldSelectorRequirement> = /* @__PURE__ */ support.shaped(shapes.FieldSelectorRequirement);

export interface LabelSelector {
  matchExpressions?: readonly api.LabelSelectorRequirement[];
  matchLabels?: Record<string, string>;
}
export const LabelSelector: support.Shaped<LabelSelector> = /* @__PURE__ */ support.shaped(shapes.LabelSelector);

export interface LabelSelectorRequirement {
  key: string;
  operator: string;
  values?: readonly string[];
}
export const LabelSelectorRequirement: support.Shaped<LabelSelectorRequirement> = /* @__PURE__ */ support.shaped(shapes.LabelSelectorRequirement);

export interface ObjectMeta {
  annotations?: Record<string, string>;
  finalizers?: readonly string[];
  labels?: Record<string, string>;
  name?: string;
  namespace?: string;
}
export const ObjectMeta: support.Shaped<ObjectMeta> = /* @__PURE__ */ support.shaped(shapes.ObjectMeta);

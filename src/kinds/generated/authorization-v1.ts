// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface FieldSelectorAttributes {
  rawSelector?: string;
  requirements?: readonly api.FieldSelectorRequirement[];
}
export const FieldSelectorAttributes: support.Shaped<FieldSelectorAttributes> = /* @__PURE__ */ support.shaped(shapes.FieldSelectorAttributes);

export interface LabelSelectorAttributes {
  rawSelector?: string;
  requirements?: readonly api.LabelSelectorRequirement[];
}
export const LabelSelectorAttributes: support.Shaped<LabelSelectorAttributes> = /* @__PURE__ */ support.shaped(shapes.LabelSelectorAttributes);

export interface LocalSubjectAccessReviewBody {
  spec: api.SubjectAccessReviewSpec;
  status?: api.SubjectAccessReviewStatus;
}
export interface StoredLocalSubjectAccessReviewBody {
  spec: api.SubjectAccessReviewSpec;
  status: api.SubjectAccessReviewStatus;
}
export const LocalSubjectAccessReview: support.Kind<"authorization.k8s.io/v1", "LocalSubjectAccessReview", "Namespaced", StoredLocalSubjectAccessReviewBody, LocalSubjectAccessReviewBody> =
  /* @__PURE__ */ support.kindAt("authorization.k8s.io/v1", "LocalSubjectAccessReview", "localsubjectaccessreviews", "Namespaced");

export interface NonResourceAttributes {
  path?: string;
  verb?: string;
}
export const NonResourceAttributes: support.Shaped<NonResourceAttributes> = /* @__PURE__ */ support.shaped(shapes.NonResourceAttributes);

export interface NonResourceRule {
  nonResourceURLs?: readonly string[];
  verbs: readonly string[];
}
export const NonResourceRule: support.Shaped<NonResourceRule> = /* @__PURE__ */ support.shaped(shapes.NonResourceRule);

export interface ResourceAttributes {
  fieldSelector?: api.FieldSelectorAttributes;
  group?: string;
  labelSelector?: api.LabelSelectorAttributes;
  name?: string;
  namespace?: string;
  resource?: string;
  subresource?: string;
  verb?: string;
  version?: string;
}
export const ResourceAttributes: support.Shaped<ResourceAttributes> = /* @__PURE__ */ support.shaped(shapes.ResourceAttributes);

export interface ResourceRule {
  apiGroups?: readonly string[];
  resourceNames?: readonly string[];
  resources?: readonly string[];
  verbs: readonly string[];
}
export const ResourceRule: support.Shaped<ResourceRule> = /* @__PURE__ */ support.shaped(shapes.ResourceRule);

export interface SelfSubjectAccessReviewBody {
  spec: api.SelfSubjectAccessReviewSpec;
  status?: api.SubjectAccessReviewStatus;
}
export interface StoredSelfSubjectAccessReviewBody {
  spec: api.SelfSubjectAccessReviewSpec;
  status: api.SubjectAccessReviewStatus;
}
export const SelfSubjectAccessReview: support.Kind<"authorization.k8s.io/v1", "SelfSubjectAccessReview", "Cluster", StoredSelfSubjectAccessReviewBody, SelfSubjectAccessReviewBody> =
  /* @__PURE__ */ support.kindAt("authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews", "Cluster");

export interface SelfSubjectAccessReviewSpec {
  nonResourceAttributes?: api.NonResourceAttributes;
  resourceAttributes?: api.ResourceAttributes;
}
export const SelfSubjectAccessReviewSpec: support.Shaped<SelfSubjectAccessReviewSpec> = /* @__PURE__ */ support.shaped(shapes.SelfSubjectAccessReviewSpec);

export interface SelfSubjectRulesReviewBody {
  spec: api.SelfSubjectRulesReviewSpec;
  status?: api.SubjectRulesReviewStatus;
}
export interface StoredSelfSubjectRulesReviewBody {
  spec: api.SelfSubjectRulesReviewSpec;
  status: api.SubjectRulesReviewStatus;
}
export const SelfSubjectRulesReview: support.Kind<"authorization.k8s.io/v1", "SelfSubjectRulesReview", "Cluster", StoredSelfSubjectRulesReviewBody, SelfSubjectRulesReviewBody> =
  /* @__PURE__ */ support.kindAt("authorization.k8s.io/v1", "SelfSubjectRulesReview", "selfsubjectrulesreviews", "Cluster");

export interface SelfSubjectRulesReviewSpec {
  namespace?: string;
}
export const SelfSubjectRulesReviewSpec: support.Shaped<SelfSubjectRulesReviewSpec> = /* @__PURE__ */ support.shaped(shapes.SelfSubjectRulesReviewSpec);

export interface SubjectAccessReviewBody {
  spec: api.SubjectAccessReviewSpec;
  status?: api.SubjectAccessReviewStatus;
}
export interface StoredSubjectAccessReviewBody {
  spec: api.SubjectAccessReviewSpec;
  status: api.SubjectAccessReviewStatus;
}
export const SubjectAccessReview: support.Kind<"authorization.k8s.io/v1", "SubjectAccessReview", "Cluster", StoredSubjectAccessReviewBody, SubjectAccessReviewBody> =
  /* @__PURE__ */ support.kindAt("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews", "Cluster");

export interface SubjectAccessReviewSpec {
  extra?: Record<string, readonly string[]>;
  groups?: readonly string[];
  nonResourceAttributes?: api.NonResourceAttributes;
  resourceAttributes?: api.ResourceAttributes;
  uid?: string;
  user?: string;
}
export const SubjectAccessReviewSpec: support.Shaped<SubjectAccessReviewSpec> = /* @__PURE__ */ support.shaped(shapes.SubjectAccessReviewSpec);

export interface SubjectAccessReviewStatus {
  allowed: boolean;
  denied?: boolean;
  evaluationError?: string;
  reason?: string;
}
export const SubjectAccessReviewStatus: support.Shaped<SubjectAccessReviewStatus> = /* @__PURE__ */ support.shaped(shapes.SubjectAccessReviewStatus);

export interface SubjectRulesReviewStatus {
  evaluationError?: string;
  incomplete: boolean;
  nonResourceRules: readonly api.NonResourceRule[];
  resourceRules: readonly api.ResourceRule[];
}
export const SubjectRulesReviewStatus: support.Shaped<SubjectRulesReviewStatus> = /* @__PURE__ */ support.shaped(shapes.SubjectRulesReviewStatus);

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface AggregationRule {
  clusterRoleSelectors?: readonly api.LabelSelector[];
}
export const AggregationRule: support.Shaped<AggregationRule> = /* @__PURE__ */ support.shaped(shapes.AggregationRule);

export interface ClusterRoleBody {
  aggregationRule?: api.AggregationRule;
  rules?: readonly api.PolicyRule[];
}
export const ClusterRole: support.Kind<"rbac.authorization.k8s.io/v1", "ClusterRole", "Cluster", ClusterRoleBody, ClusterRoleBody> =
  /* @__PURE__ */ support.kindAt("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles", "Cluster");

export interface ClusterRoleBindingBody {
  roleRef: api.RoleRef;
  subjects?: readonly api.Subject[];
}
export const ClusterRoleBinding: support.Kind<"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "Cluster", ClusterRoleBindingBody, ClusterRoleBindingBody> =
  /* @__PURE__ */ support.kindAt("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings", "Cluster");

export interface PolicyRule {
  apiGroups?: readonly string[];
  nonResourceURLs?: readonly string[];
  resourceNames?: readonly string[];
  resources?: readonly string[];
  verbs: readonly string[];
}
export const PolicyRule: support.Shaped<PolicyRule> = /* @__PURE__ */ support.shaped(shapes.PolicyRule);

export interface RoleBody {
  rules?: readonly api.PolicyRule[];
}
export const Role: support.Kind<"rbac.authorization.k8s.io/v1", "Role", "Namespaced", RoleBody, RoleBody> =
  /* @__PURE__ */ support.kindAt("rbac.authorization.k8s.io/v1", "Role", "roles", "Namespaced");

export interface RoleBindingBody {
  roleRef: api.RoleRef;
  subjects?: readonly api.Subject[];
}
export const RoleBinding: support.Kind<"rbac.authorization.k8s.io/v1", "RoleBinding", "Namespaced", RoleBindingBody, RoleBindingBody> =
  /* @__PURE__ */ support.kindAt("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings", "Namespaced");

export interface RoleRef {
  apiGroup: string;
  kind: string;
  name: string;
}
export const RoleRef: support.Shaped<RoleRef> = /* @__PURE__ */ support.shaped(shapes.RoleRef);

export interface Subject {
  apiGroup?: string;
  kind: string;
  name: string;
  namespace?: string;
}
export const Subject: support.Shaped<Subject> = /* @__PURE__ */ support.shaped(shapes.Subject);

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface ExemptPriorityLevelConfiguration {
  lendablePercent?: number;
  nominalConcurrencyShares?: number;
}
export const ExemptPriorityLevelConfiguration: support.Shaped<ExemptPriorityLevelConfiguration> = /* @__PURE__ */ support.shaped(shapes.ExemptPriorityLevelConfiguration);

export interface FlowDistinguisherMethod {
  type: string;
}
export const FlowDistinguisherMethod: support.Shaped<FlowDistinguisherMethod> = /* @__PURE__ */ support.shaped(shapes.FlowDistinguisherMethod);

export interface FlowSchemaBody {
  spec?: api.FlowSchemaSpec;
  status?: api.FlowSchemaStatus;
}
export interface StoredFlowSchemaBody {
  spec: api.FlowSchemaSpec;
  status: api.FlowSchemaStatus;
}
export const FlowSchema: support.Kind<"flowcontrol.apiserver.k8s.io/v1", "FlowSchema", "Cluster", StoredFlowSchemaBody, FlowSchemaBody> =
  /* @__PURE__ */ support.kindAt("flowcontrol.apiserver.k8s.io/v1", "FlowSchema", "flowschemas", "Cluster");

export interface FlowSchemaCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status?: string;
  type?: string;
}
export const FlowSchemaCondition: support.Shaped<FlowSchemaCondition> = /* @__PURE__ */ support.shaped(shapes.FlowSchemaCondition);

export interface FlowSchemaSpec {
  distinguisherMethod?: api.FlowDistinguisherMethod;
  matchingPrecedence?: number;
  priorityLevelConfiguration: api.PriorityLevelConfigurationReference;
  rules?: readonly api.PolicyRulesWithSubjects[];
}
export const FlowSchemaSpec: support.Shaped<FlowSchemaSpec> = /* @__PURE__ */ support.shaped(shapes.FlowSchemaSpec);

export interface FlowSchemaStatus {
  conditions?: readonly api.FlowSchemaCondition[];
}
export const FlowSchemaStatus: support.Shaped<FlowSchemaStatus> = /* @__PURE__ */ support.shaped(shapes.FlowSchemaStatus);

export interface FlowcontrolSubject {
  group?: api.GroupSubject;
  kind: string;
  serviceAccount?: api.ServiceAccountSubject;
  user?: api.UserSubject;
}
export const FlowcontrolSubject: support.Shaped<FlowcontrolSubject> = /* @__PURE__ */ support.shaped(shapes.FlowcontrolSubject);

export interface GroupSubject {
  name: string;
}
export const GroupSubject: support.Shaped<GroupSubject> = /* @__PURE__ */ support.shaped(shapes.GroupSubject);

export interface LimitResponse {
  queuing?: api.QueuingConfiguration;
  type: string;
}
export const LimitResponse: support.Shaped<LimitResponse> = /* @__PURE__ */ support.shaped(shapes.LimitResponse);

export interface LimitedPriorityLevelConfiguration {
  borrowingLimitPercent?: number;
  lendablePercent?: number;
  limitResponse?: api.LimitResponse;
  nominalConcurrencyShares?: number;
}
export interface StoredLimitedPriorityLevelConfiguration {
  borrowingLimitPercent?: number;
  lendablePercent?: number;
  limitResponse: api.LimitResponse;
  nominalConcurrencyShares?: number;
}
export const LimitedPriorityLevelConfiguration: support.Shaped<LimitedPriorityLevelConfiguration> = /* @__PURE__ */ support.shaped(shapes.LimitedPriorityLevelConfiguration);

export interface NonResourcePolicyRule {
  nonResourceURLs: readonly string[];
  verbs: readonly string[];
}
export const NonResourcePolicyRule: support.Shaped<NonResourcePolicyRule> = /* @__PURE__ */ support.shaped(shapes.NonResourcePolicyRule);

export interface PolicyRulesWithSubjects {
  nonResourceRules?: readonly api.NonResourcePolicyRule[];
  resourceRules?: readonly api.ResourcePolicyRule[];
  subjects: readonly api.FlowcontrolSubject[];
}
export const PolicyRulesWithSubjects: support.Shaped<PolicyRulesWithSubjects> = /* @__PURE__ */ support.shaped(shapes.PolicyRulesWithSubjects);

export interface PriorityLevelConfigurationBody {
  spec?: api.PriorityLevelConfigurationSpec;
  status?: api.PriorityLevelConfigurationStatus;
}
export interface StoredPriorityLevelConfigurationBody {
  spec: api.StoredPriorityLevelConfigurationSpec;
  status: api.PriorityLevelConfigurationStatus;
}
export const PriorityLevelConfiguration: support.Kind<"flowcontrol.apiserver.k8s.io/v1", "PriorityLevelConfiguration", "Cluster", StoredPriorityLevelConfigurationBody, PriorityLevelConfigurationBody> =
  /* @__PURE__ */ support.kindAt("flowcontrol.apiserver.k8s.io/v1", "PriorityLevelConfiguration", "prioritylevelconfigurations", "Cluster");

export interface PriorityLevelConfigurationCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status?: string;
  type?: string;
}
export const PriorityLevelConfigurationCondition: support.Shaped<PriorityLevelConfigurationCondition> = /* @__PURE__ */ support.shaped(shapes.PriorityLevelConfigurationCondition);

export interface PriorityLevelConfigurationReference {
  name: string;
}
export const PriorityLevelConfigurationReference: support.Shaped<PriorityLevelConfigurationReference> = /* @__PURE__ */ support.shaped(shapes.PriorityLevelConfigurationReference);

export interface PriorityLevelConfigurationSpec {
  exempt?: api.ExemptPriorityLevelConfiguration;
  limited?: api.LimitedPriorityLevelConfiguration;
  type: string;
}
export interface StoredPriorityLevelConfigurationSpec {
  exempt?: api.ExemptPriorityLevelConfiguration;
  limited?: api.StoredLimitedPriorityLevelConfiguration;
  type: string;
}
export const PriorityLevelConfigurationSpec: support.Shaped<PriorityLevelConfigurationSpec> = /* @__PURE__ */ support.shaped(shapes.PriorityLevelConfigurationSpec);

export interface PriorityLevelConfigurationStatus {
  conditions?: readonly api.PriorityLevelConfigurationCondition[];
}
export const PriorityLevelConfigurationStatus: support.Shaped<PriorityLevelConfigurationStatus> = /* @__PURE__ */ support.shaped(shapes.PriorityLevelConfigurationStatus);

export interface QueuingConfiguration {
  handSize?: number;
  queueLengthLimit?: number;
  queues?: number;
}
export const QueuingConfiguration: support.Shaped<QueuingConfiguration> = /* @__PURE__ */ support.shaped(shapes.QueuingConfiguration);

export interface ResourcePolicyRule {
  apiGroups: readonly string[];
  clusterScope?: boolean;
  namespaces?: readonly string[];
  resources: readonly string[];
  verbs: readonly string[];
}
export const ResourcePolicyRule: support.Shaped<ResourcePolicyRule> = /* @__PURE__ */ support.shaped(shapes.ResourcePolicyRule);

export interface ServiceAccountSubject {
  name: string;
  namespace: string;
}
export const ServiceAccountSubject: support.Shaped<ServiceAccountSubject> = /* @__PURE__ */ support.shaped(shapes.ServiceAccountSubject);

export interface UserSubject {
  name: string;
}
export const UserSubject: support.Shaped<UserSubject> = /* @__PURE__ */ support.shaped(shapes.UserSubject);

// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface AuditAnnotation {
  key: string;
  valueExpression: string;
}
export const AuditAnnotation: support.Shaped<AuditAnnotation> = /* @__PURE__ */ support.shaped(shapes.AuditAnnotation);

export interface ExpressionWarning {
  fieldRef: string;
  warning: string;
}
export const ExpressionWarning: support.Shaped<ExpressionWarning> = /* @__PURE__ */ support.shaped(shapes.ExpressionWarning);

export interface MatchCondition {
  expression: string;
  name: string;
}
export const MatchCondition: support.Shaped<MatchCondition> = /* @__PURE__ */ support.shaped(shapes.MatchCondition);

export interface MatchResources {
  excludeResourceRules?: readonly api.NamedRuleWithOperations[];
  matchPolicy?: "Equivalent" | "Exact";
  namespaceSelector?: api.LabelSelector;
  objectSelector?: api.LabelSelector;
  resourceRules?: readonly api.NamedRuleWithOperations[];
}
export const MatchResources: support.Shaped<MatchResources> = /* @__PURE__ */ support.shaped(shapes.MatchResources);

export interface MutatingWebhook {
  admissionReviewVersions: readonly string[];
  clientConfig: api.WebhookClientConfig;
  failurePolicy?: "Fail" | "Ignore";
  matchConditions?: readonly api.MatchCondition[];
  matchPolicy?: "Equivalent" | "Exact";
  name: string;
  namespaceSelector?: api.LabelSelector;
  objectSelector?: api.LabelSelector;
  reinvocationPolicy?: string;
  rules?: readonly api.RuleWithOperations[];
  sideEffects: "None" | "NoneOnDryRun" | "Some" | "Unknown";
  timeoutSeconds?: number;
}
export const MutatingWebhook: support.Shaped<MutatingWebhook> = /* @__PURE__ */ support.shaped(shapes.MutatingWebhook);

export interface MutatingWebhookConfigurationBody {
  webhooks?: readonly api.MutatingWebhook[];
}
export const MutatingWebhookConfiguration: support.Kind<"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "Cluster", MutatingWebhookConfigurationBody, MutatingWebhookConfigurationBody> =
  /* @__PURE__ */ support.kindAt("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", "Cluster");

export interface NamedRuleWithOperations {
  apiGroups?: readonly string[];
  apiVersions?: readonly string[];
  operations?: ReadonlyArray<"*" | "CONNECT" | "CREATE" | "DELETE" | "UPDATE">;
  resourceNames?: readonly string[];
  resources?: readonly string[];
  scope?: string;
}
export const NamedRuleWithOperations: support.Shaped<NamedRuleWithOperations> = /* @__PURE__ */ support.shaped(shapes.NamedRuleWithOperations);

export interface ParamKind {
  apiVersion?: string;
  kind?: string;
}
export const ParamKind: support.Shaped<ParamKind> = /* @__PURE__ */ support.shaped(shapes.ParamKind);

export interface ParamRef {
  name?: string;
  namespace?: string;
  parameterNotFoundAction?: string;
  selector?: api.LabelSelector;
}
export const ParamRef: support.Shaped<ParamRef> = /* @__PURE__ */ support.shaped(shapes.ParamRef);

export interface RuleWithOperations {
  apiGroups?: readonly string[];
  apiVersions?: readonly string[];
  operations?: ReadonlyArray<"*" | "CONNECT" | "CREATE" | "DELETE" | "UPDATE">;
  resources?: readonly string[];
  scope?: string;
}
export const RuleWithOperations: support.Shaped<RuleWithOperations> = /* @__PURE__ */ support.shaped(shapes.RuleWithOperations);

export interface ServiceReference {
  name: string;
  namespace: string;
  path?: string;
  port?: number;
}
export const ServiceReference: support.Shaped<ServiceReference> = /* @__PURE__ */ support.shaped(shapes.ServiceReference);

export interface TypeChecking {
  expressionWarnings?: readonly api.ExpressionWarning[];
}
export const TypeChecking: support.Shaped<TypeChecking> = /* @__PURE__ */ support.shaped(shapes.TypeChecking);

export interface ValidatingAdmissionPolicyBody {
  spec?: api.ValidatingAdmissionPolicySpec;
  status?: api.ValidatingAdmissionPolicyStatus;
}
export interface StoredValidatingAdmissionPolicyBody {
  spec: api.ValidatingAdmissionPolicySpec;
  status: api.ValidatingAdmissionPolicyStatus;
}
export const ValidatingAdmissionPolicy: support.Kind<"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "Cluster", StoredValidatingAdmissionPolicyBody, ValidatingAdmissionPolicyBody> =
  /* @__PURE__ */ support.kindAt("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies", "Cluster");

export interface ValidatingAdmissionPolicyBindingBody {
  spec?: api.ValidatingAdmissionPolicyBindingSpec;
}
export interface StoredValidatingAdmissionPolicyBindingBody {
  spec: api.ValidatingAdmissionPolicyBindingSpec;
}
export const ValidatingAdmissionPolicyBinding: support.Kind<"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "Cluster", StoredValidatingAdmissionPolicyBindingBody, ValidatingAdmissionPolicyBindingBody> =
  /* @__PURE__ */ support.kindAt("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", "Cluster");

export interface ValidatingAdmissionPolicyBindingSpec {
  matchResources?: api.MatchResources;
  paramRef?: api.ParamRef;
  policyName?: string;
  validationActions?: ReadonlyArray<"Audit" | "Deny" | "Warn">;
}
export const ValidatingAdmissionPolicyBindingSpec: support.Shaped<ValidatingAdmissionPolicyBindingSpec> = /* @__PURE__ */ support.shaped(shapes.ValidatingAdmissionPolicyBindingSpec);

export interface ValidatingAdmissionPolicySpec {
  auditAnnotations?: readonly api.AuditAnnotation[];
  failurePolicy?: "Fail" | "Ignore";
  matchConditions?: readonly api.MatchCondition[];
  matchConstraints?: api.MatchResources;
  paramKind?: api.ParamKind;
  validations?: readonly api.Validation[];
  variables?: readonly api.Variable[];
}
export const ValidatingAdmissionPolicySpec: support.Shaped<ValidatingAdmissionPolicySpec> = /* @__PURE__ */ support.shaped(shapes.ValidatingAdmissionPolicySpec);

export interface ValidatingAdmissionPolicyStatus {
  conditions?: readonly api.Condition[];
  observedGeneration?: number;
  typeChecking?: api.TypeChecking;
}
export const ValidatingAdmissionPolicyStatus: support.Shaped<ValidatingAdmissionPolicyStatus> = /* @__PURE__ */ support.shaped(shapes.ValidatingAdmissionPolicyStatus);

export interface ValidatingWebhook {
  admissionReviewVersions: readonly string[];
  clientConfig: api.WebhookClientConfig;
  failurePolicy?: "Fail" | "Ignore";
  matchConditions?: readonly api.MatchCondition[];
  matchPolicy?: "Equivalent" | "Exact";
  name: string;
  namespaceSelector?: api.LabelSelector;
  objectSelector?: api.LabelSelector;
  rules?: readonly api.RuleWithOperations[];
  sideEffects: "None" | "NoneOnDryRun" | "Some" | "Unknown";
  timeoutSeconds?: number;
}
export const ValidatingWebhook: support.Shaped<ValidatingWebhook> = /* @__PURE__ */ support.shaped(shapes.ValidatingWebhook);

export interface ValidatingWebhookConfigurationBody {
  webhooks?: readonly api.ValidatingWebhook[];
}
export const ValidatingWebhookConfiguration: support.Kind<"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "Cluster", ValidatingWebhookConfigurationBody, ValidatingWebhookConfigurationBody> =
  /* @__PURE__ */ support.kindAt("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", "Cluster");

export interface Validation {
  expression: string;
  message?: string;
  messageExpression?: string;
  reason?: string;
}
export const Validation: support.Shaped<Validation> = /* @__PURE__ */ support.shaped(shapes.Validation);

export interface Variable {
  expression: string;
  name: string;
}
export const Variable: support.Shaped<Variable> = /* @__PURE__ */ support.shaped(shapes.Variable);

export interface WebhookClientConfig {
  caBundle?: string;
  service?: api.ServiceReference;
  url?: string;
}
export const WebhookClientConfig: support.Shaped<WebhookClientConfig> = /* @__PURE__ */ support.shaped(shapes.WebhookClientConfig);

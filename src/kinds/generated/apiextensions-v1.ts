// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface ApiextensionsServiceReference {
  name: string;
  namespace: string;
  path?: string;
  port?: number;
}
export const ApiextensionsServiceReference: support.Shaped<ApiextensionsServiceReference> = /* @__PURE__ */ support.shaped(shapes.ApiextensionsServiceReference);

export interface ApiextensionsWebhookClientConfig {
  caBundle?: string;
  service?: api.ApiextensionsServiceReference;
  url?: string;
}
export const ApiextensionsWebhookClientConfig: support.Shaped<ApiextensionsWebhookClientConfig> = /* @__PURE__ */ support.shaped(shapes.ApiextensionsWebhookClientConfig);

export interface CustomResourceColumnDefinition {
  description?: string;
  format?: string;
  jsonPath: string;
  name: string;
  priority?: number;
  type: string;
}
export const CustomResourceColumnDefinition: support.Shaped<CustomResourceColumnDefinition> = /* @__PURE__ */ support.shaped(shapes.CustomResourceColumnDefinition);

export interface CustomResourceConversion {
  strategy: string;
  webhook?: api.WebhookConversion;
}
export const CustomResourceConversion: support.Shaped<CustomResourceConversion> = /* @__PURE__ */ support.shaped(shapes.CustomResourceConversion);

export interface CustomResourceDefinitionBody {
  spec: api.CustomResourceDefinitionSpec;
  status?: api.CustomResourceDefinitionStatus;
}
export interface StoredCustomResourceDefinitionBody {
  spec: api.CustomResourceDefinitionSpec;
  status: api.StoredCustomResourceDefinitionStatus;
}
export const CustomResourceDefinition: support.Kind<"apiextensions.k8s.io/v1", "CustomResourceDefinition", "Cluster", StoredCustomResourceDefinitionBody, CustomResourceDefinitionBody> =
  /* @__PURE__ */ support.kindAt("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", "Cluster");

export interface CustomResourceDefinitionCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const CustomResourceDefinitionCondition: support.Shaped<CustomResourceDefinitionCondition> = /* @__PURE__ */ support.shaped(shapes.CustomResourceDefinitionCondition);

export interface CustomResourceDefinitionNames {
  categories?: readonly string[];
  kind: string;
  listKind?: string;
  plural: string;
  shortNames?: readonly string[];
  singular?: string;
}
export const CustomResourceDefinitionNames: support.Shaped<CustomResourceDefinitionNames> = /* @__PURE__ */ support.shaped(shapes.CustomResourceDefinitionNames);

export interface CustomResourceDefinitionSpec {
  conversion?: api.CustomResourceConversion;
  group: string;
  names: api.CustomResourceDefinitionNames;
  preserveUnknownFields?: boolean;
  scope: string;
  versions: readonly api.CustomResourceDefinitionVersion[];
}

export interface CustomResourceDefinitionStatus {
  acceptedNames?: api.CustomResourceDefinitionNames;
  conditions?: readonly api.CustomResourceDefinitionCondition[];
  storedVersions?: readonly string[];
}
export interface StoredCustomResourceDefinitionStatus {
  acceptedNames: api.CustomResourceDefinitionNames;
  conditions?: readonly api.CustomResourceDefinitionCondition[];
  storedVersions?: readonly string[];
}
export const CustomResourceDefinitionStatus: support.Shaped<CustomResourceDefinitionStatus> = /* @__PURE__ */ support.shaped(shapes.CustomResourceDefinitionStatus);

export interface CustomResourceDefinitionVersion {
  additionalPrinterColumns?: readonly api.CustomResourceColumnDefinition[];
  deprecated?: boolean;
  deprecationWarning?: string;
  name: string;
  schema?: api.CustomResourceValidation;
  selectableFields?: readonly api.SelectableField[];
  served: boolean;
  storage: boolean;
  subresources?: api.CustomResourceSubresources;
}

export interface CustomResourceSubresourceScale {
  labelSelectorPath?: string;
  specReplicasPath: string;
  statusReplicasPath: string;
}
export const CustomResourceSubresourceScale: support.Shaped<CustomResourceSubresourceScale> = /* @__PURE__ */ support.shaped(shapes.CustomResourceSubresourceScale);

export interface CustomResourceSubresources {
  scale?: api.CustomResourceSubresourceScale;
  status?: Record<string, unknown>;
}
export const CustomResourceSubresources: support.Shaped<CustomResourceSubresources> = /* @__PURE__ */ support.shaped(shapes.CustomResourceSubresources);

export interface CustomResourceValidation {
  openAPIV3Schema?: api.JSONSchemaProps;
}

export interface ExternalDocumentation {
  description?: string;
  url?: string;
}
export const ExternalDocumentation: support.Shaped<ExternalDocumentation> = /* @__PURE__ */ support.shaped(shapes.ExternalDocumentation);

export interface JSONSchemaProps {
  $ref?: string;
  $schema?: string;
  additionalItems?: unknown;
  additionalProperties?: unknown;
  allOf?: readonly api.JSONSchemaProps[];
  anyOf?: readonly api.JSONSchemaProps[];
  default?: unknown;
  definitions?: Record<string, api.JSONSchemaProps>;
  dependencies?: Record<string, unknown>;
  description?: string;
  enum?: readonly unknown[];
  example?: unknown;
  exclusiveMaximum?: boolean;
  exclusiveMinimum?: boolean;
  externalDocs?: api.ExternalDocumentation;
  format?: string;
  id?: string;
  items?: unknown;
  maxItems?: number;
  maxLength?: number;
  maxProperties?: number;
  maximum?: number;
  minItems?: number;
  minLength?: number;
  minProperties?: number;
  minimum?: number;
  multipleOf?: number;
  not?: api.JSONSchemaProps;
  nullable?: boolean;
  oneOf?: readonly api.JSONSchemaProps[];
  pattern?: string;
  patternProperties?: Record<string, api.JSONSchemaProps>;
  properties?: Record<string, api.JSONSchemaProps>;
  required?: readonly string[];
  title?: string;
  type?: string;
  uniqueItems?: boolean;
  "x-kubernetes-embedded-resource"?: boolean;
  "x-kubernetes-int-or-string"?: boolean;
  "x-kubernetes-list-map-keys"?: readonly string[];
  "x-kubernetes-list-type"?: string;
  "x-kubernetes-map-type"?: string;
  "x-kubernetes-preserve-unknown-fields"?: boolean;
  "x-kubernetes-validations"?: readonly api.ValidationRule[];
}

export interface SelectableField {
  jsonPath: string;
}
export const SelectableField: support.Shaped<SelectableField> = /* @__PURE__ */ support.shaped(shapes.SelectableField);

export interface ValidationRule {
  fieldPath?: string;
  message?: string;
  messageExpression?: string;
  optionalOldSelf?: boolean;
  reason?: "FieldValueDuplicate" | "FieldValueForbidden" | "FieldValueInvalid" | "FieldValueRequired";
  rule: string;
}
export const ValidationRule: support.Shaped<ValidationRule> = /* @__PURE__ */ support.shaped(shapes.ValidationRule);

export interface WebhookConversion {
  clientConfig?: api.ApiextensionsWebhookClientConfig;
  conversionReviewVersions: readonly string[];
}
export const WebhookConversion: support.Shaped<WebhookConversion> = /* @__PURE__ */ support.shaped(shapes.WebhookConversion);

/** A validation rule in the Common Expression Language, which the API server runs on every write. */
export interface Rule {
  /** Must be true of `self`. A rule that names `oldSelf` runs only when there is an old value. */
  readonly rule: string;
  /** One line that says what to write instead. */
  readonly message?: string;
  /** CEL that gives the message. */
  readonly messageExpression?: string;
  /** The field to blame, from where the rule stands: `.spec.size`. */
  readonly fieldPath?: string;
  readonly reason?: "FieldValueInvalid" | "FieldValueForbidden" | "FieldValueRequired" | "FieldValueDuplicate";
  /** Runs the rule without an old value too; `oldSelf` is then a CEL optional. */
  readonly optionalOldSelf?: boolean;
}

/** The part of OpenAPI 3.0 that a structural CRD schema uses. */
export interface OpenApiSchema {
  type?: "object" | "array" | "string" | "integer" | "number" | "boolean";
  title?: string;
  description?: string;
  example?: unknown;
  format?: string;
  default?: unknown;
  nullable?: boolean;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: boolean;
  exclusiveMaximum?: boolean;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  items?: OpenApiSchema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, OpenApiSchema>;
  required?: string[];
  additionalProperties?: OpenApiSchema;
  minProperties?: number;
  maxProperties?: number;
  allOf?: OpenApiSchema[];
  anyOf?: OpenApiSchema[];
  "x-kubernetes-int-or-string"?: boolean;
  "x-kubernetes-preserve-unknown-fields"?: boolean;
  "x-kubernetes-list-type"?: "atomic" | "set" | "map";
  "x-kubernetes-list-map-keys"?: string[];
  "x-kubernetes-map-type"?: "atomic" | "granular";
  "x-kubernetes-validations"?: Rule[];
}

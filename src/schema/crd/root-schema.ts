import { z } from "zod";
import type { KindDefinition } from "../define-kind.ts";
import type { OpenApiSchema } from "../open-api.ts";
import { namesOldSelf } from "./cel-text.ts";
import { convert } from "./convert.ts";
import { sealed } from "./immutability.ts";
import { addRules, type Place, refuse } from "./place.ts";
import { checkRules } from "./rules.ts";

const MANAGED_STATUS = {
  observedGeneration: {
    type: "integer",
    format: "int64",
    description: "The metadata.generation that this status describes.",
  },
  conditions: {
    type: "array",
    description: "What the controller last saw. Ready is true once the object is as its spec asks.",
    maxItems: 256,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["type"],
    items: {
      type: "object",
      required: ["type", "status", "reason", "message", "lastTransitionTime"],
      properties: {
        type: { type: "string", maxLength: 316, description: "What the condition is about, such as Ready." },
        status: { type: "string", enum: ["True", "False", "Unknown"], description: "Whether it holds." },
        reason: { type: "string", maxLength: 1024, description: "Why, as one word for programs." },
        message: { type: "string", maxLength: 32_768, description: "Why, for people." },
        lastTransitionTime: { type: "string", format: "date-time", description: "When status last changed." },
        observedGeneration: { type: "integer", format: "int64", description: "The generation that it describes." },
      },
    },
  },
} satisfies Record<string, OpenApiSchema>;

/** The schema of a whole object at one version. */
export function rootSchemaFor(definition: KindDefinition): OpenApiSchema {
  const exempt: Place["exempt"] = new Set();
  const at = (path: string): Place => ({ path, times: 1, ancestors: [], exempt });
  const spec = specSchema(definition.spec, at("spec"));
  // Rules see only these of the metadata, and are priced by these bounds.
  const name: OpenApiSchema = { type: "string", maxLength: 253 };
  const root: OpenApiSchema = {
    type: "object",
    description: definition.description,
    required: spec.default === undefined ? ["spec"] : undefined,
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object", properties: definition.rules.length > 0 ? { name, generateName: name } : undefined },
      spec,
      ...(definition.managesStatus ? { status: statusSchema(definition.status, at("status")) } : {}),
    },
  };
  const schema = addRules(root, definition.rules);
  checkRules(schema, exempt);
  return schema;
}

/** A stored object always has a spec: if a writer may leave it out, the API server fills it in. */
function specSchema(source: z.ZodType, place: Place): OpenApiSchema {
  const schema = sealed(convert(source, place));
  if (schema.type !== "object" || schema.nullable) refuse(place, "a spec is an object. Use z.object()");
  const empty = source.safeParse({});
  // The server refuses a CRD whose default breaks a rule, and only it can tell whether an empty spec does.
  const ruled = schema["x-kubernetes-validations"]?.some(({ rule }) => !namesOldSelf(rule));
  return {
    ...schema,
    description: schema.description ?? "What the object should be.",
    default: schema.default ?? (empty.success && !ruled ? empty.data : undefined),
  };
}

function statusSchema(source: z.ZodObject | undefined, place: Place): OpenApiSchema {
  const { schema, pins } = convert(source ?? z.object({}), place);
  if (!schema.properties) refuse(place, "a status is an object with named fields. Use z.object()");
  for (const { names } of pins) {
    refuse(
      { path: ["status", ...names].join(".") },
      'a status is written after creation, so it cannot be immutable(). Use withRules() and "self == oldSelf"',
    );
  }
  for (const name of Object.keys(MANAGED_STATUS)) {
    if (name in schema.properties) refuse({ path: `status.${name}` }, "every status has this field already. Remove it");
  }
  return {
    ...schema,
    description: schema.description ?? "What the controller last saw of the object.",
    required: undefined,
    properties: { ...schema.properties, ...MANAGED_STATUS },
  };
}

import type { z } from "zod";
import type { OpenApiSchema, Rule } from "../open-api.ts";
import { celLiteral } from "./cel-text.ts";
import { withChecks } from "./checks.ts";
import { pinsThrough, sealed } from "./immutability.ts";
import { addRules, below, type Convert, type Field, fieldOf, type Place, refuse } from "./place.ts";

const UNBOUNDED = Number.POSITIVE_INFINITY;

export function objectField(source: z.core.$ZodObject, place: Place, convert: Convert): Field {
  const { shape, catchall } = source._zod.def;
  const rest = catchall?._zod.def;
  const loose = (rest?.type === "unknown" || rest?.type === "any") && !rest.checks?.length;
  if (rest && !loose && rest.type !== "never") {
    refuse(
      place,
      "a CRD cannot have named fields and a typed .catchall() together. Put the others in a z.record() field",
    );
  }
  const bare: OpenApiSchema = { type: "object", "x-kubernetes-preserve-unknown-fields": loose || undefined };
  const fields = Object.entries(shape).map(([name, each]) => [name, convert(each, below(place, `.${name}`))] as const);
  return objectOf(withChecks(bare, source, place), fields);
}

function objectOf(bare: OpenApiSchema, fields: readonly (readonly [string, Field])[]): Field {
  const required = fields.filter(([, field]) => !field.optional).map(([name]) => name);
  const properties = Object.fromEntries(fields.map(([name, field]) => [name, field.schema]));
  const schema = { ...bare, required: required.length > 0 ? required : undefined, properties };
  return fieldOf(
    schema,
    fields.flatMap(([name, field]) => pinsThrough(name, field)),
  );
}

export function arrayField(source: z.core.$ZodArray, place: Place, convert: Convert): Field {
  const list = withChecks({ type: "array" }, source, place);
  const items = sealed(convert(source._zod.def.element, below(place, "[]", list.maxItems ?? UNBOUNDED)));
  if (list["x-kubernetes-list-type"] && items.nullable)
    refuse(place, "the items of a keyed list or a set cannot be null");
  if (list["x-kubernetes-list-type"] === "set" && (items.type === "object" || items.type === "array")) {
    refuse(place, "a set holds strings, numbers or booleans. For objects use listMap()");
  }
  for (const name of list["x-kubernetes-list-map-keys"] ?? []) {
    const key = items.properties?.[name];
    const at = below(place, `[].${name}`);
    if (!key) refuse(at, "the list is keyed by this field, but its items have none of that name");
    if (key.type === "object" || key.type === "array" || key["x-kubernetes-preserve-unknown-fields"] || key.nullable) {
      refuse(at, "the key of a list must be a string, number or boolean, and never null");
    }
    if (!items.required?.includes(name) && key.default === undefined) {
      refuse(at, "the key of a list must always be there. Drop .optional(), or give it a .default()");
    }
  }
  return fieldOf({ ...list, items });
}

export function recordField(source: z.core.$ZodRecord, place: Place, convert: Convert): Field {
  const { def } = source._zod;
  const map = withChecks({ type: "object" }, source, place);
  const key = convert(def.keyType, below(place, " (its keys)", 0)).schema;
  if (key.type !== "string") refuse(place, "the keys of a map are strings. Use z.string() or z.enum()");
  if (def.mode === "loose") refuse(place, "a CRD cannot check only some values of a map. Use z.record()");

  if (key.enum) {
    const everyKey = def.keyType._zod.values !== undefined && !("partial" in def && def.partial);
    const fields = key.enum.map(String).map((name) => {
      const field = convert(def.valueType, below(place, `.${name}`));
      return [name, { ...field, optional: field.optional || !everyKey }] as const;
    });
    return objectOf(map, fields);
  }
  const values = sealed(convert(def.valueType, below(place, "[*]", map.maxProperties ?? UNBOUNDED)));
  return fieldOf(addRules({ ...map, additionalProperties: values }, keyRules(key, place)));
}

/** OpenAPI 3.0 cannot speak of a map's keys, so what zod demands of them becomes a rule. */
function keyRules(key: OpenApiSchema, place: Place): Rule[] {
  const rules = key["x-kubernetes-validations"] ?? [];
  if (rules.some((rule) => !place.exempt.has(rule)) || key.format) {
    refuse(place, "a map's keys take only lengths and patterns. Put a rule on the map: self.all(key, ...)");
  }
  const patterns = [key, ...(key.allOf ?? [])].flatMap(({ pattern }) => pattern ?? []);
  const demands = [
    ...(key.minLength ? [[`size(key) >= ${key.minLength}`, `have at least ${key.minLength} characters`]] : []),
    ...(key.maxLength === undefined
      ? []
      : [[`size(key) <= ${key.maxLength}`, `have at most ${key.maxLength} characters`]]),
    ...patterns.map((pattern) => [`key.matches(${celLiteral(pattern)})`, `match ${pattern}`]),
  ];
  if (demands.length === 0) return [];
  const advice = rules.map((rule) => ` (${rule.message})`).join("");
  return [
    {
      rule: `self.all(key, ${demands.map(([test]) => test).join(" && ")})`,
      message: `every key must ${demands.map(([, words]) => words).join(" and ")}${advice}`,
    },
  ];
}

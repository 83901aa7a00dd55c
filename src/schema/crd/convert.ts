import { z } from "zod";
import type { OpenApiSchema } from "../open-api.ts";
import { marksOf, withChecks } from "./checks.ts";
import { arrayField, objectField, recordField } from "./collections.ts";
import { defaultOf } from "./defaults.ts";
import { goPattern } from "./go-pattern.ts";
import { pinned } from "./immutability.ts";
import { addRules, type Field, fieldOf, type Place, refuse } from "./place.ts";
import { enumOf, orNull, unionField } from "./unions.ts";

/** A `z.lazy()` that builds a new schema each time never meets itself again, so depth has to give it away. */
const MAX_DEPTH = 120;

const TRANSFORM = "the API server stores what was written and cannot transform it. Convert the value in the reconcile";

const INSTEAD: Readonly<Record<string, string>> = {
  bigint: "JSON has no bigint. Use z.int(), or quantity() for larger amounts",
  catch: "the API server refuses a bad value and cannot replace it. Drop .catch(), or use .default()",
  custom: "the API server cannot run JavaScript, as in z.custom(). Describe the value with zod's types and withRules()",
  date: "JSON has no Date. Use z.iso.datetime()",
  intersection: "a CRD has no intersections. Join the objects with a.extend(b.shape)",
  map: "JSON has no Map. Use z.record()",
  pipe: TRANSFORM,
  set: "JSON has no Set. Use listSet()",
  transform: TRANSFORM,
  tuple: "a CRD's list has one type of item. Use z.array() with .length(), or an object with named fields",
};

/** The structural schema for a zod schema, or a `SchemaError` for whatever in it a CRD cannot express. */
export function convert(source: z.core.$ZodType, outer: Place): Field {
  if (!source?._zod) refuse(outer, "it is not a zod 4 schema. Build it with the z that trimtab exports");
  if (outer.ancestors.includes(source) || outer.ancestors.length > MAX_DEPTH) {
    refuse(outer, "a CRD cannot be recursive. Spell out a fixed number of levels, or use z.unknown() for any JSON");
  }
  const place = { ...outer, ancestors: [...outer.ancestors, source] };
  let field = typed(source as z.core.$ZodTypes, place);
  for (const { rules = [], immutable } of marksOf(source)) {
    field = { ...field, schema: addRules(field.schema, rules) };
    if (immutable) field = pinned(field, immutable.message);
  }
  return { ...field, schema: documented(field.schema, source, place) };
}

function typed(source: z.core.$ZodTypes, place: Place): Field {
  const { def } = source._zod;
  // A collection needs its own bounds before it converts what it holds, so it applies its checks itself.
  if (def.type === "object") return objectField(source as z.core.$ZodObject, place, convert);
  if (def.type === "array") return arrayField(source as z.core.$ZodArray, place, convert);
  if (def.type === "record") return recordField(source as z.core.$ZodRecord, place, convert);
  const field = unchecked(source, place);
  return { ...field, schema: withChecks(field.schema, source, place) };
}

function unchecked(source: z.core.$ZodTypes, place: Place): Field {
  const { def } = source._zod;
  if ("coerce" in def && def.coerce)
    refuse(place, "the API server does not coerce. Drop z.coerce, or use intOrString()");
  switch (def.type) {
    case "string":
    case "number":
    case "boolean":
      return fieldOf({ type: def.type });
    case "enum":
    case "literal":
      return fieldOf(enumOf([...(source._zod.values ?? [])], place));
    case "template_literal":
      return fieldOf({ type: "string", pattern: source._zod.pattern && goPattern(source._zod.pattern, place) });
    case "any":
    case "unknown":
      return fieldOf(shapeOf(source, place) ?? { nullable: true, "x-kubernetes-preserve-unknown-fields": true });
    case "union":
      return unionField(source as z.core.$ZodUnion, place, convert);
    case "optional":
    case "nonoptional":
      return { ...convert(def.innerType, place), optional: def.type === "optional" };
    case "nullable": {
      const inner = convert(def.innerType, place);
      return { ...inner, schema: orNull(inner.schema, place) };
    }
    case "default":
    case "prefault": {
      const inner = convert(def.innerType, place);
      return { ...inner, optional: true, schema: { ...inner.schema, default: defaultOf(def, place) } };
    }
    case "readonly":
      return convert(def.innerType, place);
    case "lazy":
      return convert((source as z.core.$ZodLazy)._zod.innerType, place);
    default:
      return refuse(
        place,
        INSTEAD[def.type] ?? `a CRD has no "${def.type}". Use a string, number, boolean, list or object`,
      );
  }
}

function shapeOf(source: z.core.$ZodType, place: Place): OpenApiSchema | undefined {
  const shape = marksOf(source)
    .find((mark) => mark.shape)
    ?.shape?.();
  const exempt = (schema: OpenApiSchema | undefined): void => {
    if (!schema) return;
    place.exempt.add(schema);
    for (const inner of [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties])
      exempt(inner);
  };
  exempt(shape);
  return shape;
}

function documented(schema: OpenApiSchema, source: z.core.$ZodType, place: Place): OpenApiSchema {
  const { id: _id, title, description, deprecated, example, ...others } = z.globalRegistry.get(source) ?? {};
  const [unknown] = Object.keys(others);
  if (unknown)
    refuse(place, `a CRD has no place for .meta({ ${unknown} }). It takes title, description, deprecated and example`);
  // A union's own description is the list of its members', which the author's leads.
  const kept = description === undefined || source._zod.def.type === "union" ? schema.description : undefined;
  const text = [deprecated ? "Deprecated." : "", description, kept].filter(Boolean).join(" ") || undefined;
  return { ...schema, description: text, title: title ?? schema.title, example: example ?? schema.example };
}

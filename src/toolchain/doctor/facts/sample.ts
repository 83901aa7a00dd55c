import { isJsonObject, memberOf } from "../../../runtime/json.ts";

const DEEPEST: number = 12;
const LONGEST_TEXT: number = 64;

/** A value with the required fields of an OpenAPI schema, and its `spec`. It knows nothing of patterns and CEL rules. */
export function sampleOf(schema: unknown, depth: number = 0): unknown {
  if (!isJsonObject(schema) || depth > DEEPEST) return {};
  if (schema.default !== undefined) return schema.default;
  if (Array.isArray(schema.enum)) return schema.enum[0];
  const number = (key: string): number | undefined => (typeof schema[key] === "number" ? schema[key] : undefined);
  if (schema.type === "string") return "a".repeat(Math.min(LONGEST_TEXT, Math.max(1, number("minLength") ?? 1)));
  if (schema.type === "boolean") return false;
  if (schema.type === "array") return number("minItems") ? [sampleOf(schema.items, depth + 1)] : [];
  if (schema.type === "integer" || schema.type === "number" || schema["x-kubernetes-int-or-string"]) {
    const least = (number("minimum") ?? 1) + (schema.exclusiveMinimum ? 1 : 0);
    return Math.min(least, number("maximum") ?? least);
  }
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  const names = Object.keys(properties).filter((name) => required.includes(name) || (depth === 0 && name === "spec"));
  return Object.fromEntries(names.map((name) => [name, sampleOf(memberOf(properties, name), depth + 1)]));
}

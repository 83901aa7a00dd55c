import { z } from "zod";
import { isJsonObject } from "../runtime/json.ts";
import { marked, type Problem } from "./mark.ts";
import type { OpenApiSchema } from "./open-api.ts";
import { MAX_QUANTITY_LENGTH, QUANTITY } from "./quantity.ts";

export type Shaped<T> = z.ZodType<T, T>;

/**
 * One zod schema that stands for a whole OpenAPI shape. It checks the value against the shape and returns it
 * untouched, so a pod template costs one zod object and not a thousand.
 */
export function shaped<T>(shape: () => OpenApiSchema): Shaped<T> {
  let built: OpenApiSchema | undefined;
  const schema = marked(z.unknown(), { shape }, (value) => {
    built ??= shape();
    return problemsIn(value, built, []);
  });
  return schema as Shaped<T>;
}

export function intOrStringShape(): OpenApiSchema {
  return { anyOf: [{ type: "integer" }, { type: "string" }], "x-kubernetes-int-or-string": true };
}

export function quantityShape(): OpenApiSchema {
  return { ...intOrStringShape(), pattern: QUANTITY.source, maxLength: MAX_QUANTITY_LENGTH };
}

function* problemsIn(value: unknown, shape: OpenApiSchema, path: (string | number)[]): Iterable<Problem> {
  const expected = expectation(value, shape);
  if (expected) return yield { path, message: `Invalid input: expected ${expected}` };
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* problemsIn(item, shape.items ?? {}, [...path, index]);
  } else if (shape.type === "object" && isJsonObject(value)) {
    for (const key of shape.required ?? []) {
      if (value[key] === undefined) yield { path: [...path, key], message: "Required" };
    }
    for (const [key, field] of Object.entries(value)) {
      const inner = shape.properties?.[key] ?? shape.additionalProperties;
      if (inner && field !== undefined) yield* problemsIn(field, inner, [...path, key]);
    }
  }
}

/** What the value should have been, if it is not that. */
function expectation(value: unknown, shape: OpenApiSchema): string | undefined {
  if (shape.enum) return shape.enum.includes(value) ? undefined : `one of ${shape.enum.join(", ")}`;
  if (shape["x-kubernetes-int-or-string"]) {
    if (Number.isInteger(value)) return undefined;
    if (shape.pattern !== QUANTITY.source) return typeof value === "string" ? undefined : "an integer or a string";
    const valid = typeof value === "string" && value.length <= MAX_QUANTITY_LENGTH && QUANTITY.test(value);
    return valid ? undefined : 'a quantity such as 2, "500m" or "10Gi"';
  }
  if (shape.type === undefined) return undefined;
  if (shape.type === "integer") return Number.isInteger(value) ? undefined : "integer";
  if (shape.type === "array") return Array.isArray(value) ? undefined : "array";
  if (shape.type === "object") return isJsonObject(value) ? undefined : "object";
  return typeof value === shape.type ? undefined : shape.type;
}

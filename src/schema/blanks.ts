import { z } from "zod";
import { isJsonObject, memberOf } from "../runtime/json.ts";

const BLANKS: Readonly<Record<string, unknown>> = { string: "", template_literal: "", number: 0, boolean: false };

/** The value with every field that its type promises: a missing one takes its default, or else an empty value. */
export function withBlanks(schema: z.core.$ZodType, value: unknown): unknown {
  const { def, values } = (schema as z.core.$ZodTypes)._zod;
  const fields = isJsonObject(value) ? value : {};
  switch (def.type) {
    case "optional":
      return value === undefined ? value : withBlanks(def.innerType, value);
    case "nullable":
      return value === undefined || value === null ? null : withBlanks(def.innerType, value);
    case "default":
    case "prefault":
      return withBlanks(def.innerType, value ?? def.defaultValue);
    case "readonly":
    case "nonoptional":
      return withBlanks(def.innerType, value);
    case "lazy":
      return withBlanks(def.getter(), value);
    case "object": {
      const known = Object.entries(def.shape).map(([key, inner]) => [key, withBlanks(inner, memberOf(fields, key))]);
      return { ...fields, ...Object.fromEntries(known) };
    }
    case "record":
      return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, withBlanks(def.valueType, item)]));
    case "array":
      return Array.isArray(value) ? value.map((item) => withBlanks(def.element, item)) : [];
    case "union": {
      if (value !== undefined && !isJsonObject(value)) return value;
      const candidates = def.options.map((option) => withBlanks(option, value));
      return candidates.find((candidate) => z.safeParse(schema, candidate).success) ?? value ?? candidates[0];
    }
    default:
      return value ?? [...(values ?? [])][0] ?? BLANKS[def.type] ?? {};
  }
}

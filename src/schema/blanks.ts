import { z } from "zod";
import { isJsonObject, memberOf, sameJson } from "../runtime/json.ts";

/** Which of two different sets of stand-ins to use. */
export type Variant = 0 | 1;

const BLANKS: Readonly<Record<string, readonly [unknown, unknown]>> = {
  string: ["", "1"],
  template_literal: ["", "1"],
  number: [0, 1],
  boolean: [false, true],
};

/** The value with every field that its type promises: a missing one takes its default, or else a stand-in. */
export function withBlanks(schema: z.core.$ZodType, value: unknown, variant: Variant): unknown {
  const filled = (inner: z.core.$ZodType, part: unknown): unknown => withBlanks(inner, part, variant);
  const { def, values } = (schema as z.core.$ZodTypes)._zod;
  const fields = isJsonObject(value) ? value : {};
  switch (def.type) {
    case "optional":
      return value === undefined ? value : filled(def.innerType, value);
    case "nullable":
      return value === undefined || value === null ? null : filled(def.innerType, value);
    case "default":
    case "prefault":
      return filled(def.innerType, value ?? def.defaultValue);
    case "readonly":
    case "nonoptional":
      return filled(def.innerType, value);
    case "lazy":
      return filled(def.getter(), value);
    case "object": {
      const known = Object.entries(def.shape).map(([key, inner]) => [key, filled(inner, memberOf(fields, key))]);
      return { ...fields, ...Object.fromEntries(known) };
    }
    case "record":
      return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, filled(def.valueType, item)]));
    case "array":
      return Array.isArray(value)
        ? value.map((item) => filled(def.element, item))
        : variant
          ? [filled(def.element, undefined)]
          : [];
    case "union": {
      if (value !== undefined && !isJsonObject(value)) return value;
      const candidates = def.options.map((option) => filled(option, value));
      if (value === undefined) return candidates.at(-variant);
      return candidates.find((candidate) => z.safeParse(schema, candidate).success) ?? value;
    }
    default:
      return value ?? [...(values ?? [])].at(-variant) ?? (BLANKS[def.type] ?? [{}, ""])[variant];
  }
}

/** What two results have in common. Whatever they differ in came from a stand-in, and must never be stored. */
export function agreed(a: unknown, b: unknown): unknown {
  if (sameJson(a, b)) return a;
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    const items = a.map((item, index) => agreed(item, b[index]) ?? (isJsonObject(item) ? {} : undefined));
    return items.includes(undefined) ? undefined : items;
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return undefined;
  const members = Object.entries(a).map(([key, item]) => [key, agreed(item, memberOf(b, key))]);
  return members.some(([, item]) => item !== undefined) ? Object.fromEntries(members) : undefined;
}

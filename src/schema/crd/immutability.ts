import type { OpenApiSchema, Rule } from "../open-api.ts";
import { celName, fieldPathTo } from "./cel-text.ts";
import { addRules, type Field, type Pin } from "./place.ts";

const MESSAGE = "is immutable: put back the value it was created with, or create a new object";

export function pinned(field: Field, message: string | undefined): Field {
  const schema = addRules(field.schema, [{ rule: "self == oldSelf", message: message ?? MESSAGE }]);
  return { ...field, schema, pins: [{ names: [], message, mayBeAbsent: false }] };
}

/** The pins of a field, as the object that holds it sees them. */
export function pinsThrough(name: string, { schema, optional, pins }: Field): Pin[] {
  const mayBeAbsent = schema.nullable || (optional && schema.default === undefined);
  return pins.map((pin) => ({ ...pin, names: [name, ...pin.names], mayBeAbsent: pin.mayBeAbsent || mayBeAbsent }));
}

/**
 * The schema of a spec, a list's item or a map's value, with rules that keep its immutable fields from being added
 * or removed. A field's own rule cannot do that: it runs only when both an old and a new value exist.
 */
export function sealed({ schema, pins }: Field): OpenApiSchema {
  const rules = pins
    .filter((pin) => pin.mayBeAbsent)
    .map(
      ({ names, message }): Rule => ({
        rule: `${presence("self", names)} == ${presence("oldSelf", names)}`,
        message: message ?? "is immutable: it cannot be added or removed after creation",
        fieldPath: fieldPathTo(names),
      }),
    );
  return addRules(schema, rules);
}

function presence(root: string, names: readonly string[]): string {
  const tests = names.map((_, at) => `has(${[root, ...names.slice(0, at + 1).map(celName)].join(".")})`);
  return tests.length > 1 ? `(${tests.join(" && ")})` : tests.join("");
}

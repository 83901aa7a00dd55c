import type { OpenApiSchema, Rule } from "../open-api.ts";
import { fieldsWalkedBy, isInvisible, type Reached } from "./cel-reader.ts";
import { namesOldSelf } from "./cel-text.ts";
import { type Place, refuse } from "./place.ts";

/** Strings of these formats have a size that the API server knows. */
const SIZED_FORMATS = ["date", "date-time", "duration"];

/** Refuses the rules in a finished schema that the API server would refuse, or could not afford to run. */
export function checkRules(root: OpenApiSchema, exempt: Place["exempt"]): void {
  const visit = (self: Reached, around: readonly Reached[]): void => {
    const { path, schema } = self;
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      visit({ path: path ? `${path}.${name}` : name, schema: field }, around);
    }
    if (schema.items) visit({ path: `${path}[]`, schema: schema.items }, [...around, self]);
    if (schema.additionalProperties)
      visit({ path: `${path}[*]`, schema: schema.additionalProperties }, [...around, self]);
    for (const rule of schema["x-kubernetes-validations"] ?? []) {
      checkForm(rule, self, around);
      const expressions = [rule.rule, ...(rule.messageExpression ? [rule.messageExpression] : [])];
      const walked = expressions.flatMap((each) => fieldsWalkedBy(each, self, around.length > 0));
      if (exempt.has(rule)) continue;
      for (const field of [...around, ...walked]) if (!exempt.has(field.schema)) checkBound(field, rule, self);
    }
  };
  visit({ path: "", schema: root }, []);
}

function checkBound({ path, schema }: Reached, { rule }: Rule, self: Reached): void {
  const needs = (what: string, advice: string): never =>
    refuse(
      { path },
      `this ${what} needs a bound, because the API server prices the rule \`${rule.trim()}\` on ${self.path || "the object"} by the largest it could be. ${advice}`,
    );
  if (schema.items && schema.maxItems === undefined) needs("list", "Add .max(n)");
  if (schema.additionalProperties && schema.maxProperties === undefined) needs("map", "Use boundedMap(key, value, n)");
  const sized = schema.enum || schema.maxLength !== undefined || SIZED_FORMATS.includes(schema.format ?? "");
  if (schema.type === "string" && !sized) needs("string", "Add .max(n)");
}

function checkForm(rule: Rule, self: Reached, around: readonly Reached[]): void {
  const fail = (problem: string): never => refuse(self, `the rule \`${rule.rule.trim()}\` ${problem}`);
  if (isInvisible(self.schema))
    fail("stands on free-form JSON, which CEL cannot see. Give it a type, such as z.looseObject({})");
  if (rule.message !== undefined && !/^[^\r\n]+$/.test(rule.message.trim()))
    fail("needs a message of exactly one line");
  if (rule.message === undefined && !rule.messageExpression && /[\r\n]/.test(rule.rule.trim())) {
    fail("spans lines, so it needs a message");
  }
  if (rule.fieldPath !== undefined && !leadsToField(rule.fieldPath, self.schema)) {
    fail(
      `blames ${rule.fieldPath}, which is no field. Write the path from where the rule stands, like .name or ['a.b']`,
    );
  }
  if (!namesOldSelf(rule.rule)) {
    if (rule.optionalOldSelf) fail("does not name oldSelf. Drop optionalOldSelf");
    return;
  }
  const unkeyed = around.find(({ schema }) => schema.items && schema["x-kubernetes-list-type"] !== "map");
  if (unkeyed) fail(`needs an old value, but the items of ${unkeyed.path} have no key to find it by. Use listMap()`);
}

function leadsToField(fieldPath: string, from: OpenApiSchema): boolean {
  const steps = [...fieldPath.matchAll(/\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]/gy)];
  let schema: OpenApiSchema | undefined = from;
  for (const [, plain, quoted = ""] of steps) {
    schema = schema?.properties?.[plain ?? quoted.replace(/\\(.)/g, "$1")] ?? schema?.additionalProperties;
  }
  return schema !== undefined && steps.length > 0 && steps.map(([text]) => text).join("") === fieldPath;
}

import { z } from "zod";
import { DURATION, MAX_DURATION_LENGTH } from "./duration.ts";
import { marked, type Problem } from "./mark.ts";
import { DNS_LABEL, DNS_SUBDOMAIN } from "./names.ts";
import type { Rule } from "./open-api.ts";
import type { Quantity } from "./quantity.ts";
import { intOrStringShape, quantityShape, shaped } from "./shape.ts";

export type IntOrString = number | string;

/** An amount such as `2`, `"500m"` or `"10Gi"`. A rule reads it with `quantity(string(self))`. */
export function quantity(): z.ZodType<Quantity, Quantity> {
  const message = 'must be a quantity such as 2, "500m" or "10Gi"';
  return marked(shaped<Quantity>(quantityShape), { hint: { rule: "isQuantity(string(self))", message } });
}

/** An integer or a string, such as a port's number or name, or `3` or `"25%"`. */
export function intOrString(): z.ZodType<IntOrString, IntOrString> {
  return shaped(intOrStringShape);
}

/** A length of time such as `"30s"`, `"1h30m"` or `"60d"`, which `durationMs` and `ctx.requeueAfter` take. */
export function duration(): z.ZodString {
  return z.string().max(MAX_DURATION_LENGTH).regex(DURATION, 'must be a duration such as "30s", "1h30m" or "60d"');
}

/** The name of a namespace, a container or a port. */
export function dnsLabel(): z.ZodString {
  return z.string().max(63).regex(DNS_LABEL, "must be lower-case letters, digits and inner dashes");
}

/** The name of most objects, such as a Secret. */
export function dnsSubdomain(): z.ZodString {
  return z.string().max(253).regex(DNS_SUBDOMAIN, "must be lower-case letters, digits, and inner dashes and dots");
}

/**
 * A list whose items are told apart by some of their fields. Two items cannot share a key, and server-side apply
 * merges the list item by item.
 *
 * @example
 * listMap(z.object({ name: dnsLabel(), port: z.int() }), "name").max(16)
 */
export function listMap<Item extends z.ZodType<object>>(
  item: Item,
  ...keys: [keyof z.output<Item> & string, ...(keyof z.output<Item> & string)[]]
): z.ZodArray<Item> {
  const keywords = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys } as const;
  return marked(z.array(item), { keywords }, (items) => repeatsIn(items.map((each) => keys.map((key) => each[key]))));
}

/** A list of strings, numbers or booleans without repeats, which server-side apply merges item by item. */
export function listSet<Item extends z.ZodType<string | number | boolean>>(item: Item): z.ZodArray<Item> {
  return marked(z.array(item), { keywords: { "x-kubernetes-list-type": "set" } }, repeatsIn);
}

/** A map with at most `max` entries. zod's own records have no bound, and a rule that walks a map needs one. */
export function boundedMap<Value extends z.ZodType>(
  key: z.ZodString,
  value: Value,
  max: number,
): z.ZodRecord<z.ZodString, Value> {
  return marked(z.record(key, value), { keywords: { maxProperties: max } }, (map) =>
    Object.keys(map).length > max ? [{ message: `Too big: expected at most ${max} entries` }] : [],
  );
}

/**
 * Adds CEL rules, in which `self` is this field. The API server runs them; zod does not.
 *
 * @example
 * withRules(z.object({ min: z.int(), max: z.int() }), { rule: "self.min <= self.max", message: "min is above max" })
 */
export function withRules<Schema extends z.ZodType>(schema: Schema, ...rules: [Rule, ...Rule[]]): Schema {
  return marked(schema, { rules });
}

/** A field that keeps the value it was created with. If it is optional, it cannot be added or removed later either. */
export function immutable<Schema extends z.ZodType>(schema: Schema, message?: string): Schema {
  return marked(schema, { immutable: { message } });
}

function* repeatsIn(keys: readonly unknown[]): Iterable<Problem> {
  const seen = new Set<string>();
  for (const [index, key] of keys.entries()) {
    const text = JSON.stringify(key);
    if (seen.has(text)) yield { path: [index], message: `Duplicate entry ${text}` };
    seen.add(text);
  }
}

import { isJsonObject, type JsonObject, memberOf } from "../runtime/json.ts";

/*
 * Compares an intent with the fields that the server says our manager owns. In that `FieldsV1` form a member is
 * "f:name", an item of a keyed list is `k:{"name":"web"}`, an item of a set is `v:"web"`, and `{}` is a whole value.
 */

/** Whether we still own every field of the intent. Whoever changes or removes a field takes it from its owner. */
export function ownsAll(fields: JsonObject | undefined, intent: unknown, live: unknown): boolean {
  if (intent === undefined || intent === null) return true;
  // The server records no owner for some empty values.
  if (!fields) return isHollow(intent) && (!Array.isArray(intent) || live === undefined || isHollow(live));
  if (isLeaf(fields)) return true;
  if (Array.isArray(intent)) {
    return intent.every((item) =>
      Object.keys(fields).some((key) => {
        if (!names(key, item)) return false;
        const liveItem = Array.isArray(live) ? live.find((each) => names(key, each)) : undefined;
        return ownsAll(fields[key] as JsonObject, item, liveItem);
      }),
    );
  }
  if (!isJsonObject(intent)) return false;
  return Object.entries(intent).every(([name, value]) =>
    ownsAll(
      fields[`f:${name}`] as JsonObject | undefined,
      value,
      isJsonObject(live) ? memberOf(live, name) : undefined,
    ),
  );
}

/** Whether we own nothing beyond the intent, and the live object holds every value of it, to the letter. */
export function holdsExactly(fields: JsonObject | undefined, intent: unknown, live: unknown): boolean {
  if (!fields) return isHollow(intent);
  if (intent === undefined || intent === null) return isLeaf(fields) && live === undefined;
  if (isLeaf(fields)) return contains(live, intent) && (isHollow(intent) || contains(intent, live));
  return Object.entries(fields).every(([key, below]) => {
    if (key === ".") return true;
    const [wanted, held] = [intent, live].map((value) => memberNamed(key, value));
    return wanted === undefined ? isEmptyMetadata(key, below) : holdsExactly(below as JsonObject, wanted, held);
  });
}

export type Path = readonly (string | number)[];

/** Whether the value at this path of a live object, or a whole value around it, is among the fields. */
export function ownsPath(fields: JsonObject | undefined, live: unknown, [step, ...rest]: Path): boolean {
  if (!fields || step === undefined || isLeaf(fields)) return fields !== undefined;
  const below = (live as JsonObject | undefined)?.[step];
  const key = typeof step === "string" ? `f:${step}` : Object.keys(fields).find((each) => names(each, below));
  return key !== undefined && ownsPath(fields[key] as JsonObject | undefined, below, rest);
}

function isEmptyMetadata(key: string, fields: unknown): boolean {
  return key === "f:metadata" && isLeaf(fields as JsonObject);
}

function memberNamed(key: string, value: unknown): unknown {
  if (key.startsWith("f:")) return isJsonObject(value) ? memberOf(value, key.slice(2)) : undefined;
  return Array.isArray(value) ? value.find((item) => names(key, item)) : undefined;
}

/** Whether a "k:" or "v:" entry stands for this list item. A key that the item leaves out was defaulted. */
function names(key: string, item: unknown): boolean {
  if (key.startsWith("v:")) return contains(JSON.parse(key.slice(2)), item);
  if (!key.startsWith("k:") || !isJsonObject(item)) return false;
  const keys = Object.entries(JSON.parse(key.slice(2)) as JsonObject);
  return keys.every(([name, value]) => item[name] === undefined || item[name] === value);
}

function isLeaf(fields: JsonObject): boolean {
  for (const key in fields) if (key !== ".") return false;
  return true;
}

/** Holds no scalar at any depth. */
function isHollow(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isJsonObject(value) ? Object.values(value).every(isHollow) : value === undefined || value === null;
}

function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(part)) {
    const items = Array.isArray(whole) ? whole : [];
    return items.length === part.length && part.every((item, index) => contains(items[index], item));
  }
  if (!isJsonObject(part)) return part === undefined || whole === part;
  return Object.entries(part).every(([name, value]) =>
    contains(isJsonObject(whole) ? memberOf(whole, name) : undefined, value),
  );
}

import { isJsonObject, memberOf } from "../runtime/json.ts";

/**
 * Rewires a freshly parsed value to use every part of `like` that is equal and in the same place.
 * Objects of one kind repeat their neighbours' defaults, and a new version repeats most of the old one.
 */
export function share<Value>(value: Value, like: unknown): Value {
  return rewire(value, like) ? (like as Value) : value;
}

/** Whether the two are equal. If not, `value` now holds the equal parts of `like`. */
function rewire(value: unknown, like: unknown): boolean {
  if (Array.isArray(value) && Array.isArray(like)) {
    let equal = value.length === like.length;
    for (let index = 0; index < value.length; index++) {
      if (rewire(value[index], like[index])) value[index] = like[index];
      else equal = false;
    }
    return equal;
  }
  if (!isJsonObject(value) || !isJsonObject(like)) return value === like;
  let equal = true;
  let count = 0;
  for (const key in value) {
    const other = memberOf(like, key);
    // Equal strings too: two of them are two copies until one replaces the other.
    if (rewire(value[key], other)) (value as Record<string, unknown>)[key] = other;
    else equal = false;
    count++;
  }
  return equal && count === Object.keys(like).length;
}

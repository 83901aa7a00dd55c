import { canonicalJson, isJsonObject, memberOf, sameJson } from "../../runtime/json.ts";
import { ANYTHING, type Schema } from "./definitions.ts";
import { tightenedLimits } from "./limits.ts";
import { stricterRules } from "./rules.ts";

export interface FieldBreak {
  /** Such as `spec.ports[].name`, or empty for the whole. */
  readonly field: string;
  readonly why: string;
}

const KEEPS = "x-kubernetes-preserve-unknown-fields";

/** Where a value that `old` took may be refused, changed or merged differently by `next`. */
export function compareSchemas(old: Schema, next: Schema, field: string = ""): FieldBreak[] {
  if (typeOf(old) !== typeOf(next)) {
    return [
      {
        field,
        why: `its type changes from ${typeOf(old)} to ${typeOf(next)}, which stored values and clients do not follow`,
      },
    ];
  }
  const own = [
    ...tightenedLimits(old, next).map((change) => `${change}, so values that were valid are refused`),
    ...stricterRules(old, next).map((rule) => `it has a new or changed rule, which may refuse what was valid: ${rule}`),
    ...storageChanges(old, next),
  ];
  return [
    ...own.map((why) => ({ field, why })),
    ...(old.items && next.items ? compareSchemas(old.items, next.items, `${field}[]`) : []),
    ...(old.additionalProperties && next.additionalProperties
      ? compareSchemas(old.additionalProperties, next.additionalProperties, `${field}.*`)
      : []),
    ...namesIn(old, next).flatMap((name) => compareField(old, next, name, field ? `${field}.${name}` : name)),
  ];
}

function typeOf(schema: Schema): string {
  return schema["x-kubernetes-int-or-string"] ? "integer or string" : (schema.type ?? "any");
}

function storageChanges(old: Schema, next: Schema): string[] {
  const mergingOf = (schema: Schema): string => {
    if (schema.type !== "array") return schema["x-kubernetes-map-type"] ?? "granular";
    const keys = schema["x-kubernetes-list-map-keys"];
    return keys ? `a map by ${keys.toSorted().join(" and ")}` : (schema["x-kubernetes-list-type"] ?? "atomic");
  };
  const isOpen = (schema: Schema): boolean => !!(schema[KEEPS] || schema.additionalProperties);
  return [
    old.nullable && !next.nullable && "it is no longer nullable, so a null is dropped or refused",
    isOpen(old) &&
      !isOpen(next) &&
      "it no longer keeps fields that the schema does not name, so stored ones are dropped",
    old[KEEPS] &&
      next.additionalProperties &&
      !old.additionalProperties &&
      compareSchemas(ANYTHING, next.additionalProperties).length > 0 &&
      "it held any fields and becomes a map of one type, so other values are refused",
    old["x-kubernetes-embedded-resource"] &&
      !next["x-kubernetes-embedded-resource"] &&
      !next[KEEPS] &&
      "it is no longer an embedded resource, so its apiVersion, kind and metadata may be dropped",
    mergingOf(old) !== mergingOf(next) &&
      `its ${old.type === "array" ? "list" : "map"} type changes from ${mergingOf(old)} to ${mergingOf(next)}, ` +
        "so server-side apply merges it differently, and may refuse what is stored",
  ].filter((why) => typeof why === "string");
}

function namesIn(...schemas: Schema[]): string[] {
  return [
    ...new Set(schemas.flatMap(({ properties = {}, required = [] }) => [...Object.keys(properties), ...required])),
  ];
}

/** The schema that a field of this name is held to, or nothing if it is dropped. */
function schemaFor(parent: Schema, name: string): Schema | undefined {
  return (
    memberOf(parent.properties ?? {}, name) ?? parent.additionalProperties ?? (parent[KEEPS] ? ANYTHING : undefined)
  );
}

function compareField(oldParent: Schema, nextParent: Schema, name: string, field: string): FieldBreak[] {
  const [old, next] = [schemaFor(oldParent, name), schemaFor(nextParent, name)];
  if (!next)
    return old
      ? [{ field, why: "it is removed, so stored values are dropped and clients that set it are refused or ignored" }]
      : [];
  // The API server applies defaults before it looks for required fields.
  const wasDemanded = oldParent.required?.includes(name) && old?.default === undefined;
  const isDemanded = nextParent.required?.includes(name) && next.default === undefined;
  const breaks: FieldBreak[] = [];
  if (isDemanded && !wasDemanded)
    breaks.push({ field, why: "it is now required and has no default, so objects without it are refused" });
  else if (old && !wasDemanded && !sameJson(ownDefault(old), ownDefault(next))) {
    const [from, to] = [old, next].map((each) => (each.default === undefined ? "none" : canonicalJson(each.default)));
    breaks.push({
      field,
      why: `its default changes from ${from} to ${to}, so objects that leave it out change their meaning`,
    });
  }
  // Where unknown fields are kept, a field that loses its schema loses nothing else.
  return old && next !== ANYTHING ? [...breaks, ...compareSchemas(old, next, field)] : breaks;
}

/** A default without what the defaults of its fields would add anyway, since those are compared on their own. */
function ownDefault(schema: Schema, value: unknown = schema.default): unknown {
  const { items, properties = {}, additionalProperties } = schema;
  if (Array.isArray(value) && items) return value.map((item) => ownDefault(items, item));
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).flatMap(([name, member]) => {
    const named = memberOf(properties, name);
    const own = ownDefault(named ?? additionalProperties ?? {}, member);
    return named && sameJson(own, ownDefault(named)) ? [] : [[name, own]];
  });
  return Object.fromEntries(members);
}

import { type Catalog, type Entry, entryAt, OBJECT_META, reachedFrom } from "./catalog.ts";
import { docComment } from "./doc-comment.ts";
import type { ServedKind, ServedSchema } from "./served-api.ts";

/** A writer may leave fields out that a stored object always has. */
type Side = "written" | "stored";

/** The interface of an entry and, where it differs, that of its stored form. */
export function typeSource(catalog: Catalog, entry: Entry): string {
  const declare = (side: Side): string => {
    const fields = fieldsOf(catalog, entry.schema, side).map((field) => `  ${field};\n`);
    if (entry.schema.open) fields.push("  [field: string]: unknown;\n");
    return `export interface ${typeName(catalog, entry, side)} {\n${fields.join("")}}\n`;
  };
  return differsWhenStored(catalog, entry) ? declare("written") + declare("stored") : declare("written");
}

/** The type of a kind's constant, and the arguments of `kindAt` that make it. */
export function kindTypeOf(
  catalog: Catalog,
  entry: Entry,
  kind: Omit<ServedKind, "id">,
): { type: string; words: string } {
  const words = [kind.apiVersion, kind.kind, kind.plural, kind.scope].map((text) => JSON.stringify(text));
  const types = [...words.toSpliced(2, 1), typeName(catalog, entry, "stored"), typeName(catalog, entry, "written")];
  return { type: `support.Kind<${types.join(", ")}>`, words: words.join(", ") };
}

function typeName(catalog: Catalog, entry: Entry, side: Side): string {
  const prefix = side === "stored" && differsWhenStored(catalog, entry) ? "Stored" : "";
  return `${prefix}${entry.name}${entry.kind ? "Body" : ""}`;
}

export function propertyKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

function fieldsOf(catalog: Catalog, schema: ServedSchema, side: Side): string[] {
  return Object.entries(schema.properties ?? {}).map(([name, field]) => {
    const required = schema.required?.includes(name) || (side === "stored" && isAlwaysStored(field));
    const member = `${propertyKey(name)}${required ? "" : "?"}: ${orNull(catalog, field, side)}`;
    return field.comment ? `${docComment(field.comment, "  ")}\n  ${member}` : member;
  });
}

function orNull(catalog: Catalog, schema: ServedSchema, side: Side): string {
  return typeOf(catalog, schema, side) + (schema.nullable ? " | null" : "");
}

function typeOf(catalog: Catalog, schema: ServedSchema, side: Side): string {
  if (schema.$ref) {
    const entry = entryAt(catalog, schema.$ref);
    const name = `${entry.module ? "api." : ""}${typeName(catalog, entry, side)}`;
    if (!entry.kind) return name;
    const metadata = typeOf(catalog, { $ref: OBJECT_META }, side);
    return `${name} & { apiVersion?: string; kind?: string; metadata?: ${metadata} }`;
  }
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.format === "quantity") return "support.Quantity";
  if (schema.format === "int-or-string") return "support.IntOrString";
  if (schema.type === "array") {
    const item = orNull(catalog, schema.items ?? {}, side);
    // Read-only, so that part of a stored object can be put into a new one.
    return item.includes(" ") ? `ReadonlyArray<${item}>` : `readonly ${item}[]`;
  }
  if (schema.properties) return `{ ${fieldsOf(catalog, schema, side).join("; ")} }`;
  if (schema.type === "object") return `Record<string, ${orNull(catalog, schema.additionalProperties ?? {}, side)}>`;
  return schema.type === "integer" ? "number" : (schema.type ?? "unknown");
}

/** The server's OpenAPI gives `{}` as the default of a Go struct that is no pointer, and such a field is always sent. */
function isAlwaysStored(field: ServedSchema): boolean {
  return field.defaulted ?? (typeof field.default === "object" && field.default !== null);
}

function differsWhenStored(catalog: Catalog, entry: Entry): boolean {
  return [entry, ...reachedFrom(catalog, entry)].some(({ schema }) => gainsFields(schema));
}

function gainsFields(schema: ServedSchema): boolean {
  const gained = Object.entries(schema.properties ?? {}).some(
    ([name, field]) => (isAlwaysStored(field) && !schema.required?.includes(name)) || gainsFields(field),
  );
  return gained || [schema.items, schema.additionalProperties].some((inner) => inner && gainsFields(inner));
}

import { type Catalog, type Entry, entryAt, OBJECT_META, reachedFrom } from "./catalog.ts";
import type { ServedSchema } from "./served-api.ts";
import { propertyKey } from "./type-source.ts";

/** A CRD has no references, so it cannot hold a shape that reaches a recursive one. */
export function hasShape(catalog: Catalog, entry: Entry): boolean {
  return [...reachedFrom(catalog, entry)].every((each) => !reachedFrom(catalog, each).has(each));
}

/** A function that builds the entry's structural schema. As a function it costs nothing until it is called. */
export function shapeSource(catalog: Catalog, entry: Entry): string {
  const text: ServedSchema = { type: "string" };
  const header = entry.kind ? { apiVersion: text, kind: text, metadata: { $ref: OBJECT_META } } : {};
  const schema = {
    ...entry.schema,
    properties: { ...header, ...entry.schema.properties } as ServedSchema["properties"],
  };
  const body = expressionFor(catalog, schema, listKeysOf(catalog, entry));
  return `export function ${entry.name}(): support.OpenApiSchema {\n  return ${body};\n}\n`;
}

/**
 * Defaults are left out, because the built-in kind applies its own once the value gets there. Only the keys of
 * list items keep theirs: the API server demands a default of a key that is not required.
 */
function expressionFor(
  catalog: Catalog,
  schema: ServedSchema,
  defaulted: readonly string[] = [],
  own?: unknown,
): string {
  if (schema.$ref) return `${entryAt(catalog, schema.$ref).name}()`;
  if (schema.format === "quantity") return "support.quantityShape()";
  if (schema.format === "int-or-string") return "support.intOrStringShape()";

  const { type, format, required, properties, items, additionalProperties: values } = schema;
  const keys = usableKeys(catalog, schema);
  // Go's byte slices are strings on the wire, yet are published with a list type.
  const listType = items && schema["x-kubernetes-list-type"];
  const freeForm = !type || (type === "object" && !properties && !values);
  const plain = {
    type,
    format,
    enum: schema.enum,
    default: own,
    nullable: schema.nullable,
    required,
    "x-kubernetes-list-type": listType === "map" && !keys ? "atomic" : listType,
    "x-kubernetes-list-map-keys": keys,
    "x-kubernetes-map-type": schema["x-kubernetes-map-type"],
    "x-kubernetes-preserve-unknown-fields": freeForm || schema["x-kubernetes-preserve-unknown-fields"],
  };
  const parts = Object.entries(plain).flatMap(([key, value]) =>
    value === undefined ? [] : [`${propertyKey(key)}: ${JSON.stringify(value)}`],
  );
  if (items) parts.push(`items: ${expressionFor(catalog, items)}`);
  if (values) parts.push(`additionalProperties: ${expressionFor(catalog, values)}`);
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => {
      const value = expressionFor(catalog, field, [], defaulted.includes(name) ? field.default : undefined);
      return `    ${propertyKey(name)}: ${value},\n`;
    });
    parts.push(`properties: {\n${fields.join("")}  }`);
  }
  return `{ ${parts.join(", ")} }`;
}

/** The keys of a list, if a CRD would take them: each must be required or have a default. */
function usableKeys(catalog: Catalog, list: ServedSchema): string[] | undefined {
  const keys = list["x-kubernetes-list-map-keys"];
  const item = list.items?.$ref ? entryAt(catalog, list.items.$ref).schema : list.items;
  const present = (key: string): boolean =>
    item?.required?.includes(key) || item?.properties?.[key]?.default !== undefined;
  return keys?.every(present) ? keys : undefined;
}

/** The optional fields of an entry by which some list tells its items apart. */
function listKeysOf(catalog: Catalog, entry: Entry): string[] {
  return [...catalog.values()]
    .flatMap(({ schema }) => Object.values(schema.properties ?? {}))
    .flatMap((list) => (list.items?.$ref === entry.id ? (usableKeys(catalog, list) ?? []) : []))
    .filter((key) => !entry.schema.required?.includes(key));
}

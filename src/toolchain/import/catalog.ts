import type { ServedApi, ServedKind, ServedSchema } from "./served-api.ts";

/** A schema that gets a name of its own in the generated code. */
export interface Entry {
  readonly id: string;
  readonly name: string;
  /** Its group and version, as in `apps-v1`. Empty where all entries share one file. */
  readonly module: string;
  /** For a kind, without `apiVersion`, `kind` and `metadata`. */
  readonly schema: ServedSchema;
  readonly kind: ServedKind | undefined;
}

export type Catalog = ReadonlyMap<string, Entry>;

export const OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
const QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity";

/** The metadata that means something in a template. The rest is for the server to assign. */
const TEMPLATE_METADATA = ["annotations", "finalizers", "labels", "name", "namespace"];

/**
 * Names every schema that the kinds reach. Where two want one name, a kind wins, then the module that is first in
 * `preferred`. The other takes its group before its name, or its version after it.
 */
export function catalogOf(api: ServedApi, preferred: readonly string[]): Catalog {
  const found = new Map<string, Entry>();
  const visit = (id: string): void => {
    if (found.has(id)) return;
    const kind = api.kinds.find((each) => each.id === id);
    const keep = (field: string): boolean =>
      id === OBJECT_META
        ? TEMPLATE_METADATA.includes(field)
        : !kind || !["apiVersion", "kind", "metadata"].includes(field);
    const whole = schemaAt(api, id);
    const fields = Object.entries(whole.properties ?? {}).filter(([field]) => keep(field));
    const schema = resolved(api, { ...whole, properties: Object.fromEntries(fields) });
    const [name = "", version, group] = id.split(".").reverse();
    found.set(id, { id, name, module: `${group}-${version}`, schema, kind });
    for (const inner of referencesIn(schema)) visit(inner);
  };
  for (const kind of api.kinds) visit(kind.id);

  const rank = ({ kind, module }: Entry): number =>
    (kind ? 0 : preferred.length + 1) + (preferred.includes(module) ? preferred.indexOf(module) : preferred.length);
  const holders = new Map<string, Entry>();
  for (const entry of [...found.values()].sort((a, b) => rank(a) - rank(b) || byText(a.id, b.id))) {
    const holder = holders.get(entry.name);
    const name = holder ? qualified(entry, holder) : entry.name;
    if (holders.has(name)) throw new Error(`${entry.id} and ${holders.get(name)?.id} would both be named ${name}`);
    holders.set(name, { ...entry, name });
  }
  return new Map([...holders.values()].sort((a, b) => byText(a.name, b.name)).map((entry) => [entry.id, entry]));
}

export function entryAt(catalog: Catalog, id: string): Entry {
  const entry = catalog.get(id);
  if (!entry) throw new Error(`${id} is not in the catalog`);
  return entry;
}

/** The ids that a schema refers to itself. */
function referencesIn(schema: ServedSchema): string[] {
  if (schema.$ref) return [schema.$ref];
  const inner = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties];
  return inner.flatMap((each) => (each ? referencesIn(each) : []));
}

/** All that an entry reaches through references: itself too only if it is recursive. */
export function reachedFrom(catalog: Catalog, entry: Entry): Set<Entry> {
  const reached = new Set(referencesIn(entry.schema).map((id) => entryAt(catalog, id)));
  for (const each of reached) for (const id of referencesIn(each.schema)) reached.add(entryAt(catalog, id));
  return reached;
}

/** Leaves references only to objects with fields, as bare ids, and puts scalars such as times in place. */
function resolved(api: ServedApi, schema: ServedSchema): ServedSchema {
  const id = (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split("/").pop();
  if (id === QUANTITY) return { format: "quantity" };
  if (id) {
    const target = schemaAt(api, id);
    return target.properties ? { $ref: id, default: schema.default } : resolved(api, target);
  }
  if (schema.format === "int-or-string" || schema["x-kubernetes-int-or-string"]) return { format: "int-or-string" };
  const { properties, items, additionalProperties: values } = schema;
  const fields = Object.entries(properties ?? {}).sort(([a], [b]) => byText(a, b));
  return {
    ...schema,
    properties: properties && Object.fromEntries(fields.map(([name, field]) => [name, resolved(api, field)])),
    items: items && resolved(api, items),
    additionalProperties: values && resolved(api, values),
  };
}

function schemaAt(api: ServedApi, id: string): ServedSchema {
  const schema = api.schemas.get(id);
  if (!schema) throw new Error(`The API server's OpenAPI refers to ${id} but does not define it`);
  return schema;
}

function qualified({ name, module }: Entry, holder: Entry): string {
  const [group = "", version = ""] = module.split("-").map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return holder.module.startsWith(`${group.toLowerCase()}-`) ? name + version : group + name;
}

/** The same order in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

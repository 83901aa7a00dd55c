import { canonicalJson } from "../../runtime/json.ts";
import { shorten } from "../../runtime/text.ts";
import { byText, type Entry } from "./catalog.ts";
import type { CrdSchema } from "./definition.ts";
import type { ServedKind, ServedSchema } from "./served-api.ts";

const HEADER: readonly string[] = ["apiVersion", "kind", "metadata"];
const TEXT: CrdSchema = { type: "string" };

/** The API server keeps these of an embedded object, whatever its schema says. */
const EMBEDDED_HEADER: Readonly<Record<string, CrdSchema>> = {
  apiVersion: TEXT,
  kind: TEXT,
  metadata: {
    type: "object",
    "x-kubernetes-preserve-unknown-fields": true,
    properties: {
      name: TEXT,
      namespace: TEXT,
      labels: { type: "object", additionalProperties: TEXT },
      annotations: { type: "object", additionalProperties: TEXT },
    },
  },
};

/** Gives the schemas of one CRD their names. A CRD has no references, so each object is named after its path. */
export class CrdCatalog {
  readonly entries: Map<string, Entry> = new Map();
  /** The generated code itself uses this one. */
  readonly #taken: Set<string> = new Set(["ReadonlyArray"]);

  /** Adds one version of the kind, and every object in it. */
  addKind(wanted: string, kind: Omit<ServedKind, "id">, root: CrdSchema): Entry {
    const name = this.#claim(wanted, ["", "Body"]);
    const fields = Object.entries(root.properties ?? {}).filter(([field]) => !HEADER.includes(field));
    // An index signature at the top would swallow the named fields in `Intent`, so it is for kinds that have none.
    const open = fields.length === 0 && root["x-kubernetes-preserve-unknown-fields"] === true;
    return this.#add(name, { ...root, properties: Object.fromEntries(fields) }, open, { ...kind, id: name });
  }

  #add(name: string, source: CrdSchema, open: boolean, kind?: ServedKind): Entry {
    const schema: ServedSchema = { type: "object", required: source.required ?? [], open };
    const entry = { id: name, name, module: "", schema, kind };
    this.entries.set(name, entry);
    const fields = Object.entries(source.properties ?? {}).sort(([a], [b]) => byText(a, b));
    schema.properties = Object.fromEntries(
      fields.map(([field, inner]) => {
        const defaulted = inner.default !== undefined && inner.default !== null;
        const note = defaulted ? `Default: ${shorten(canonicalJson(inner.default), 200)}` : "";
        const comment = [inner.description?.trim(), note].filter(Boolean).join("\n\n");
        return [field, { ...this.#convert(inner, name + pascalCase(field)), defaulted, comment }];
      }),
    );
    return entry;
  }

  #convert(source: CrdSchema, name: string): ServedSchema {
    const { type, nullable, items, additionalProperties: values } = source;
    const choices = source.enum?.filter((choice) => choice !== null) ?? [];
    if (choices.length > 0 && choices.every(isLiteral)) return { enum: choices, nullable };
    if (source["x-kubernetes-int-or-string"]) return { format: "int-or-string", nullable };
    if (type === "array") return { type, nullable, items: this.#convert(items ?? {}, name) };
    if (type !== "object") return { type, nullable: type && nullable };

    const object = source["x-kubernetes-embedded-resource"] ? withHeader(source) : source;
    if (Object.keys(object.properties ?? {}).length === 0) {
      return { type, nullable, additionalProperties: typeof values === "object" ? this.#convert(values, name) : {} };
    }
    const open = Boolean(source["x-kubernetes-preserve-unknown-fields"] || values);
    return { $ref: this.#add(this.#claim(name, [""]), object, open).id, nullable };
  }

  /** `wanted`, with a number if that, with any of the suffixes, or the name of its stored form is taken. */
  #claim(wanted: string, suffixes: readonly string[]): string {
    for (let count = 1; ; count++) {
      const name = count === 1 ? wanted : `${wanted}${count}`;
      const names = suffixes.flatMap((suffix) => [name + suffix, `Stored${name}${suffix}`]);
      if (names.some((each) => this.#taken.has(each))) continue;
      for (const each of names) this.#taken.add(each);
      return name;
    }
  }
}

export function pascalCase(text: string): string {
  return text.replace(/(?:^|[^A-Za-z0-9])[^A-Za-z0-9]*(.?)/g, (_, first: string) => first.toUpperCase());
}

function withHeader(source: CrdSchema): CrdSchema {
  const properties = { ...EMBEDDED_HEADER, ...source.properties, metadata: EMBEDDED_HEADER.metadata ?? {} };
  return { ...source, properties, required: [...(source.required ?? []), "apiVersion", "kind"] };
}

function isLiteral(value: unknown): boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

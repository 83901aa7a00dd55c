import { markFor, type Output } from "../output-folder.ts";
import { byText } from "./catalog.ts";
import { CrdCatalog, pascalCase } from "./crd-catalog.ts";
import { type Definition, nameOf } from "./definition.ts";
import { docComment } from "./doc-comment.ts";
import { kindTypeOf, typeSource } from "./type-source.ts";

const COMMAND: string = "trimtab import";

export interface ImportedKind {
  /** The constant that the file exports. */
  readonly name: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly file: string;
}

export interface Imported extends Output {
  readonly kinds: readonly ImportedKind[];
}

/** A module for each CRD, named after it. The same CRD always gives the same text, whatever is imported with it. */
export function crdModules(definitions: readonly Definition[]): Imported {
  const files = new Map<string, string>();
  const kinds: ImportedKind[] = [];
  const warnings = new Set<string>();
  for (const definition of definitions.toSorted((a, b) => byText(nameOf(a), nameOf(b)))) {
    const file = `${nameOf(definition)}.ts`;
    if (!definition.versions.some(({ served }) => served)) {
      warnings.add(`${nameOf(definition)} serves no version, and is left out.`);
      continue;
    }
    const made = moduleFor(definition, file);
    if (!files.has(file)) kinds.push(...made.kinds);
    else if (files.get(file) !== made.text) throw new Error(`Two different CRDs are named ${nameOf(definition)}.`);
    files.set(file, made.text);
  }
  return { command: COMMAND, additive: true, files, kinds, warnings: [...warnings] };
}

function moduleFor(
  { group, names, scope, versions }: Definition,
  file: string,
): { text: string; kinds: ImportedKind[] } {
  const served = versions.filter((version) => version.served);
  const main = served.find(({ storage }) => storage) ?? served[0];
  const catalog = new CrdCatalog();
  const kinds: ImportedKind[] = [];
  const constants: string[] = [];
  for (const version of served.toSorted((a, b) => Number(b === main) - Number(a === main))) {
    const kind = { apiVersion: `${group}/${version.name}`, kind: names.kind, plural: names.plural, scope };
    const root = version.schema.openAPIV3Schema;
    const entry = catalog.addKind(pascalCase(`${names.kind} ${version === main ? "" : version.name}`), kind, root);
    const about = [root.description?.trim() || `${kind.apiVersion} ${kind.kind}`, version.deprecationWarning];
    const { type, words } = kindTypeOf(catalog.entries, entry, kind);
    constants.push(
      `${docComment(about.filter(Boolean).join("\n\n"), "", version.deprecated ? ["@deprecated"] : [])}\n` +
        `export const ${entry.name}: ${type} =\n  /* @__PURE__ */ kindAt(${words});\n`,
    );
    kinds.push({ name: entry.name, apiVersion: kind.apiVersion, kind: kind.kind, file });
  }
  const head = [
    `// ${markFor(COMMAND, file)}`,
    'import type * as support from "trimtab";',
    'import { kindAt } from "trimtab/client";\n',
  ];
  const types = [...catalog.entries.values()].map((entry) => typeSource(catalog.entries, entry));
  return { text: [...head, ...constants, ...types].join("\n"), kinds };
}

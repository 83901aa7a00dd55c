import { type Catalog, catalogOf, type Entry, reachedFrom } from "./catalog.ts";
import type { ServedApi } from "./served-api.ts";
import { hasShape, shapeSource } from "./shape-source.ts";
import { kindTypeOf, typeSource } from "./type-source.ts";

interface ModuleOptions {
  /** The first line of every file, which says what made it. */
  readonly banner: string;
  /** Where the files import `kindAt`, `shaped` and their types from. */
  readonly support: string;
  /** Modules such as `rbac-v1` whose schemas keep their plain names when two collide. */
  readonly preferred: readonly string[];
}

/** TypeScript source for the kinds of an API, by file name. The same API always gives the same text. */
export function kindModules(api: ServedApi, { banner, support, preferred }: ModuleOptions): Map<string, string> {
  const catalog = catalogOf(api, preferred);
  const entries = [...catalog.values()];
  const modules = [...new Set(entries.map((entry) => entry.module))].sort();
  const file = (parts: readonly string[]): string => {
    const body = parts.join("\n");
    const imports = [
      /\bsupport\./.test(body) ? `import * as support from "${support}";\n` : "",
      /[ <]api\./.test(body) ? 'import type * as api from "./index.ts";\n' : "",
      /\(shapes\./.test(body) ? 'import * as shapes from "./shapes.ts";\n' : "",
    ];
    return `// ${banner}\n${imports.join("")}\n${body}`;
  };

  const embedded = new Set(entries.filter((entry) => !entry.kind).flatMap((entry) => [...reachedFrom(catalog, entry)]));
  const shaped = entries.filter((entry) => (!entry.kind || embedded.has(entry)) && hasShape(catalog, entry));
  const files = new Map([
    ["index.ts", file([modules.map((module) => `export * from "./${module}.ts";\n`).join("")])],
    ["shapes.ts", file(shaped.map((entry) => shapeSource(catalog, entry)))],
  ]);
  for (const module of modules) {
    const own = entries.filter((entry) => entry.module === module);
    files.set(`${module}.ts`, file(own.map((entry) => typeSource(catalog, entry) + constantFor(catalog, entry))));
  }
  return files;
}

function constantFor(catalog: Catalog, entry: Entry): string {
  const { name, kind } = entry;
  if (!kind) {
    if (!hasShape(catalog, entry)) return "";
    return `export const ${name}: support.Shaped<${name}> = /* @__PURE__ */ support.shaped(shapes.${name});\n`;
  }
  const { type, words } = kindTypeOf(catalog, entry, kind);
  return `export const ${name}: ${type} =\n  /* @__PURE__ */ support.kindAt(${words});\n`;
}

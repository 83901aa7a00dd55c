import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Metafile, Plugin } from "esbuild";

const IN_ZOD: RegExp = /node_modules[\\/]zod[\\/]/;

/** `z` is one namespace object, so tree shaking keeps all that it names, and translations are half of that. */
export const englishOnly: Plugin = {
  name: "zod-english-only",
  setup(plugin): void {
    plugin.onResolve({ filter: /^\.\.\/locales\/index\.js$/ }, ({ importer }) =>
      IN_ZOD.test(importer) ? { path: join(dirname(importer), "../locales"), namespace: "zod-locales" } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "zod-locales" }, ({ path }) => ({
      contents: 'export { default as en } from "./en.js";',
      resolveDir: path,
    }));
  },
};

/** Whether any bundled file outside zod might ask for a translation. */
export async function mentionsLocales({ inputs }: Metafile): Promise<boolean> {
  const files = Object.keys(inputs).filter((file) => !IN_ZOD.test(file));
  // Some inputs are made in memory and have no file.
  const texts = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  return texts.some((text) => /\blocales\b/.test(text));
}

import { statSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf, openCache } from "./cache.ts";

interface Bundle {
  readonly inputs: readonly string[];
  readonly stamp: string;
  readonly code: string;
}

/** The change time, because npm gives every file that it installs the same modification time. */
function stampOf(inputs: readonly string[]): string {
  return digestOf(inputs.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs));
}

async function build(entry: string): Promise<Bundle> {
  const esbuild = await import("esbuild");
  const { metafile, outputFiles } = await esbuild.build({
    entryPoints: [entry],
    absWorkingDir: "/",
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    format: "esm",
    target: "node20",
    logLevel: "silent",
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
  const inputs = Object.keys(metafile.inputs).map((path) => resolve("/", path));
  return { inputs, stamp: stampOf(inputs), code: outputFiles.map((file) => file.text).join("") };
}

/**
 * One of this package's programs as the text of a single module, which runs wherever it is put: the package itself may
 * be TypeScript source, or out of the cluster user's reach. `name` is a path under `local/`, without its extension.
 */
export async function bundledProgram(name: string): Promise<string> {
  const here = fileURLToPath(import.meta.url);
  const entry = resolve(here, "../..", name + extname(here));
  const file = join(openCache(), `program-${digestOf(entry)}.json`);
  const kept = await readFile(file, "utf8")
    .then((text) => JSON.parse(text) as Bundle)
    .catch(() => undefined);
  if (kept && kept.stamp === stampOf(kept.inputs)) return kept.code;
  const bundle = await build(entry);
  const draft = `${file}~${crypto.randomUUID()}`;
  await writeFile(draft, JSON.stringify(bundle), { mode: 0o644 });
  await rename(draft, file);
  return bundle.code;
}

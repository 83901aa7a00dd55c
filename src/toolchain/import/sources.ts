import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { parseDocuments } from "../../client/documents.ts";
import type { Client } from "../../client/index.ts";
import { decodeText } from "../../client/text.ts";
import { CustomResourceDefinition } from "../../kinds/index.ts";
import { type Definition, definitionsIn, nameOf } from "./definition.ts";

const LARGEST_INPUT_MIB: number = 64;

/** The CRDs in files, in folders and below them, and with `-` on standard input. Each source must hold one. */
export async function readDefinitions(sources: readonly string[]): Promise<Definition[]> {
  const all: Definition[] = [];
  for (const source of new Set(sources)) {
    const found = await definitionsAt(source);
    if (found.length === 0) {
      throw new Error(`${source === "-" ? "Standard input" : source} holds no CustomResourceDefinition.`);
    }
    all.push(...found);
  }
  return all;
}

export async function clusterDefinitions(client: Client): Promise<Definition[]> {
  // One CRD can take a megabyte.
  const { items } = await client.list(CustomResourceDefinition, { pageSize: 50 });
  if (items.length === 0) throw new Error(`The cluster at ${client.server} has no CustomResourceDefinition.`);
  return items.flatMap((item) => definitionsIn(item, item.metadata.name));
}

/** Those that any of `wanted` names, by group, by kind or by the CRD's own name. All, if nothing is named. */
export function selected(definitions: readonly Definition[], wanted: readonly string[]): readonly Definition[] {
  const matches = (definition: Definition, name: string): boolean =>
    [definition.group, definition.names.kind.toLowerCase(), nameOf(definition)].includes(name.toLowerCase());
  const missing = wanted.find((name) => !definitions.some((definition) => matches(definition, name)));
  if (missing !== undefined) {
    const groups = [...new Set(definitions.map(({ group }) => group))].sort().join(", ");
    throw new Error(`No CRD has the group, kind or name ${JSON.stringify(missing)}. The groups are: ${groups}`);
  }
  return definitions.filter((definition) => wanted.length === 0 || wanted.some((name) => matches(definition, name)));
}

async function definitionsAt(source: string): Promise<Definition[]> {
  if (source === "-") return parsed(await textOf(process.stdin, "stdin"), "stdin");
  const found = await stat(source).catch(() => undefined);
  if (!found) {
    const isUrl = /^https?:\/\//.test(source);
    throw new Error(
      isUrl ? "A URL is not fetched. Pipe it in: curl -L URL | trimtab import -" : `${source} does not exist.`,
    );
  }
  if (!found.isDirectory()) return parsed(await textOf(createReadStream(source), source), source);
  const definitions: Definition[] = [];
  for (const file of await manifestsUnder(source)) {
    const text = await textOf(createReadStream(file), file);
    // The rest of a folder need not even be YAML, as a chart's templates are not.
    if (/kind["']?\s*:\s*["']?CustomResourceDefinition/.test(text)) definitions.push(...parsed(text, file));
  }
  return definitions;
}

function parsed(text: string, source: string): Definition[] {
  try {
    return parseDocuments(text, source).flatMap(({ value, line }) => definitionsIn(value, `${source}:${line}`));
  } catch (error) {
    if (!/^\s*\{\{/m.test(text)) throw error;
    throw new Error(`${source} is a Helm template. Render it: helm template --include-crds CHART | trimtab import -`);
  }
}

async function manifestsUnder(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    if (entry.isDirectory()) files.push(...(await manifestsUnder(join(folder, entry.name))));
    else if (/\.(ya?ml|json)$/i.test(entry.name)) files.push(join(folder, entry.name));
  }
  return files.sort();
}

async function textOf(stream: AsyncIterable<Buffer>, source: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > LARGEST_INPUT_MIB * 2 ** 20) throw new Error(`it is larger than ${LARGEST_INPUT_MIB} MiB`);
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new Error(`Cannot read ${source}`, { cause });
  }
  return decodeText(Buffer.concat(chunks));
}

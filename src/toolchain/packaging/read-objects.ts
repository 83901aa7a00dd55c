import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { parseDocuments } from "../../client/documents.ts";
import { decodeText } from "../../client/text.ts";
import { isDeeperThan, isJsonObject, type JsonObject } from "../../runtime/json.ts";

export interface FoundObject {
  readonly file: string;
  readonly object: JsonObject;
}

const MAX_BYTES: number = 32 * 2 ** 20;
const MAX_ENTRIES: number = 10_000;
const MAX_DEPTH: number = 200;

/**
 * The objects of these kinds in a YAML or JSON file, or in all such files below a folder. A file in a folder that
 * names none of the kinds is not parsed, so it may be anything.
 */
export async function readObjects(path: string, kinds: readonly string[]): Promise<FoundObject[]> {
  const isFolder = (await stat(path).catch(unreadable(path))).isDirectory();
  const mention = new RegExp(`kind["']?\\s*:\\s*["']?(${kinds.join("|")})\\b`);
  const found: FoundObject[] = [];
  let bytes = 0;
  for (const file of isFolder ? await filesBelow(path) : [path]) {
    bytes += (await stat(file).catch(unreadable(file))).size;
    if (bytes > MAX_BYTES) throw new Error(`${path} holds more than 32 MiB. Name only the files that are needed.`);
    const text = decodeText(await readFile(file).catch(unreadable(file)));
    if (isFolder && !mention.test(text)) continue;
    const objects = documentsIn(file, text).flatMap(itemsOf);
    found.push(...objects.filter(({ kind }) => kinds.includes(kind as string)).map((object) => ({ file, object })));
  }
  return found;
}

async function filesBelow(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(unreadable(folder))) {
      if (++seen > MAX_ENTRIES) throw new Error(`${root} holds more than 10,000 files. Name a smaller folder.`);
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (/\.(ya?ml|json)$/i.test(entry.name)) files.push(join(folder, entry.name));
    }
  }
  return files.sort();
}

function documentsIn(file: string, text: string): unknown[] {
  // A chart's template is YAML once the lines that hold nothing but an action are blank.
  const isTemplate = text.startsWith("{{") || /[\\/]templates[\\/](crds[\\/])?[^\\/]*$/.test(resolve(file));
  const plain = isTemplate ? text.replace(/^[ \t]*\{\{.*\}\}[ \t]*$/gm, "") : text;
  try {
    return parseDocuments(plain, basename(file)).map(({ value }) => {
      if (isDeeperThan(value, MAX_DEPTH)) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
      return value;
    });
  } catch (cause) {
    throw new Error(`Cannot read ${file} as YAML`, { cause });
  }
}

/** `kubectl get` wraps several objects in a List. */
function itemsOf(document: unknown): JsonObject[] {
  if (Array.isArray(document)) return document.flatMap(itemsOf);
  if (!isJsonObject(document)) return [];
  return document.kind === "List" ? itemsOf(document.items) : [document];
}

function unreadable(path: string): (cause: NodeJS.ErrnoException) => never {
  return (cause) => {
    throw cause.code === "ENOENT" ? new Error(`${path} does not exist`) : new Error(`Cannot read ${path}`, { cause });
  };
}

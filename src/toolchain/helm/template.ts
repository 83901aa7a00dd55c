import { isJsonObject } from "../../runtime/json.ts";
import { GENERATE, quoted, yamlOf } from "../manifests/yaml-file.ts";
import { markFor } from "../output-folder.ts";

/** Template source that stands for one value. Nothing else in a tree is ever read as a template. */
export class Source {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

/** A field, or a run of items or documents, inside an `if`, a `with` or a `range`. */
export class Block {
  readonly opening: string;
  readonly body: unknown;
  constructor(opening: string, body: unknown) {
    this.opening = opening;
    this.body = body;
  }
}

/** The value of a pipeline. As JSON it keeps its type, and cannot add to the YAML around it. */
export function json(pipeline: string): Source {
  return new Source(`{{ ${pipeline} | toJson }}`);
}

/** A field that is there only if the pipeline's value is not empty. */
export function ifSet(pipeline: string): Block {
  return new Block(`with ${pipeline}`, json("."));
}

/** Items that are there only if the condition holds. */
export function when(condition: string, items: readonly unknown[]): Block[] {
  return items.length > 0 ? [new Block(`if ${condition}`, items)] : [];
}

/** The items of a pipeline's list, among other items. */
export function itemsOf(pipeline: string): Block {
  return new Block(`range ${pipeline}`, [json(".")]);
}

/** A copy of a tree with what `change` gives in place of each part, where it gives anything. */
export function rewritten(tree: unknown, change: (part: unknown) => unknown): unknown {
  const changed = change(tree);
  if (changed !== undefined) return changed;
  if (tree instanceof Block) return new Block(tree.opening, rewritten(tree.body, change));
  if (Array.isArray(tree)) return tree.map((item) => rewritten(item, change));
  if (tree instanceof Source || !isJsonObject(tree)) return tree;
  return Object.fromEntries(Object.entries(tree).map(([key, value]) => [key, rewritten(value, change)]));
}

export function templateFile(path: string, lines: readonly string[]): string {
  return [`{{- /* ${markFor(GENERATE, path)} */}}`, ...lines, ""].join("\n");
}

export function documentLines(documents: readonly unknown[]): string[] {
  return runOf(documents, (document) => ["---", ...linesOf(document)]);
}

function runOf(items: readonly unknown[], write: (item: unknown) => string[]): string[] {
  return items.flatMap((item) =>
    item instanceof Block ? within(item, runOf([item.body].flat(), write)) : write(item),
  );
}

function within({ opening }: Block, lines: readonly string[]): string[] {
  return [`{{- ${opening} }}`, ...lines, "{{- end }}"];
}

function linesOf(collection: unknown): string[] {
  if (Array.isArray(collection)) return runOf(collection, itemLines);
  return Object.entries(collection as object).flatMap(([key, value]) => fieldLines(key, value));
}

function itemLines(item: unknown): string[] {
  const text = inlineOf(item);
  if (text !== undefined) return [`- ${text}`];
  const [first = "", ...rest] = linesOf(item);
  return first.startsWith("{{-") ? ["-", ...indented([first, ...rest])] : [`- ${first}`, ...indented(rest)];
}

function fieldLines(key: string, value: unknown): string[] {
  if (value === undefined) return [];
  if (value instanceof Block) return within(value, fieldLines(key, value.body));
  const text = inlineOf(value);
  return text === undefined ? [`${textOf(key)}:`, ...indented(linesOf(value))] : [`${textOf(key)}: ${text}`];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function inlineOf(value: unknown): string | undefined {
  if (value instanceof Source) return value.text;
  if (typeof value === "string") return textOf(value);
  const isFilled = typeof value === "object" && value && Object.values(value).some((each) => each !== undefined);
  return isFilled ? undefined : yamlOf(value).trimEnd();
}

/**
 * Helm runs what follows `{{`, and deletes `<no value>` from what it renders. YAML's own escapes hide both from it,
 * and leave the file readable as YAML.
 */
function textOf(text: string): string {
  if (/^\w[ -~]*$/.test(text) && !/\{\{|<no value>/.test(text)) return yamlOf(text).trimEnd();
  return quoted(text, /(?<=\{)\{|<(?=no value>)/g);
}

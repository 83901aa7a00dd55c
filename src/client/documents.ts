import { type Document, isScalar, LineCounter, parseAllDocuments, type ScalarTag, type Tags, visit } from "yaml";
import { parseObject } from "./json.ts";
import { decodeText } from "./text.ts";

export interface ParsedDocument {
  readonly value: unknown;
  /** Where it starts, counted from 1. */
  readonly line: number;
}

const LARGEST_INPUT_MIB: number = 64;

function scalar(type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${type}`, default: true, test, resolve };
}

function integer(text: string): number {
  const digits = text.replace(/^[-+]|_/g, "").replace(/^0(?=[0-7]+$)/, "0o");
  return text.startsWith("-") ? -Number(digits) : Number(digits);
}

/** Kubernetes reads these as YAML 1.1 does. Read as YAML 1.2, `defaultMode: 0644` would silently be another mode. */
const KUBERNETES_SCALARS: readonly ScalarTag[] = [
  scalar("bool", /^(?:y|Y|yes|Yes|YES|on|On|ON)$/, () => true),
  scalar("bool", /^(?:n|N|no|No|NO|off|Off|OFF)$/, () => false),
  scalar("int", /^[-+]?(?:\d[\d_]*|0b[01][01_]*|0o[0-7][0-7_]*|0x[\da-fA-F][\da-fA-F_]*)$/, integer),
];

/** The parser's own messages can quote the input, which may be secret, so problems are told by their code. */
const PROBLEMS: Readonly<Record<string, string>> = {
  BAD_DQ_ESCAPE: "a backslash in double quotes starts no known escape: use single quotes",
  BAD_INDENT: "the indentation is wrong, or a bracket is not closed",
  BAD_SCALAR_START: "a value starts with a reserved character: put it in quotes",
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value holds ": " and needs quotes',
  MISSING_CHAR: "a quote, bracket, comma, colon or space is missing",
  MULTILINE_IMPLICIT_KEY: "a key has no colon and space after it, or the indentation is wrong",
  TAB_AS_INDENT: "a tab is used to indent: use spaces",
  TAG_RESOLVE_FAILED: "a value starts with ! and is no known tag: put it in quotes",
};

/** What pasting leaves in a line. It explains a problem there better than the parser can. */
const STRAYS: readonly (readonly [RegExp, string])[] = [
  [/^```/, "remove the Markdown fence (```) around the text"],
  [/^\s*\/[/*]/, "JSON has no comments, and those of YAML start with #"],
  [/(^ *|:)\u00a0/, "this line has a no-break space (U+00A0) where a plain space belongs"],
];

/** The documents of a YAML or JSON file, read as kubectl reads them, without the empty ones. */
export function parseDocuments(content: string | Uint8Array, source: string): ParsedDocument[] {
  if (content.length > LARGEST_INPUT_MIB * 2 ** 20)
    throw new Error(`${source} is larger than ${LARGEST_INPUT_MIB} MiB`);
  // Files that were joined have a byte order mark at the start of each.
  const text = decodeText(content).replace(/\r\n?/g, "\n").replaceAll("\n\uFEFF", "\n");
  return jsonObjectsIn(text) ?? yamlDocumentsIn(text, source);
}

/** JSON objects in a row, as `jq` prints them. Undefined if the text is anything else. */
function jsonObjectsIn(text: string): ParsedDocument[] | undefined {
  const documents: ParsedDocument[] = [];
  let line = 1;
  for (const part of text.split(/(?<=\}\s{0,16}\n)(?=\{)/)) {
    const value = parseObject(part);
    if (!value) return undefined;
    documents.push({ value, line });
    line += part.split("\n").length - 1;
  }
  return documents;
}

function yamlDocumentsIn(text: string, source: string): ParsedDocument[] {
  const lineCounter = new LineCounter();
  const fail = (offset: number, problem: string): Error => {
    const { line, col } = lineCounter.linePos(offset);
    const written = text.slice(offset - col + 1).split("\n", 1)[0] ?? "";
    const stray = STRAYS.find(([sign]) => sign.test(written))?.[1];
    return new Error(`${source}:${line}:${col}: ${stray ?? problem}`);
  };
  const documents = parseAllDocuments(text, {
    lineCounter,
    schema: "core",
    merge: true,
    // The parser compares each key with all before it, which takes minutes for a large mapping.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "silent",
    customTags: (tags: Tags) => [...KUBERNETES_SCALARS, ...tags],
  });
  return documents.flatMap((document): ParsedDocument[] => {
    const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (problem)
      throw fail(problem.pos[0], PROBLEMS[problem.code] ?? `this is not valid YAML or JSON (${problem.code})`);
    const repeat = repeatedKeyIn(document);
    if (repeat !== undefined) throw fail(repeat, "a key appears twice in one mapping (documents are separated by ---)");
    const start = document.contents?.range[0] ?? 0;
    const value = plainValue(document, (problem) => fail(start, problem));
    return value === null ? [] : [{ value, line: lineCounter.linePos(start).line }];
  });
}

/** The offset of a key that its mapping already has. */
function repeatedKeyIn(document: Document.Parsed): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_, { items }): void {
      const seen = new Set<unknown>();
      for (const key of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(key.value)) offset ??= key.range?.[0] ?? 0;
        seen.add(key.value);
      }
    },
  });
  return offset;
}

function plainValue(document: Document.Parsed, fail: (problem: string) => Error): unknown {
  try {
    // The round trip refuses an alias inside its own anchor, and leaves no two fields sharing one object.
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch {
    throw fail(
      "an alias (*name) in this document has no anchor, or expands without end. Quote values that start with *",
    );
  }
}

import type { ArrayExpression, ObjectExpression, Span } from "oxc-parser";
import { propertyOf, type Source, unwrapped } from "./syntax.ts";

/** Text to put into a file. Edits only ever insert, so nothing that the user wrote is lost or moved. */
export interface Insertion {
  readonly at: number;
  readonly text: string;
}

/** Insertions at one place keep their order, and all take the file's own line ends. */
export function withInsertions({ text }: Source, insertions: readonly Insertion[]): string {
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
  let result = "";
  let from = 0;
  for (const insertion of insertions.toSorted((a, b) => a.at - b.at)) {
    result += text.slice(from, insertion.at) + insertion.text.replace(/\r?\n/g, lineEnd);
    from = insertion.at;
  }
  return result + text.slice(from);
}

/** Puts `items` at the end of an array or object, laid out as its last item is. */
export function appended(
  source: Source,
  list: ArrayExpression | ObjectExpression,
  items: readonly string[],
): Insertion[] {
  if (items.length === 0) return [];
  const last = (list.type === "ArrayExpression" ? list.elements : list.properties).findLast((item) => item !== null);
  const laidOut = (indentation: string): string[] => items.map((item) => item.replaceAll("\n", `\n${indentation}`));
  if (!last) return [{ at: list.start + 1, text: laidOut("").join(", ") }];
  const indentation = indentationBefore(source, last.start);
  if (indentation === undefined) return [{ at: last.end, text: `, ${laidOut("").join(", ")}` }];

  // A comment after the last item stays with it.
  const tail = source.text.slice(last.end, list.end - 1);
  const hasComma = tail.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "").includes(",");
  const lines = laidOut(indentation).map((item) => `\n${indentation}${item}`);
  return [
    { at: last.end, text: hasComma ? "" : "," },
    { at: last.end + tail.trimEnd().length, text: lines.join(",") + (hasComma ? "," : "") },
  ];
}

/** The array literal that is an object's `name`: `absent` if it has none, and `unknown` if it is anything else. */
export function listIn(object: ObjectExpression, name: string): ArrayExpression | "absent" | "unknown" {
  const property = propertyOf(object, name);
  if (typeof property === "string") return property;
  const value = unwrapped(property.value);
  return value.type === "ArrayExpression" ? value : "unknown";
}

/** Puts an import after the file's last one, with the same quotes and semicolon. */
export function imported({ text, program }: Source, names: string, from: string): Insertion | undefined {
  const last = program.body.findLast((statement) => statement.type === "ImportDeclaration");
  if (!last) return undefined;
  const quoted = text[last.source.start] === "'" && !/['\\]/.test(from) ? `'${from}'` : JSON.stringify(from);
  const comment = /^[ \t]*\/\/.*/.exec(text.slice(last.end))?.[0] ?? "";
  return {
    at: last.end + comment.length,
    text: `\nimport { ${names} } from ${quoted}${text[last.end - 1] === ";" ? ";" : ""}`,
  };
}

/** Puts a statement above `statement` and the comments that belong to that. */
export function above(source: Source, statement: Span, text: string): Insertion {
  let at = statement.start;
  for (const { start, end } of source.comments.toReversed()) {
    const adjoins = end <= at && /^[ \t]*(\r?\n[ \t]*)?$/.test(source.text.slice(end, at));
    if (adjoins && indentationBefore(source, start) !== undefined) at = start;
  }
  return { at, text: `${text}\n\n` };
}

/** Nothing unless only blanks stand between the start of the line and `offset`. */
function indentationBefore({ text }: Source, offset: number): string | undefined {
  const lineStart = text.lastIndexOf("\n", offset) + 1;
  const before = text.slice(lineStart, offset);
  return lineStart > 0 && /^[ \t]*$/.test(before) ? before : undefined;
}

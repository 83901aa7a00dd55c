const RESERVED = new Set(
  "true false null in as break const continue else for function if import let loop package namespace return var void while".split(
    " ",
  ),
);
const ESCAPES: Readonly<Record<string, string>> = { __: "underscores", ".": "dot", "-": "dash", "/": "slash" };

/** A string literal (raw or not, in single or triple quotes) or a comment. */
const QUOTED = /\b[bB]?[rR]("""|'''|"|')[\s\S]*?\1|("""|'''|"|')(?:\\[\s\S]|[^\\])*?\2|\/\/.*/g;

/** How CEL spells a field's name. */
export function celName(field: string): string {
  return RESERVED.has(field) ? `__${field}__` : field.replace(/__|[./-]/g, (text) => `__${ESCAPES[text]}__`);
}

export function celLiteral(value: unknown): string {
  return JSON.stringify(value);
}

/** The `fieldPath` of a rule that blames the field at `names`. */
export function fieldPathTo(names: readonly string[]): string {
  return names.map((name) => (/^\w+$/.test(name) ? `.${name}` : `['${name.replace(/['\\]/g, "\\$&")}']`)).join("");
}

/** The expression with its comments and the insides of its strings blanked out, so that code can be searched by position. */
export function codeOf(expression: string): string {
  return expression.replace(QUOTED, (text) =>
    text.startsWith("//") ? " ".repeat(text.length) : `"${" ".repeat(text.length - 2)}"`,
  );
}

export function namesOldSelf(expression: string): boolean {
  return /(?<![.\w])oldSelf\b/.test(codeOf(expression));
}

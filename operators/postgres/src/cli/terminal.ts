/** How a command reaches its user. */
export interface Terminal {
  /** Results. */
  readonly out: (text: string) => void;
  /** Progress and errors. */
  readonly err: (text: string) => void;
  /** Aborts on Ctrl-C. */
  readonly signal: AbortSignal;
}

export interface Reporting {
  readonly json?: boolean | undefined;
}

/** What a terminal would obey instead of showing, with the marks that reorder text. */
const UNSAFE: RegExp = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that does nothing to a terminal. Whoever can write to a pod or a status chooses the text in it. */
export function plain(text: string): string {
  return text.replace(/[\t\r\n]+/g, " ").replace(UNSAFE, escaped);
}

export function asText(lines: readonly string[]): string {
  return lines.map((line) => `${plain(line)}\n`).join("");
}

/** Prints a command's result: `data` with `--json`, or else `lines`. */
export function report(terminal: Terminal, { json }: Reporting, data: unknown, lines: readonly string[]): void {
  // JSON escapes only the controls below the space. A line break that is left is therefore its own.
  const asJson = (): string => JSON.stringify(data, null, 2).replace(UNSAFE, (it) => (it === "\n" ? it : escaped(it)));
  terminal.out(json ? `${asJson()}\n` : asText(lines));
}

/** Lines with aligned columns. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(plain));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}

/**
 * A tag for the text of a file, written indented from the line after the opening quote. The first line's indentation is
 * taken from every line. Values go in as they are, so each must be a checked name or quoted.
 */
export function text(parts: TemplateStringsArray, ...values: readonly string[]): string {
  const indentation = /^\n( *)/.exec(parts[0] ?? "")?.[1] ?? "";
  const whole = parts.map((part, index) => part.replaceAll(`\n${indentation}`, "\n") + (values[index] ?? "")).join("");
  return `${whole.slice(1).trimEnd()}\n`;
}

const WIDTH: number = 110;

/**
 * Someone else's text as a JSDoc comment whose lines after the first start with `indent`. The text can neither end
 * the comment nor hold a tag, which compilers and bundlers would obey. `tags` are ours, and follow it.
 */
export function docComment(text: string, indent: string, tags: readonly string[] = []): string {
  const inert = text
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n]|\p{Bidi_Control}|\p{Cs}/gu, " ")
    .replaceAll("*/", "*\\/")
    .replace(/@/g, "&#64;")
    .trim();
  const lines = [...(inert ? inert.split("\n").flatMap(wrapped) : []), ...tags];
  if (lines.length === 1) return `/** ${lines[0]} */`;
  return ["/**", ...lines.map((line) => `${indent} * ${line}`.trimEnd()), `${indent} */`].join("\n");
}

function wrapped(line: string): string[] {
  const lines: string[] = [];
  for (const word of line.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

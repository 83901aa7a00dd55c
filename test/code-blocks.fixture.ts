const BLOCK = /(?:<!-- given:((?:(?!-->)[\s\S])*)-->\s*?\n)?^( *)```(?:ts|typescript)\b(.*)\n([\s\S]*?)^\2```$/gm;

/**
 * The TypeScript blocks of a Markdown page, as modules. CONTRIBUTING.md has the convention. Each line of `source`
 * has the number that it has on the page.
 */
export function codeBlocks(markdown) {
  return [...markdown.matchAll(BLOCK)].map((match) => {
    const [whole, given = "", , info, code] = match;
    const lineAt = (offset) => markdown.slice(0, offset).split("\n").length;
    const line = lineAt(match.index + whole.lastIndexOf("```") - match[2].length - code.length);
    const head = "\n".repeat(lineAt(match.index) - 1) + given;
    const words = info.split(" ").filter(Boolean);
    const unknown = words.find((word) => !/^(run|file=[\w./-]+\.ts)$/.test(word));
    if (unknown) throw new Error(`Line ${line - 1}: a code block cannot be marked "${unknown}"`);
    return {
      line,
      file: words.find((word) => word.startsWith("file="))?.slice("file=".length) ?? `line-${line}.ts`,
      run: words.includes("run"),
      source: `${head}${"\n".repeat(line - head.split("\n").length)}${code}`,
    };
  });
}

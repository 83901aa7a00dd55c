import type { Readable } from "node:stream";

/** A client can make a server log a line of any length. This is more than a record of the log keeps. */
export const LONGEST_LINE: number = 65_536;

/**
 * Passes on each line, cut at `LONGEST_LINE`. Only a line feed ends one: `readline` would also end it at a carriage
 * return, which a client's text can hold.
 */
export function forEachLine(stream: Readable, onLine: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest.length < LONGEST_LINE ? rest + lines[0] : rest;
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line.slice(0, LONGEST_LINE));
  });
  stream.on("end", () => rest && onLine(rest.slice(0, LONGEST_LINE)));
}

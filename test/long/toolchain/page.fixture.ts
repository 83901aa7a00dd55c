import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../../project.fixture.ts";

/** The fenced blocks of a page under docs/, in order. `info` is what follows the opening fence. */
export function blocksOf(page) {
  const text = readFileSync(join(CHECKOUT, "docs", page), "utf8");
  return [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)].map(([, info, code]) => ({ info, code }));
}

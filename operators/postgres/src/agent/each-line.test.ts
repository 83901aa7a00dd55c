import { once } from "node:events";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { forEachLine, LONGEST_LINE } from "./each-line.ts";

test("a line longer than a string can be is cut, and the next is whole", async () => {
  const piece = Buffer.alloc(2 ** 20, "x");
  const stream = Readable.from([...Array(520).fill(piece), "\nne", "xt\rone\nlast"], { objectMode: false });
  const lines = [];
  forEachLine(stream, (line) => lines.push(line));
  await once(stream, "end");
  expect(lines).toEqual(["x".repeat(LONGEST_LINE), "next\rone", "last"]);
});

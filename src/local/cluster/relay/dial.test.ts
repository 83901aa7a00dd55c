import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLine } from "./dial.ts";

test("the bytes after the first line are all kept, however they were split", async () => {
  const property = fc.asyncProperty(
    fc.string(),
    fc.uint8Array(),
    fc.integer({ min: 1, max: 9 }),
    async (line, rest, size) => {
      const socket = new PassThrough();
      const reading = readLine(socket);
      const bytes = Buffer.concat([Buffer.from(`${line}\n`), rest]);
      for (let at = 0; at < bytes.length; at += size) socket.write(bytes.subarray(at, at + size));
      expect(await reading).toBe(line);
      expect(await buffer(socket.end())).toEqual(Buffer.from(rest));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test("a line that never ends is refused", async () => {
  await expect(readLine(new PassThrough().end("x".repeat(2000)))).rejects.toThrow("too long");
});

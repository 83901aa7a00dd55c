import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeEntries, encodeEntry, renderEntries, splitLines } from "./log-format.ts";

const time = "2030-01-01T00:00:00.000Z";

test("any output comes back from the log byte for byte", () => {
  const chunk = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.constantFrom(Buffer.from("\n"), Buffer.alloc(20_000, "x")),
  );
  const roundTrip = (chunks: Buffer[]) => {
    const output = Buffer.concat(chunks);
    const { lines, rest } = splitLines(output);
    const file = Buffer.concat([...lines, rest].map((text) => encodeEntry({ time, text })));
    return renderEntries(decodeEntries(file), false).equals(output);
  };
  fc.assert(fc.property(fc.array(chunk), roundTrip), { seed: 1 });
});

test("a line in pieces gets one timestamp, and an entry that a power cut tore is dropped", () => {
  const file = Buffer.from(`${time} P a\n${time} F b\n${time} F to`);
  expect(String(renderEntries(decodeEntries(file), true))).toBe("2030-01-01T00:00:00.000000000Z ab\n");
});

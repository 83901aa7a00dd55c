import fc from "fast-check";
import { expect, test } from "vitest";
import { relocate } from "./relocate.ts";

const [from, to] = ["/cache/é/entry", "/usr/x"];
const cString = fc.array(fc.constantFrom(from, "/lib", ":", "ü", "/cache")).map((parts) => parts.join(""));

test("in a binary file every C string is rewritten where it stands", () => {
  const property = fc.property(fc.array(cString, { minLength: 1 }), (strings) => {
    const before = Buffer.from(strings.map((text) => `${text}\0`).join(""));
    const after = relocate(before, from, to) ?? before;
    expect(after.length).toBe(before.length);
    let offset = 0;
    for (const text of strings) {
      expect(after.toString("utf8", offset, after.indexOf(0, offset))).toBe(text.replaceAll(from, to));
      offset += Buffer.byteLength(text) + 1;
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a text file just gets shorter", () => {
  expect(String(relocate(Buffer.from(`#!${from}/bin/sh\n`), from, to))).toBe("#!/usr/x/bin/sh\n");
});

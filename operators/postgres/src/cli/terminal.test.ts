import fc from "fast-check";
import { expect, test } from "vitest";
import { plain, report, table } from "./terminal.ts";

const hostile = fc.string({
  unit: fc.oneof(fc.constantFrom(...'\x1b\x07\r\n\x7f\x9b\u202e\\"['), fc.string({ unit: "binary" })),
});

test("no text gets a control character to the terminal, and JSON keeps its meaning", () => {
  const property = fc.property(hostile, fc.boolean(), (text, json) => {
    let out = "";
    report({ out: (more) => (out += more) }, { json }, { text }, [text]);
    expect(out.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    if (json) expect(JSON.parse(out)).toEqual({ text });
    else expect(out.indexOf("\n")).toBe(out.length - 1);
  });
  fc.assert(property, { seed: 1 });
});

test("an escape is shown, and columns are as wide as what is shown", () => {
  expect(plain("naïve\n\x1b[2J")).toBe("naïve \\u001b[2J");
  expect(
    table([
      ["\x07", "a"],
      ["b", ""],
      ["c", "d"],
    ]),
  ).toEqual(["\\u0007  a", "b", "c       d"]);
});

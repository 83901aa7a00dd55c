import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { plain, shellWord } from "./wording.ts";

const TRICKY = ["", "'", "\\", "$(exit 1)", "`exit 1`", "a\nb", "*", "~", "!", "=ls", "\u202e", "\u001b[2J", "é\t'1"];
const unit = fc.oneof(fc.string({ unit: "binary", maxLength: 2 }), fc.constantFrom(...TRICKY));
const texts = [...TRICKY, ...fc.sample(fc.string({ unit, maxLength: 6 }), { seed: 6, numRuns: 300 })].filter(
  (text) => !text.includes("\0"),
);

test("a shell reads each quoted word back as it was", () => {
  const script = `printf '%s\\0' ${texts.map(shellWord).join(" ")}`;
  expect(execFileSync("bash", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1)).toEqual(texts);
});

test("printed text holds no control character, and printing leaves a quoted word as it is", () => {
  for (const text of texts) {
    expect(plain(text)).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(plain(shellWord(text))).toBe(shellWord(text));
  }
});

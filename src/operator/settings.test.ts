import { expect, test } from "vitest";
import { parseSettings } from "./settings.ts";

test.each([
  [[], undefined],
  [["--watch-namespace=*"], undefined],
  [
    ["--watch-namespace", "a, b", "--watch-namespace=a"],
    ["a", "b"],
  ],
])("%j watches %j", (argv, namespaces) => {
  expect(parseSettings(argv).namespaces).toEqual(namespaces);
});

test.each([
  ["--watch-namespace=", '"" is none'],
  ["--watch-namespace=a,*", '"*" is none'],
  ["--log-level=loud", "debug, info, warn, error"],
  ["--watch-namespaces=a", "--watch-namespaces"],
])("%s is refused", (flag, message) => {
  expect(() => parseSettings([flag])).toThrow(message);
});

import { expect, test } from "vitest";
import { parseBindAddress } from "./listener.ts";

test.each([
  ["0", undefined],
  [":8080", { host: undefined, port: 8080 }],
  ["localhost:0", { host: "localhost", port: 0 }],
  ["[::1]:81", { host: "::1", port: 81 }],
])("%s is %j", (text, address) => {
  expect(parseBindAddress(text)).toEqual(address);
});

test.each(["", "8080", ":70000", "::1:80", "host:", "http://host:80"])("%j is refused", (text) => {
  expect(() => parseBindAddress(text)).toThrow("write :8080");
});

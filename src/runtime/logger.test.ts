import { expect, test } from "vitest";
import { createLogger } from "./logger.ts";

function logged(format, use) {
  const lines = [];
  use(createLogger({ format, write: (line) => lines.push(line) }));
  return lines;
}

test("a JSON line has the level, time, message, bound fields, and an error with its causes and stack", () => {
  const [line, ...rest] = logged("json", (log) => {
    log.debug("too quiet");
    log.child({ a: 1 }).error("100%s failed", { error: new Error("outer", { cause: new Error("inner") }), big: 1n });
  });
  expect(JSON.parse(line)).toEqual({
    level: "error",
    time: expect.stringMatching(/Z$/),
    msg: "100%s failed",
    a: 1,
    big: "1",
    error: "outer: inner",
    stack: expect.stringContaining("logger.test.ts"),
  });
  expect(rest).toEqual([]);
});

test("a Secret's data is left out wherever it lies, and a cycle is cut", () => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "hunter2" };
  const list = { items: [{ kind: "Secret", metadata: { name: "s", annotations }, data: { p: "hunter2" } }] };
  list.self = list;
  const [line] = logged("json", (log) => log.info("x", { list, intent: { stringData: { p: "hunter2" } } }));
  expect(line).not.toContain("hunter2");
  expect(JSON.parse(line).list).toMatchObject({ items: [{ metadata: { name: "s" } }], self: "[...]" });
});

test("a text line names the object first, and users' text cannot forge a line or move the cursor", () => {
  const fields = { kind: "WebApp", namespace: "prod", name: "shop", reason: "Late", note: "two words" };
  const [line] = logged("text", (log) => log.warn("a\nERROR \x1b[2J", fields));
  expect(line).toMatch(/^\d\d:\d\d:\d\d\.\d{3} /);
  expect(line.slice(13)).toBe('WARN  WebApp prod/shop: a\\nERROR \\x1b[2J reason=Late note="two words"\n');
});

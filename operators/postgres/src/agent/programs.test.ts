import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "trimtab/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { Programs } from "./programs.ts";

function shell() {
  const dir = mkdtempSync(join(tmpdir(), "programs-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  symlinkSync("/bin/sh", join(dir, "sh"));
  const programs = new Programs(() => 16, {});
  vi.spyOn(programs, "bin", "get").mockReturnValue(dir);
  return { dir, programs };
}

test("a carriage return ends no line", async () => {
  const lines = [];
  const child = shell().programs.start("sh", ["-c", "printf 'a\\rb\\nc' >&2"], (line) => lines.push(line));
  await new Promise((resolve) => child.once("close", resolve));
  expect(lines).toEqual(["a\rb", "c"]);
});

test("an abort ends what a program has forked, which would hold its output open", async () => {
  const { dir, programs } = shell();
  const abort = new AbortController();
  const run = programs.run("sh", ["-c", "sleep 600 & echo forked >mark; wait"], abort.signal, { cwd: dir });
  await until("it has forked", () => readFileSync(join(dir, "mark"), "utf8"));
  abort.abort(new Error("overtaken"));
  await expect(run).rejects.toThrow("overtaken");
});

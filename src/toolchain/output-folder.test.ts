import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "vitest";
import { changesTo, markFor, writeOutput } from "./output-folder.ts";

const test = base.extend("out", ({ task }, { onCleanup }) => {
  const folder = mkdtempSync(join(tmpdir(), `trimtab-output-${task.id}`));
  onCleanup(() => rmSync(folder, { recursive: true }));
  return folder;
});

const textFor = (path, body) => `# ${markFor("make", path)}\n${body}\n`;
const output = (files) => ({
  command: "make",
  subfolders: ["sub"],
  warnings: [],
  files: new Map(Object.entries(files).map(([path, body]) => [path, textFor(path, body)])),
});

test("stale files of its own go, and the user's stay, even copies of its own", async ({ out }) => {
  await writeOutput(out, output({ a: 1, b: 1, "sub/c": 1 }));
  writeFileSync(join(out, "notes"), "mine");
  writeFileSync(join(out, "copy"), readFileSync(join(out, "b")));
  await writeOutput(out, output({ a: 2 }));
  expect(readdirSync(out, { recursive: true }).sort()).toEqual(["a", "copy", "notes", "sub"]);
  expect(readFileSync(join(out, "a"), "utf8")).toBe(textFor("a", 2));
});

test("a user's file in the way stops everything", async ({ out }) => {
  writeFileSync(join(out, "b"), "mine");
  await expect(writeOutput(out, output({ a: 1, b: 1 }))).rejects.toThrow('b was not written by "make"');
  expect(readdirSync(out)).toEqual(["b"]);
});

test("a write that fails part way leaves the old set whole", async ({ out }) => {
  await writeOutput(out, output({ a: 1 }));
  // The name fits a file system, but not with the suffix that it has while it is staged.
  await expect(writeOutput(out, output({ a: 2, ["b".repeat(254)]: 1 }))).rejects.toThrow("Cannot write to");
  expect(readdirSync(out)).toEqual(["a"]);
  expect(readFileSync(join(out, "a"), "utf8")).toBe(textFor("a", 1));
});

test("a byte order mark and carriage returns are no change", async ({ out }) => {
  writeFileSync(join(out, "a"), `\uFEFF${textFor("a", 1).replaceAll("\n", "\r\n")}`);
  expect(await changesTo(out, output({ a: 1 }))).toEqual([]);
});

test("a file in place of the folder, and a folder in place of a file, are named", async ({ out }) => {
  writeFileSync(join(out, "file"), "");
  await expect(writeOutput(join(out, "file"), output({ a: 1 }))).rejects.toThrow("file is not a folder");
  mkdirSync(join(out, "a"));
  await expect(writeOutput(out, output({ a: 1 }))).rejects.toThrow(`Cannot read ${join(out, "a")}`);
});

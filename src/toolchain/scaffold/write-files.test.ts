import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { takenPaths, writeFiles } from "./write-files.ts";

function folderWithMine() {
  const folder = mkdtempSync(join(tmpdir(), "trimtab-write-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "mine"), "mine", { mode: 0o600 });
  const state = () => [readdirSync(folder, { recursive: true }).sort(), readFileSync(join(folder, "mine"), "utf8")];
  return { folder, state };
}

const deep = ["a/b/new", "new"];
const edit = { path: "mine", before: "mine", after: "mine, and more" };

test.for([
  ["a file exists", [deep, ["mine", "theirs"]], [], "EEXIST"],
  ["a file stands where a folder should", [deep, ["mine/new", "new"]], [], "mine is not a folder"],
  ["a name is too long", [deep, [`a/${"x".repeat(300)}`, "new"]], [], "ENAMETOOLONG"],
  ["a file was saved after it was read", [deep], [edit, { ...edit, before: "older" }], "changed meanwhile"],
])("when %s, everything is as it was", ([, files, edits, cause]) => {
  const { folder, state } = folderWithMine();
  expect(() => writeFiles(folder, new Map(files), edits)).toThrow(
    expect.objectContaining({ cause: expect.objectContaining({ message: expect.stringContaining(cause) }) }),
  );
  expect(state()).toEqual([["mine"], "mine"]);
});

test("an edit keeps a link and a file's mode, and a finished write can be taken back", () => {
  const { folder, state } = folderWithMine();
  symlinkSync("mine", join(folder, "link"));
  const undo = writeFiles(folder, new Map([deep]), [{ ...edit, path: "link" }]);
  expect(state()).toEqual([["a", "a/b", "a/b/new", "link", "mine"], "mine, and more"]);
  expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
  expect(statSync(join(folder, "mine")).mode & 0o777).toBe(0o600);
  undo();
  expect(state()).toEqual([["link", "mine"], "mine"]);
});

test("a link that leads nowhere is in the way too", () => {
  const { folder } = folderWithMine();
  symlinkSync("nowhere", join(folder, "link"));
  expect(takenPaths(folder, ["a/free", "link", "mine"])).toEqual(["link", "mine"]);
});

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../tools/scratch.fixture.ts";
import { RootFolder } from "./root-folder.ts";

test("neither a link nor .. leads out of an image", () => {
  const [image, outside] = [scratchFolder(), scratchFolder()];
  const root = new RootFolder(image);
  root.symlink("/absolute", outside);
  root.symlink("/relative", `../../..${outside}`);
  for (const path of ["/absolute/a", "/relative/b", `/../..${outside}/c`]) root.write(path, "");
  expect(readdirSync(outside)).toEqual([]);
  expect(readdirSync(join(image, outside))).toEqual(["a", "b", "c"]);
});

test("a loop of links is an error", () => {
  const root = new RootFolder(scratchFolder());
  root.symlink("/a", "a");
  expect(() => root.resolve("/a/b")).toThrow("loop of links");
});

test("replacing a file that is shared with the base image leaves the base alone", async () => {
  const [base, layer] = [scratchFolder(), scratchFolder()];
  for (const name of ["a", "b"]) writeFileSync(join(base, name), "base");
  writeFileSync(join(layer, "a"), "layer");
  const root = new RootFolder(scratchFolder());
  await root.add(base, "/", { link: true });
  await root.add(layer, "/");
  root.write("/b", "layer");
  const contents = (folder: string) => ["a", "b"].map((name) => readFileSync(join(folder, name), "utf8"));
  expect(contents(root.resolve("/"))).toEqual(["layer", "layer"]);
  expect(contents(base)).toEqual(["base", "base"]);
});

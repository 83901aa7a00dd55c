import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { messageOf } from "../../runtime/errors.ts";
import { cached, openCache } from "./cache.ts";
import { scratchFolder } from "./scratch.fixture.ts";
import { startScript } from "./script.fixture.ts";

let cache: string;

beforeEach(() => {
  cache = scratchFolder();
  vi.stubEnv("TRIMTAB_CACHE", cache);
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function entry(content: string) {
  const build = vi.fn(async (folder: string) => {
    mkdirSync(folder, { mode: 0o700 });
    writeFileSync(join(folder, "tool"), content, { mode: 0o700 });
  });
  return { name: "tool", title: "the tool", build };
}

test("an entry is built once, however many ask at the same time, and all can run it", async () => {
  const tool = entry("one");
  const folders = await Promise.all([1, 2, 3].map(() => cached(tool, {})));
  expect(tool.build).toHaveBeenCalledOnce();
  expect(new Set(folders)).toEqual(new Set([join(openCache(), "tool")]));
  expect(statSync(join(folders[0], "tool")).mode & 0o777).toBe(0o755);
});

test("a build that fails names the entry and leaves nothing", async () => {
  const build = async (folder: string) => {
    mkdirSync(folder);
    throw new Error("no network");
  };
  expect(await cached({ ...entry(""), build }, {}).catch(messageOf)).toBe("Cannot install the tool: no network");
  expect(readdirSync(openCache())).toEqual([]);
});

test("a process that waits for an installer takes over when that one is killed", async () => {
  const installer = await startScript(`
    import { mkdirSync, writeFileSync } from "node:fs";
    import { cached } from ${JSON.stringify(new URL("./cache.ts", import.meta.url))};
    const build = (folder) => new Promise(() => {
      mkdirSync(folder);
      writeFileSync(folder + "/tool", "half");
      console.log("building");
      process.stdin.resume();
    });
    await cached({ name: "tool", title: "the tool", build }, {});`);
  const steps: string[] = [];
  const onProgress = (step: string) => steps.push(step) === 1 && installer.kill();
  const folder = await cached(entry("whole"), { onProgress });
  expect(steps).toEqual(["Waiting for another process to install the tool", "Installing the tool"]);
  expect(readFileSync(join(folder, "tool"), "utf8")).toBe("whole");
  expect(readdirSync(openCache())).toEqual(["tool"]);
});

test("a cache that anyone can write to is refused", () => {
  chmodSync(cache, 0o777);
  expect(openCache).toThrow(/others cannot write to.*TRIMTAB_CACHE/);
});

test("a cache under a folder that another user has put in /tmp is refused", () => {
  if (process.geteuid?.() === 0) chownSync(cache, 4242, 4242);
  else vi.spyOn(process, "geteuid").mockReturnValue(4242);
  vi.stubEnv("TRIMTAB_CACHE", join(cache, "below"));
  expect(openCache).toThrow(`${cache} belongs to another user`);
});

import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sharedCluster } from "../src/testing/cluster.ts";
import { codeBlocks } from "./code-blocks.fixture.ts";
import { CHECKOUT, project } from "./project.fixture.ts";

const inFolder = (folder) => readdirSync(join(CHECKOUT, folder)).map((name) => `${folder}/${name}`);
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...inFolder("docs"),
  ...[...inFolder("examples"), ...inFolder("operators")].map((folder) => `${folder}/README.md`),
]
  .filter((page) => page.endsWith(".md") && existsSync(join(CHECKOUT, page)))
  .map((page) => ({ page, text: readFileSync(join(CHECKOUT, page), "utf8") }));
const blocks = pages.flatMap(({ page, text }) => codeBlocks(text).map((b) => ({ ...b, path: `${page}/${b.file}` })));

const reader = project({
  ...Object.fromEntries(blocks.map(({ path, source }) => [path, source])),
  "package.json": JSON.stringify({ type: "module" }),
  "tsconfig.json": JSON.stringify({ extends: join(CHECKOUT, "tsconfig.base.json"), compilerOptions: { noEmit: true } }),
});
symlinkSync(join(CHECKOUT, "node_modules"), join(reader.dir, "node_modules"));

test("a block keeps its line numbers, and what it is given comes before it", () => {
  const page =
    "# Title\n<!-- given: declare const a: 1; -->\n```ts run\na;\n```\n```sh\nls\n```\n```ts file=b.ts\nb;\n```\n";
  expect(codeBlocks(page)).toEqual([
    { line: 4, file: "line-4.ts", run: true, source: "\n declare const a: 1; \n\na;\n" },
    { line: 10, file: "b.ts", run: false, source: `${"\n".repeat(9)}b;\n` },
  ]);
});

test("every block compiles against the built package", async () => {
  const paths = blocks.map(({ path }) => path);
  expect(paths).toEqual([...new Set(paths)]);
  expect(paths).not.toEqual([]);
  expect(await reader.run(process.execPath, ["node_modules/typescript/bin/tsc"])).toMatchObject({
    code: 0,
    stdout: "",
  });
});

test.for(blocks.filter(({ source }) => source.includes("export default defineOperator(")))(
  "the operator in $path gives manifests",
  async ({ path }) => {
    const { code, stderr } = await reader.trimtab("generate", path, "--out", `${path}.manifests`);
    expect(code, stderr).toBe(0);
  },
);

test.for(blocks.filter(({ run }) => run))("the program in $path runs", { timeout: 300_000 }, async ({ path }) => {
  const { env } = await sharedCluster();
  const { code, stderr } = await reader.run(process.execPath, ["--import", "tsx", path], env);
  expect(code, stderr).toBe(0);
});

test("the tests in the docs pass, with the Vitest configuration in the docs", { timeout: 300_000 }, async () => {
  const config = "docs/testing.md/vitest.config.ts";
  const args = ["node_modules/vitest/vitest.mjs", "run", "--root=.", `--config=${config}`];
  const { code, stdout, stderr } = await reader.run(process.execPath, args);
  expect(code, stdout + stderr).toBe(0);
});

test.for(pages)("the links in $page lead to files", ({ page, text }) => {
  const prose = text.replace(/```[\s\S]*?```|`[^`\n]*`/g, "");
  const targets = [...prose.matchAll(/\]\((?!\w+:)([^)#]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(CHECKOUT, dirname(page), target)))).toEqual([]);
});

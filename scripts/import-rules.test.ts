import { expect, test } from "vitest";
import { importProblems } from "./import-rules.ts";

const entryPoints = ["trimtab", "trimtab/kinds"];

test.each([
  ["src/cache/store.ts", 'import { a } from "../client/index.ts";'],
  ["src/cache/store.ts", 'import "./index.ts";\nimport { z } from "zod";'],
  ["src/index.ts", 'export * from "./operator/start.ts";'],
  ["src/cache/store.test.ts", 'import { a } from "../testing/index.ts";'],
  ["examples/a/src/a.ts", 'import { Pod } from "trimtab/kinds";\nimport { b } from "../b.ts";'],
])("%s may say %s", (path, text) => {
  expect(importProblems(path, text, entryPoints)).toEqual([]);
});

test.each([
  [
    "src/client/a.ts",
    '\nimport type {\n  A,\n} from "../cache/a.ts";',
    /^src\/client\/a.ts:2: .* from client to cache/,
  ],
  ["src/index.ts", 'export * from "./toolchain/a.ts";', /points down/],
  ["src/operator/a.ts", 'const a = await import("../local/a.ts");', /points down/],
  ["src/extras/a.ts", 'import "../runtime/log.ts";', /in no layer/],
  ["src/cli/a.ts", 'import "trimtab";', /built package/],
  ["src/cli/a.ts", 'import "../../operators/postgres/src/a.ts";', /outside src/],
  ["src/cli/a.ts", 'import "../runtime/clock.fixture.ts";', /for tests only/],
  ["operators/p/src/a.ts", 'import "../../../src/runtime/log.ts";', /leaves the workspace/],
  ["examples/a/src/a.test.ts", 'import "trimtab/dist/index.js";', /not a public entry point/],
])("%s may not say %s", (path, text, problem) => {
  expect(importProblems(path, text, entryPoints)).toEqual([expect.stringMatching(problem)]);
});

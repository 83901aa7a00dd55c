import { expect, test } from "vitest";
import { runProgram } from "./program.ts";
import { parseRanking, renderRanking } from "./ranking.ts";

async function pgc(line: string) {
  const said = { out: "", err: "" };
  const terminal = { out: (text) => (said.out += text), err: (text) => (said.err += text) };
  return { code: await runProgram(line.split(" "), { ...terminal, signal: new AbortController().signal }), ...said };
}

test.for([
  ["top db --limit 0", "from 1 to 100"],
  ["top db --limit 101", "from 1 to 100"],
  ["top db --sort cost", "Allowed choices are time, mean"],
  ["top db --member other-0", "is not a member of db"],
])("%s is wrong usage", async ([line, message]) => {
  expect(await pgc(line)).toEqual({ code: 2, out: "", err: expect.stringContaining(message) });
});

test("a query's text is one short line that does nothing to a terminal", () => {
  const figures = {
    calls: 4,
    totalMs: 12_340,
    meanMs: 3085,
    share: 0.987,
    rows: 8,
    readBytes: 3 * 2 ** 20,
    tempBytes: 0,
  };
  const statement = {
    ...figures,
    walBytes: 2048,
    id: "1",
    database: "app",
    role: "\x07",
    query: "select\n\t/*\x1b[2J\u202e*/ $1",
  };
  const statements = [statement, { ...statement, role: null, query: "x".repeat(500) }];
  expect(renderRanking("db-0", parseRanking(`f\n${JSON.stringify({ since: "noon", statements })}\n`))).toEqual([
    "Statements on db-0 since noon",
    "",
    "TIME    SHARE  CALLS  MEAN   ROWS  READ   TEMP  WAL    DATABASE  ROLE    QUERY",
    "12.3 s  99%    4      3.1 s  8     3 MiB  0 B   2 KiB  app       \\u0007  select /*\\u001b[2J\\u202e*/ $1",
    `12.3 s  99%    4      3.1 s  8     3 MiB  0 B   2 KiB  app       -       ${"x".repeat(100)}...`,
  ]);
  expect(() => parseRanking("{}")).toThrow("not a list of statements");
});

test("the dashboard needs no cluster, and no panel of it covers another", async () => {
  const { code, out } = await pgc("dashboard");
  const cells = JSON.parse(out).panels.flatMap(({ gridPos: { x, y, w, h } }) =>
    Array.from({ length: w * h }, (_, at) => `${x + (at % w)},${y + Math.floor(at / w)}`),
  );
  expect([code, new Set(cells).size]).toEqual([0, cells.length]);
});

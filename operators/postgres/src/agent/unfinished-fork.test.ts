import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { dropUnfinishedForks } from "./unfinished-fork.ts";

const SEGMENT = 2 ** 20;
const [OLD, NEW] = ["000000010000000000000003", "000000040000000000000003"];

const segment = (pages) => {
  const words = new BigUint64Array(SEGMENT / 8);
  for (const page of pages) words[page * 1024 + 1] = BigInt(3 * SEGMENT + page * 8192);
  return words;
};

test.each([
  ["short of the fork", [OLD], { [OLD]: [0, 1, 2], [NEW]: [0, 1] }],
  ["with a page that never reached the disk", [OLD], { [OLD]: [0, 1, 2], [NEW]: [0, 2, 3] }],
  ["that reaches the fork", [OLD, NEW], { [OLD]: [0, 1, 2], [NEW]: [0, 1, 2] }],
  ["that is the only copy", [NEW], { [NEW]: [0] }],
])("a new timeline's file %s leaves %j", async (_, kept, files) => {
  const dir = mkdtempSync(join(tmpdir(), "fork-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  mkdirSync(join(dir, "pg_wal"));
  writeFileSync(join(dir, "pg_wal/00000004.history"), "1\t0/304028\tno recovery target specified\n");
  for (const [name, pages] of Object.entries(files)) writeFileSync(join(dir, "pg_wal", name), segment(pages));
  await dropUnfinishedForks(dir, BigInt(SEGMENT));
  expect(readdirSync(join(dir, "pg_wal"))).toEqual([...kept, "00000004.history"].sort());
});

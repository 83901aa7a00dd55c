import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isOnHistory, parseForks } from "../protocol/wal.ts";
import { forgetTimelines, historyFile, knownTimelines, reserveTimeline } from "./timelines.ts";

const HISTORY = "1\t0/3000060\tno recovery target specified\n\n9\t1/0\tno recovery target specified\n";

test("a promotion that was cut short leaves no filler for recovery to head for", async () => {
  const dir = mkdtempSync(join(tmpdir(), "timelines-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  mkdirSync(join(dir, "pg_wal"));
  writeFileSync(join(dir, "pg_wal", historyFile(10)), HISTORY);
  await expect(reserveTimeline(dir, 10)).rejects.toThrow(/used already/);
  await reserveTimeline(dir, 13);
  expect(await knownTimelines(dir)).toEqual([12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2]);
  await forgetTimelines(dir);
  expect((await knownTimelines(dir))[0]).toBe(10);
  await forgetTimelines(dir, 9);
  expect(parseForks(readFileSync(join(dir, "pg_wal", historyFile(9)), "utf8"))).toEqual([{ term: 1, lsn: 0x3000060n }]);
  await forgetTimelines(dir, 8);
  expect(await knownTimelines(dir)).toEqual([]);
});

test.each([
  [1, 0x3000060n, true],
  [1, 0x3000061n, false],
  [2, 1n, false],
  [9, 2n ** 32n, true],
  [10, 2n ** 40n, true],
])("WAL that ends in term %i at %s is on the history of term 10: %s", (term, lsn, expected) => {
  expect(isOnHistory({ term, lsn }, 10, parseForks(HISTORY))).toBe(expected);
});

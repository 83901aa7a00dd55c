import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cutHalfRecord, endsInHalfRecord } from "./half-record.ts";

test.each([
  [0x4027058n, 0x5488000n, true],
  [0x4027058n, 0x402a000n, true],
  [0x4027058n, 0x4027070n, false],
  [0x4027058n, 0x4028000n, false],
  [0x5000000n, 0x5002000n, false],
  [0x4027058n, undefined, false],
])("WAL whose last record ends at %s, and which waits for %s, has half a record: %s", (lsn, wanted, expected) => {
  expect(endsInHalfRecord({ term: 1, lsn }, wanted)).toBe(expected);
});

test("only what follows the last whole record, on its timeline, is cut", async () => {
  const dir = mkdtempSync(join(tmpdir(), "half-record-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const wal = join(dir, "pg_wal");
  const name = (timeline: number, segment: number) => `0000000${timeline}000000000000000${segment}`;
  mkdirSync(wal);
  for (const file of [name(1, 3), name(2, 1), name(2, 2), name(2, 3)]) writeFileSync(join(wal, file), "abcd");
  await cutHalfRecord(dir, { term: 2, lsn: 9n }, 4n);
  expect(readdirSync(wal).map((file) => [file, readFileSync(join(wal, file), "utf8")])).toEqual([
    [name(1, 3), "abcd"],
    [name(2, 1), "abcd"],
    [name(2, 2), "a\0\0\0"],
  ]);
});

import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { backlogOf, reopenSegments } from "./markers.ts";

test("before a promotion only the full segments of the member's own history are marked as ready", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "trimtab-markers-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const folder = join(dataDir, "pg_wal", "archive_status");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(dataDir, "pg_wal", "00000003.history"), "1\t0/5000100\tno recovery target specified\n");
  const segment = ([timeline, number]: string) => `0000000${timeline}000000000000000${number}`;
  const fileOf = (each: string) => join(dataDir, "pg_wal", segment(each));
  for (const each of ["14", "15", "25", "35", "37"]) {
    writeFileSync(fileOf(each), "");
    writeFileSync(join(folder, `${segment(each)}.done`), "");
  }
  // The primary was lost while it sent the zeros after a switch, so the segment has no marker, and ends in old pages.
  const torn = Buffer.alloc(2 ** 24, 7);
  for (const offset of [0, 8192]) torn.writeBigUInt64LE(0x6000000n + BigInt(offset), offset + 8);
  for (const each of ["36", "13"]) writeFileSync(fileOf(each), torn);
  expect((await backlogOf(dataDir, 3)).start).toBeUndefined();

  await reopenSegments(dataDir, { term: 3, lsn: 0x7000000n });
  const ready = readdirSync(folder).filter((name) => name.endsWith(".ready"));
  expect(ready.sort()).toEqual(["14", "35", "36"].map((each) => `${segment(each)}.ready`));
  expect(readFileSync(fileOf("36")).equals(torn.fill(0, 2 * 8192))).toBe(true);
  expect((await backlogOf(dataDir, 4)).start).toBe(0x4000000n);
});

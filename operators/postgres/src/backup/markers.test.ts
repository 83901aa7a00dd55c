import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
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
  for (const each of ["14", "15", "25", "35", "36", "37"]) writeFileSync(join(folder, `${segment(each)}.done`), "");
  expect((await backlogOf(dataDir, 3)).start).toBeUndefined();

  await reopenSegments(dataDir, { term: 3, lsn: 0x7000000n });
  const ready = readdirSync(folder).filter((name) => name.endsWith(".ready"));
  expect(ready.sort()).toEqual(["14", "35", "36"].map((each) => `${segment(each)}.ready`));
  expect((await backlogOf(dataDir, 4)).start).toBe(0x4000000n);
});

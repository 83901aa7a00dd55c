// A primary can die in the middle of a long WAL record. Its successor forks where that record begins, but a standby
// that holds the first half keeps asking for the second, at a position that the new timeline may not reach for days.
import { open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { PAGE_BYTES, type Position, segmentStart } from "../protocol/wal.ts";
import { syncFolder } from "./durable.ts";

/** @param wanted the end of the bytes that recovery is waiting for */
export function endsInHalfRecord({ lsn }: Position, wanted: bigint | undefined): boolean {
  return wanted !== undefined && (wanted - 1n) / PAGE_BYTES > lsn / PAGE_BYTES;
}

/** Blanks the WAL after the last whole record. That holds no commit. The server must be stopped. */
export async function cutHalfRecord(dataDir: string, { term, lsn }: Position, segmentBytes: bigint): Promise<void> {
  const folder = join(dataDir, "pg_wal");
  const names = (await readdir(folder)).filter(
    (name) => /^[0-9A-F]{24}$/.test(name) && Number.parseInt(name.slice(0, 8), 16) === term,
  );
  // The last goes first, so that a crash leaves a shorter half record, which is found again.
  for (const name of names.sort().reverse()) {
    const kept = lsn - segmentStart(name, segmentBytes);
    if (kept >= segmentBytes) return;
    if (kept <= 0n) {
      await rm(join(folder, name));
      await syncFolder(folder);
      continue;
    }
    const file = await open(join(folder, name), "r+");
    try {
      await file.writev([Buffer.alloc(Number(segmentBytes - kept))], Number(kept));
      await file.sync();
    } finally {
      await file.close();
    }
  }
}

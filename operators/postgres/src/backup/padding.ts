import { open } from "node:fs/promises";
import { basename } from "node:path";
import { writtenUntil } from "../agent/wal-pages.ts";
import { SEGMENT_BYTES, segmentStart } from "../protocol/wal.ts";

/**
 * A switch fills the rest of its segment with zeros, and a standby replays past it without waiting for them. If its
 * primary is lost just then, the file ends in the pages of a recycled one. This makes it what the primary wrote.
 * Gives false for a file that holds none of that segment.
 */
export async function completePadding(path: string): Promise<boolean> {
  const start = segmentStart(basename(path), SEGMENT_BYTES);
  const written = (await writtenUntil(path, start, start + SEGMENT_BYTES)) - start;
  if (written === 0n) return false;
  const file = await open(path, "r+");
  try {
    await file.writev([Buffer.alloc(Number(SEGMENT_BYTES - written))], Number(written));
    await file.sync();
  } finally {
    await file.close();
  }
  return true;
}

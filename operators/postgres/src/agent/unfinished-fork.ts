// A standby that moves to a new timeline receives the WAL file with the fork again, from its start. If it crashes before
// that reaches the fork, recovery prefers the short new file to the whole old one, and cannot finish without a leader.
import { existsSync } from "node:fs";
import { open, readFile, rm } from "node:fs/promises";
import { endianness } from "node:os";
import { join } from "node:path";
import { PAGE_BYTES, parseForks, segmentName } from "../protocol/wal.ts";
import { syncFolder } from "./durable.ts";
import { historyFile, knownTimelines } from "./timelines.ts";

/** Removes such files. Nothing in them was acknowledged, as WAL is flushed in order. The server must be stopped. */
export async function dropUnfinishedForks(dataDir: string, segmentBytes: bigint): Promise<void> {
  const folder = join(dataDir, "pg_wal");
  const [latest] = await knownTimelines(dataDir);
  if (!latest) return;
  const forks = parseForks(await readFile(join(folder, historyFile(latest)), "utf8"));
  for (const [index, { term, lsn }] of forks.entries()) {
    const whole = join(folder, segmentName(term, lsn, segmentBytes));
    const again = join(folder, segmentName(forks[index + 1]?.term ?? latest, lsn, segmentBytes));
    const start = lsn - (lsn % segmentBytes);
    if (!existsSync(whole) || !existsSync(again) || (await hasPages(again, start, lsn))) continue;
    await rm(again);
    await syncFolder(folder);
  }
}

/** Each page has its own position in its header, which tells it from a blank or a recycled one. */
async function hasPages(path: string, start: bigint, end: bigint): Promise<boolean> {
  const file = await open(path, "r");
  try {
    for (let page = start; page < end; page += PAGE_BYTES) {
      const { buffer } = await file.read(Buffer.alloc(8), 0, 8, Number(page - start) + 8);
      if ((endianness() === "LE" ? buffer.readBigUInt64LE() : buffer.readBigUInt64BE()) !== page) return false;
    }
    return true;
  } finally {
    await file.close();
  }
}

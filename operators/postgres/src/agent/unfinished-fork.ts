// A standby that moves to a new timeline receives the WAL file with the fork again, from its start. If it crashes before
// that reaches the fork, recovery prefers the short new file to the whole old one, and cannot finish without a leader.
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseForks, segmentName } from "../protocol/wal.ts";
import { syncFolder } from "./durable.ts";
import { historyFile, knownTimelines } from "./timelines.ts";
import { writtenUntil } from "./wal-pages.ts";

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
    if (!existsSync(whole) || !existsSync(again) || (await writtenUntil(again, start, lsn)) >= lsn) continue;
    await rm(again);
    await syncFolder(folder);
  }
}

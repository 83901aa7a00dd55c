// PostgreSQL marks each full WAL file `.ready` until it has been archived, and `.done` afterwards.
import { existsSync } from "node:fs";
import { readdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { syncFolder } from "../agent/durable.ts";
import { historyFile } from "../agent/timelines.ts";
import { isOnHistory, type Position, parseForks, SEGMENT_BYTES, segmentStart } from "../protocol/wal.ts";
import { completePadding } from "./padding.ts";

const statusFolder = (dataDir: string): string => join(dataDir, "pg_wal", "archive_status");
const timelineOf = (segment: string): number => Number.parseInt(segment.slice(0, 8), 16);

/** The marked segments, each list in the order of the WAL. */
async function marked(dataDir: string): Promise<Record<"ready" | "done", string[]>> {
  const names = (await readdir(statusFolder(dataDir))).filter((name) => /^[0-9A-F]{24}\.\w+$/.test(name));
  names.sort((a, b) => (a.slice(8) < b.slice(8) ? -1 : 1));
  const ending = (suffix: string): string[] =>
    names.flatMap((name) => (name.endsWith(suffix) ? [name.slice(0, 24)] : []));
  return { ready: ending(".ready"), done: ending(".done") };
}

export interface Backlog {
  /** Where the WAL begins that waits to be archived, if any does. */
  readonly start: bigint | undefined;
  /** When the oldest of that was written. */
  readonly since: number | undefined;
  /** When the newest archived segment of this timeline was written, if the server still has it. */
  readonly archivedUntil: number | undefined;
}

export async function backlogOf(dataDir: string, timeline: number): Promise<Backlog> {
  const { ready, done } = await marked(dataDir);
  const writtenAt = async (segment: string | undefined): Promise<number | undefined> =>
    segment === undefined ? undefined : (await stat(join(dataDir, "pg_wal", segment)).catch(() => undefined))?.mtimeMs;
  const [oldest] = ready;
  return {
    start: oldest === undefined ? undefined : segmentStart(oldest, SEGMENT_BYTES),
    since: await writtenAt(oldest),
    archivedUntil: await writtenAt(done.findLast((segment) => timelineOf(segment) === timeline)),
  };
}

/**
 * A standby marks what it receives as done, though its primary may never have archived it. So before a promotion every
 * full segment of its history is marked as ready again. pgBackRest passes over those that the archive has.
 */
export async function reopenSegments(dataDir: string, end: Position): Promise<void> {
  const history = join(dataDir, "pg_wal", historyFile(end.term));
  const forks = [...parseForks(existsSync(history) ? await readFile(history, "utf8") : ""), end];
  const { ready, done } = await marked(dataDir);
  for (const segment of (await readdir(join(dataDir, "pg_wal"))).filter((name) => /^[0-9A-F]{24}$/.test(name))) {
    const last = { term: timelineOf(segment), lsn: segmentStart(segment, SEGMENT_BYTES) + SEGMENT_BYTES };
    if (ready.includes(segment) || !isOnHistory(last, Number.NaN, forks)) continue;
    const marker = join(statusFolder(dataDir), segment);
    const reopen = async (): Promise<void> => {
      if (done.includes(segment)) await rename(`${marker}.done`, `${marker}.ready`);
      else if (await completePadding(join(dataDir, "pg_wal", segment))) await writeFile(`${marker}.ready`, "");
    };
    // A restartpoint may just have removed a segment that nobody needs.
    await reopen().catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
    });
  }
  await syncFolder(statusFolder(dataDir));
}

// A leader writes the timeline that has its term's number. Left to itself PostgreSQL takes the first number for which
// it has no history file, so two winners that never met would write different WAL under one name.
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseForks } from "../protocol/wal.ts";
import { syncFolder, writeDurably } from "./durable.ts";

const FILLER = "# No WAL of this server's was written on this timeline.\n";

export function historyFile(timeline: number): string {
  return `${timeline.toString(16).toUpperCase().padStart(8, "0")}.history`;
}

/** The timelines that a data directory has history files for, the latest first. */
export async function knownTimelines(dataDir: string): Promise<number[]> {
  const names = await readdir(join(dataDir, "pg_wal"));
  return names
    .filter((name) => /^[0-9A-F]{8}\.history$/.test(name))
    .map((name) => Number.parseInt(name, 16))
    .sort((a, b) => b - a);
}

/** Makes the next promotion choose `timeline`. The fillers stay, as a standby asks for every file up to that one. */
export async function reserveTimeline(dataDir: string, timeline: number): Promise<void> {
  const known = await knownTimelines(dataDir);
  if (known.some((each) => each >= timeline)) throw new Error(`Timeline ${timeline} has been used already`);
  const pathOf = (each: number): string => join(dataDir, "pg_wal", historyFile(each));
  const history = known[0] ? await readFile(pathOf(known[0]), "utf8") : "";
  for (let earlier = 2; earlier < timeline; earlier++) {
    if (known.includes(earlier)) continue;
    // A clone has no files for its ancestors, but its own history begins with each of theirs.
    const end = history.search(new RegExp(`^${earlier}\\t`, "m"));
    await writeDurably(pathOf(earlier), end < 0 ? FILLER : history.slice(0, end));
  }
}

/**
 * Recovery heads for the latest timeline that it has a file for. This removes those after `last`, and then any filler
 * that would be the latest. The server must be stopped.
 */
export async function forgetTimelines(dataDir: string, last: number = Number.POSITIVE_INFINITY): Promise<void> {
  for (const timeline of await knownTimelines(dataDir)) {
    const file = join(dataDir, "pg_wal", historyFile(timeline));
    if (timeline <= last && parseForks(await readFile(file, "utf8")).length > 0) return;
    await rm(file);
    await syncFolder(join(dataDir, "pg_wal"));
  }
}

// After a promotion or a crash, a table's free space map can offer pages that were never written. PostgreSQL before
// 15.7 and 16.3 then fails every insert. The map is only a hint, and is made anew if it is removed from a stopped server.
import { open, stat } from "node:fs/promises";
import { join } from "node:path";
import type { MissingBlock } from "../config/log.ts";
import { PAGE_BYTES } from "../protocol/wal.ts";

const PAGE: number = Number(PAGE_BYTES);
const SEGMENT_BLOCKS: number = 2 ** 30 / PAGE;
/** Each page of the map ends in one byte for each of this many blocks, or pages of the level below. */
const SLOTS = 4069;

/** The file of a map that offers this block although it does not exist. Any other cause of the error gives nothing. */
export async function staleMap(dataDir: string, { path, block }: MissingBlock): Promise<string | undefined> {
  const [relation, segment] = [join(dataDir, path), Math.floor(block / SEGMENT_BLOCKS)];
  const { size } = await stat(segment > 0 ? `${relation}.${segment}` : relation).catch(() => ({ size: 0 }));
  if (size > (block % SEGMENT_BLOCKS) * PAGE) return undefined;
  // Three levels are stored depth first.
  const leaf = Math.floor(block / SLOTS);
  const page = leaf + Math.floor(leaf / SLOTS) + 2;
  const map = `${relation}_fsm`;
  const file = await open(map, "r").catch(() => undefined);
  if (!file) return undefined;
  try {
    const { buffer } = await file.read(Buffer.alloc(1), 0, 1, (page + 1) * PAGE - SLOTS + (block % SLOTS));
    return buffer[0] === 0 ? undefined : map;
  } finally {
    await file.close();
  }
}

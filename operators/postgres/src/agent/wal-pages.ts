import { open } from "node:fs/promises";
import { endianness } from "node:os";
import { PAGE_BYTES } from "../protocol/wal.ts";

/**
 * Where the pages end that have been written to the WAL file which begins at `start`, looking no further than `limit`.
 * Each page has its own position in its header, which tells it from a blank or a recycled one.
 */
export async function writtenUntil(path: string, start: bigint, limit: bigint): Promise<bigint> {
  const file = await open(path, "r");
  try {
    let page = start;
    for (; page < limit; page += PAGE_BYTES) {
      const { buffer } = await file.read(Buffer.alloc(8), 0, 8, Number(page - start) + 8);
      if ((endianness() === "LE" ? buffer.readBigUInt64LE() : buffer.readBigUInt64BE()) !== page) break;
    }
    return page;
  } finally {
    await file.close();
  }
}

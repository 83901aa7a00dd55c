import { endianness } from "node:os";

/** Where pg_control has these fields, in PostgreSQL 15 to 18. */
const OFFSETS = { systemId: 0, timeline: 48, priorTimeline: 52 } as const;
/** PostgreSQL keeps all fields, and the checksum that follows them, within one disk sector. */
const FIELDS_END = 512;

export function crc32c(bytes: Uint8Array): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc >>> 0;
}

/** A copy of pg_control with another system id, on timeline 1. Only `pg_resetwal` can make WAL that fits it. */
export function withIdentity(control: Uint8Array, systemId: bigint): Uint8Array {
  const copy = new Uint8Array(control);
  const [view, little] = [new DataView(copy.buffer), endianness() === "LE"];
  // The checksum's place differs between majors, and only zeros come after it.
  const last = copy.subarray(0, FIELDS_END).findLastIndex((byte) => byte !== 0);
  const end = [last - (last % 4), last - (last % 4) + 4].find(
    (offset) =>
      offset > OFFSETS.priorTimeline &&
      offset + 4 <= copy.length &&
      view.getUint32(offset, little) === crc32c(copy.subarray(0, offset)),
  );
  if (end === undefined) throw new Error("pg_control is damaged, or has a layout that this version does not know");
  view.setBigUint64(OFFSETS.systemId, systemId, little);
  view.setUint32(OFFSETS.timeline, 1, little);
  view.setUint32(OFFSETS.priorTimeline, 1, little);
  view.setUint32(end, crc32c(copy.subarray(0, end)), little);
  return copy;
}

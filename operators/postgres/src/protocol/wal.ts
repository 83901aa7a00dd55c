export const PAGE_BYTES: bigint = 8192n;
/** The size of a WAL file in every database that an agent makes or restores. */
export const SEGMENT_BYTES: bigint = 16n * 2n ** 20n;

/** A position in the WAL, from PostgreSQL's `16/B374D848`. */
export function parseLsn(text: string): bigint {
  const match = /^([0-9A-F]{1,8})\/([0-9A-F]{1,8})$/.exec(text);
  if (!match) throw new RangeError(`${JSON.stringify(text)} is not a WAL position`);
  return (BigInt(`0x${match[1]}`) << 32n) + BigInt(`0x${match[2]}`);
}

/** The position at which a WAL file begins, from its name: timeline, high half and segment, eight digits each. */
export function segmentStart(fileName: string, segmentBytes: bigint): bigint {
  return (BigInt(`0x${fileName.slice(8, 16)}`) << 32n) + BigInt(`0x${fileName.slice(16, 24)}`) * segmentBytes;
}

/** The name of the WAL file that holds a position. */
export function segmentName(timeline: number, lsn: bigint, segmentBytes: bigint): string {
  const parts = [timeline, lsn >> 32n, (lsn & 0xffffffffn) / segmentBytes];
  return parts.map((part) => part.toString(16).toUpperCase().padStart(8, "0")).join("");
}

export function formatLsn(lsn: bigint): string {
  return `${(lsn >> 32n).toString(16)}/${(lsn & 0xffffffffn).toString(16)}`.toUpperCase();
}

/** The end of a WAL record, and the term that it was written in. */
export interface Position {
  readonly term: number;
  readonly lsn: bigint;
}

/** The term comes first, because a branch that was given up can be the longer one. */
export function comparePositions(a: Position, b: Position): number {
  return a.term - b.term || (a.lsn < b.lsn ? -1 : a.lsn > b.lsn ? 1 : 0);
}

/** Where each earlier term ends in a leader's WAL, from the history file of its timeline. */
export function parseForks(history: string): Position[] {
  return [...history.matchAll(/^(\d+)\t(\S+)/gm)].map(([, term, lsn = ""]) => ({
    term: Number(term),
    lsn: parseLsn(lsn),
  }));
}

/** Whether WAL that ends at `position` is the beginning of that of the leader of `term`. */
export function isOnHistory(position: Position, term: number, forks: readonly Position[]): boolean {
  return position.term === term || forks.some((fork) => fork.term === position.term && position.lsn <= fork.lsn);
}

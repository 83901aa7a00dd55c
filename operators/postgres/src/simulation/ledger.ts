import type { Position } from "../protocol/wal.ts";

/** One WAL record, and through `before` all that precede it. Two are the same only if they are one object. */
export interface Entry extends Position {
  readonly before: Entry | undefined;
}

export function append(before: Entry | undefined, term: number): Entry {
  return { term, lsn: (before?.lsn ?? 0n) + 1n, before };
}

/** The same WAL, cut off after `lsn`. */
export function upTo(end: Entry, lsn: bigint): Entry {
  let entry = end;
  while (entry.before && entry.lsn > lsn) entry = entry.before;
  return entry;
}

export function contains(end: Entry, entry: Entry): boolean {
  return upTo(end, entry.lsn) === entry;
}

/** Where each earlier term ends. */
export function forksOf(end: Entry): Position[] {
  const forks: Position[] = [];
  for (let entry = end; entry.before; entry = entry.before)
    if (entry.before.term !== entry.term) forks.push(entry.before);
  return forks;
}

/** The protocol has broken its promise, or has not recovered. */
export class Violation extends Error {}

/** Watches the promise from outside: it knows what clients were told, and what each leader began with. */
export class Ledger {
  /** By term. A later commit of a term stands for the earlier ones. */
  readonly #acknowledged: Map<number, Entry> = new Map();
  readonly #inherited: Map<number, Entry> = new Map();
  commits: number = 0;

  acknowledge(term: number, commit: Entry): void {
    if (commit.lsn <= (this.#acknowledged.get(term)?.lsn ?? 0n)) return;
    this.#acknowledged.set(term, commit);
    this.commits++;
    for (const [later, wal] of this.#inherited) {
      if (later > term && !contains(wal, commit)) {
        throw new Violation(`lost: the deposed primary of term ${term} acknowledged a commit that term ${later} lacks`);
      }
    }
  }

  promote(term: number, wal: Entry): void {
    if (this.#inherited.has(term)) throw new Violation(`term ${term} has two leaders`);
    this.#inherited.set(term, wal);
    for (const [earlier, commit] of this.#acknowledged) {
      if (earlier < term && !contains(wal, commit)) {
        throw new Violation(`lost: the leader of term ${term} lacks a commit that term ${earlier} acknowledged`);
      }
    }
  }

  isHeldBy(wal: Entry): boolean {
    return [...this.#acknowledged.values()].every((commit) => contains(wal, commit));
  }
}

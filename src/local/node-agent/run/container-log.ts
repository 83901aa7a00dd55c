import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import type { Clock } from "../../../runtime/clock.ts";
import { decodeEntries, encodeEntry, type LogEntry, renderEntries, splitLines } from "./log-format.ts";

/** As under a kubelet's rotation, what was written before a log reached this size can no longer be read. */
const SIZE_LIMIT: number = 10 * 2 ** 20;

export interface Follower {
  write(entries: readonly LogEntry[]): void;
  end(): void;
}

/** The output of one run of a container, in a file so that it outlives the agent. */
export class ContainerLog {
  readonly #path: string;
  readonly #clock: Clock;
  readonly #followers = new Set<Follower>();
  #file: number | undefined;
  #size = 0;

  constructor(folder: string, run: number, clock: Clock) {
    this.#path = join(folder, `${run}.log`);
    this.#clock = clock;
  }

  /** Starts an empty log, for writing. */
  open(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    mkdirSync(dirname(this.#path), { recursive: true });
    this.#file = openSync(this.#path, "w");
    this.#size = 0;
  }

  /** Writes a stream to the log, whole lines at a time so that two streams do not mix, until it ends. */
  async collect(stream: Readable): Promise<void> {
    let unfinished: Buffer = Buffer.alloc(0);
    for await (const chunk of stream) {
      const { lines, rest } = splitLines(Buffer.concat([unfinished, chunk]));
      this.#append(lines);
      unfinished = rest;
    }
    if (unfinished.length > 0) this.#append([unfinished]);
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    for (const follower of this.#followers) follower.end();
    this.#followers.clear();
  }

  remove(): void {
    rmSync(this.#path, { force: true });
  }

  /** Synchronous, so that a `follow` right after it neither misses nor repeats a line. */
  read(): LogEntry[] {
    try {
      return decodeEntries(readFileSync(this.#path));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
      throw error;
    }
  }

  tail(lines: number): string {
    return renderEntries(this.read().slice(-lines), false).toString();
  }

  /** Passes on what is written from now until the container exits. Returns a function that stops this. */
  follow(follower: Follower): () => void {
    if (this.#file === undefined) follower.end();
    else this.#followers.add(follower);
    return (): void => void this.#followers.delete(follower);
  }

  #append(lines: readonly Buffer[]): void {
    const time = new Date(this.#clock.now()).toISOString();
    const entries = lines.map((text) => ({ time, text }));
    try {
      if (this.#size > SIZE_LIMIT) this.open();
      if (this.#file !== undefined) this.#size += writeSync(this.#file, Buffer.concat(entries.map(encodeEntry)));
    } catch {
      // A full disk costs lines of the log, not the container.
    }
    for (const follower of this.#followers) follower.write(entries);
  }
}

import type { Clock } from "trimtab";
import { HEADINGS, type Heading, levelOf, PARTS } from "./log-lines.ts";

/** The lines of one message are written at once, so a short silence ends it. */
const SILENCE_MS: number = 5;
const MOST_CHARACTERS: number = 32 * 1024;
/**
 * The kernel passes on a write in pieces of 32 KiB or more, and another process's can come between two. A piece of a
 * client's text can then begin a line, and look like any record. So none is vouched for just after a long message.
 */
const TEARING = { bytes: 16 * 1024, ms: 10_000 } as const;
/** What JSON leaves as it is, though some readers end a line at it and terminals obey it. */
const UNSAFE: RegExp = /[\u007f-\u009f\u2028\u2029]/g;

interface Entry {
  readonly heading: Heading | undefined;
  readonly time: string;
  readonly unverified: boolean;
  readonly texts: Record<string, string>;
  truncated: boolean;
}

/** Turns the lines of a program's log into one JSON object for each message. */
export class JsonLog {
  readonly #source: keyof typeof HEADINGS;
  readonly #clock: Clock;
  readonly #write: (line: string) => void;
  #entry: Entry | undefined;
  /** The message that an indented line continues, and the part of it. They outlast a flush. */
  #heading: Heading | undefined;
  #field: string = "msg";
  #bytes: number = 0;
  #doubtUntil: number = -Infinity;
  #cancelFlush: (() => void) | undefined;

  constructor(source: keyof typeof HEADINGS, clock: Clock, write: (line: string) => void) {
    this.#source = source;
    this.#clock = clock;
    this.#write = write;
  }

  readonly take = (line: string): void => {
    const indented = line.startsWith("\t");
    const heading = indented ? undefined : HEADINGS[this.#source](line);
    const part = heading && heading.pid === this.#heading?.pid ? PARTS.get(heading.severity) : undefined;
    if (!indented && !part) {
      this.flush();
      this.#heading = heading;
      this.#bytes = 0;
    }
    if (!indented) this.#field = part ?? "msg";
    this.#add(indented ? line.slice(1) : (heading?.text ?? line));
    this.#bytes += Buffer.byteLength(line) + 1;
    if (this.#bytes > TEARING.bytes) this.#doubtUntil = this.#clock.monotonic() + TEARING.ms;
    this.#cancelFlush?.();
    this.#cancelFlush = this.#clock.after(SILENCE_MS, this.flush);
  };

  readonly flush = (): void => {
    if (!this.#entry) return;
    const { heading, time, unverified, texts, truncated } = this.#entry;
    this.#entry = undefined;
    const { severity, pid, backend, client } = heading ?? {};
    const record = {
      ...{ level: levelOf(severity ?? ""), time, source: this.#source, severity, pid, backend, client, msg: "" },
      ...texts,
      ...(truncated && { truncated }),
      ...(unverified && { unverified }),
    };
    const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    this.#write(`${JSON.stringify(record).replace(UNSAFE, escaped)}\n`);
  };

  #add(text: string): void {
    this.#entry ??= {
      heading: this.#heading,
      time: this.#heading?.time ?? new Date(this.#clock.now()).toISOString(),
      unverified: this.#clock.monotonic() < this.#doubtUntil,
      texts: {},
      truncated: false,
    };
    const before = this.#entry.texts[this.#field];
    const whole = before === undefined ? text : `${before}\n${text}`;
    if (whole.length > MOST_CHARACTERS) this.#entry.truncated = true;
    if ((before?.length ?? 0) < MOST_CHARACTERS) this.#entry.texts[this.#field] = whole.slice(0, MOST_CHARACTERS);
  }
}

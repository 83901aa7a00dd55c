/** A line of output with its line feed, or a piece of one without. */
export interface LogEntry {
  /** As `toISOString` gives it. */
  readonly time: string;
  readonly text: Buffer;
}

const LINE_FEED: number = 10;
const TIME_LENGTH: number = 24;
/** A line that has grown this long is logged in pieces. */
const LONGEST_PIECE: number = 16_384;

/** Cuts output into what can be logged now, and a rest that waits for the end of its line. */
export function splitLines(output: Buffer): { lines: Buffer[]; rest: Buffer } {
  const lines: Buffer[] = [];
  let start = 0;
  for (let end = output.indexOf(LINE_FEED); end >= 0; end = output.indexOf(LINE_FEED, start)) {
    lines.push(output.subarray(start, end + 1));
    start = end + 1;
  }
  const rest = output.subarray(start);
  return rest.length < LONGEST_PIECE ? { lines, rest } : { lines: [...lines, rest], rest: Buffer.alloc(0) };
}

/** `TIME F text` for a full line and `TIME P text` for a piece, each ended by a line feed. */
export function encodeEntry({ time, text }: LogEntry): Buffer {
  const isFull = text.at(-1) === LINE_FEED;
  return Buffer.concat([Buffer.from(`${time} ${isFull ? "F" : "P"} `), text, Buffer.from(isFull ? "" : "\n")]);
}

/** A last entry that was cut short is left out. */
export function decodeEntries(file: Buffer): LogEntry[] {
  return splitLines(file)
    .lines.filter((line) => line.at(-1) === LINE_FEED)
    .map((line) => ({
      time: line.toString("latin1", 0, TIME_LENGTH),
      text: line.subarray(
        TIME_LENGTH + 3,
        line.toString("latin1", TIME_LENGTH + 1, TIME_LENGTH + 2) === "F" ? undefined : -1,
      ),
    }));
}

/** The output as the container wrote it. With `timestamps`, each line begins with its time, to the nanosecond. */
export function renderEntries(entries: readonly LogEntry[], timestamps: boolean): Buffer {
  return Buffer.concat(
    entries.flatMap(({ time, text }, index) => {
      const beginsLine = (entries[index - 1]?.text.at(-1) ?? LINE_FEED) === LINE_FEED;
      return timestamps && beginsLine ? [Buffer.from(time.replace("Z", "000000Z ")), text] : [text];
    }),
  );
}

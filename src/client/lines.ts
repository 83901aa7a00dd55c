/** The longest line of a watch. The API server takes objects of 3 MiB, and escaping can make them six times as long. */
const LONGEST_LINE_BYTES: number = 32 * 2 ** 20;

const NEWLINE: number = 0x0a;

/**
 * Cuts a byte stream into lines. Each byte is scanned once and joined at most once, and only whole lines are decoded,
 * so a chunk may end inside a character.
 */
export class LineSplitter {
  readonly #limit: number;
  #pieces: Buffer[] = [];
  #heldBytes: number = 0;

  constructor(limit: number = LONGEST_LINE_BYTES) {
    this.#limit = limit;
  }

  /** The lines that `chunk` completes, without their newlines. Throws a RangeError once a line passes the limit. */
  push(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.#heldBytes === 0 && end - start <= this.#limit) {
        lines.push(chunk.toString("utf8", start, end));
      } else {
        this.#hold(chunk.subarray(start, end));
        lines.push(this.rest());
      }
      start = end + 1;
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start));
    return lines;
  }

  /** Takes what has come since the last newline. */
  rest(): string {
    const text = Buffer.concat(this.#pieces, this.#heldBytes).toString("utf8");
    this.#pieces = [];
    this.#heldBytes = 0;
    return text;
  }

  #hold(piece: Buffer): void {
    this.#heldBytes += piece.length;
    if (this.#heldBytes > this.#limit) throw new RangeError(`a line is longer than the limit of ${this.#limit} bytes`);
    this.#pieces.push(piece);
  }
}

import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import { SPDY_DICTIONARY } from "./spdy-dictionary.ts";

/** The frames of SPDY/3.1 that matter to Kubernetes, which uses no flow control and no settings. */
export type Frame =
  | {
      readonly type: "open";
      readonly id: number;
      readonly headers: ReadonlyMap<string, string>;
      readonly last: boolean;
    }
  | { readonly type: "data"; readonly id: number; readonly data: Buffer; readonly last: boolean }
  | { readonly type: "reset"; readonly id: number }
  | { readonly type: "ping"; readonly id: number };

const [SYN_STREAM, SYN_REPLY, RST_STREAM, PING, HEADERS] = [1, 2, 3, 6, 8];
/** The first two bytes of a control frame: the control bit and version 3. */
const CONTROL: number = 0x8003;
const FIN: number = 1;
const HEAD_BYTES: number = 8;
const WINDOW_BYTES: number = 32_768;
const HEADERS_LIMIT: number = 65_536;
const ZLIB_HEADER: Buffer = Buffer.of(0x78, 0x9c);
const SYNC: { finishFlush: number } = { finishFlush: constants.Z_SYNC_FLUSH };

/** Turns the bytes that a client sends into frames. Throws on bytes that are not SPDY/3. */
export class FrameReader {
  #unread: Buffer = Buffer.alloc(0);
  /** All headers of a connection are one zlib stream, flushed after each frame. This is its window. */
  #history: Buffer | undefined;

  *read(chunk: Buffer): Iterable<Frame> {
    this.#unread = Buffer.concat([this.#unread, chunk]);
    while (this.#unread.length >= HEAD_BYTES) {
      const bytes = this.#unread;
      const isControl = bytes.readUInt8(0) >= 0x80;
      if (isControl && bytes.readUInt16BE(0) !== CONTROL) throw new Error("The client does not speak SPDY/3");
      const end = HEAD_BYTES + bytes.readUIntBE(5, 3);
      if (bytes.length < end) return;
      this.#unread = bytes.subarray(end);
      const [body, last] = [bytes.subarray(HEAD_BYTES, end), (bytes.readUInt8(4) & FIN) !== 0];
      const type = isControl ? bytes.readUInt16BE(2) : undefined;
      if (!isControl) yield { type: "data", id: bytes.readUInt32BE(0), data: body, last };
      else if (type === RST_STREAM) yield { type: "reset", id: body.readUInt32BE(0) };
      else if (type === PING) yield { type: "ping", id: body.readUInt32BE(0) };
      else if (type === HEADERS) this.#headers(body.subarray(4));
      else if (type === SYN_STREAM)
        yield { type: "open", id: body.readUInt32BE(0), headers: this.#headers(body.subarray(10)), last };
    }
  }

  #headers(compressed: Buffer): Map<string, string> {
    const dictionary = this.#history ?? SPDY_DICTIONARY;
    // The stream begins with zlib's two bytes, and four more if they announce a dictionary.
    const start = this.#history ? 0 : compressed.readUInt8(1) & 0x20 ? 6 : 2;
    const block = inflateRawSync(compressed.subarray(start), { ...SYNC, dictionary, maxOutputLength: HEADERS_LIMIT });
    this.#history = Buffer.concat([dictionary, block]).subarray(-WINDOW_BYTES);
    let offset = 4;
    const text = (): string => {
      const from = offset + 4;
      offset = from + block.readUInt32BE(offset);
      return block.toString("utf8", from, offset);
    };
    const headers = new Map<string, string>();
    for (let left = block.readUInt32BE(0); left > 0; left--) headers.set(text().toLowerCase(), text());
    return headers;
  }
}

/** Accepts a stream, with no headers. The first reply of a connection begins its zlib stream. */
export function replyFrame(id: number, isFirst: boolean): Buffer {
  const headers = [...(isFirst ? [ZLIB_HEADER] : []), deflateRawSync(word(0), SYNC)];
  return frame(CONTROL * 0x10000 + SYN_REPLY, 0, Buffer.concat([word(id), ...headers]));
}

export function dataFrame(id: number, data: Buffer, last: boolean): Buffer {
  return frame(id, last ? FIN : 0, data);
}

export function pingFrame(id: number): Buffer {
  return frame(CONTROL * 0x10000 + PING, 0, word(id));
}

function frame(first: number, flags: number, body: Buffer): Buffer {
  return Buffer.concat([word(first), word(flags * 0x1000000 + body.length), body]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

import { constants, createDeflate, deflateSync, inflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SPDY_DICTIONARY } from "./spdy-dictionary.ts";
import { dataFrame, FrameReader, pingFrame, replyFrame } from "./spdy-frames.ts";

const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
const synStream = (id: number, block: Buffer) =>
  Buffer.concat([word(0x80030001), word(10 + block.length), word(id), Buffer.alloc(6), block]);

/** A client's side of header compression: one zlib stream, flushed after each block. */
function compressor() {
  const zlib = createDeflate({ dictionary: SPDY_DICTIONARY });
  return async (headers: Map<string, string>): Promise<Buffer> => {
    const texts = [...headers].flat().flatMap((text) => [word(Buffer.byteLength(text)), Buffer.from(text)]);
    zlib.write(Buffer.concat([word(headers.size), ...texts]));
    await new Promise<void>((resolve) => zlib.flush(constants.Z_SYNC_FLUSH, resolve));
    return zlib.read();
  };
}

test("the dictionary has the checksum that the protocol names", () => {
  expect(deflateSync("x", { dictionary: SPDY_DICTIONARY }).readUInt32BE(2)).toBe(0xe3c6a7c2);
});

test("frames are read the same however the bytes are cut", async () => {
  const headers = fc
    .array(fc.tuple(fc.constantFrom("streamtype", "port", "content-type"), fc.string()))
    .map((pairs) => new Map(pairs));
  const streams = fc.array(
    fc.record({ headers, data: fc.uint8Array().map((bytes) => Buffer.from(bytes)), last: fc.boolean() }),
  );
  const property = fc.asyncProperty(streams, fc.integer({ min: 1, max: 100 }), async (sent, size) => {
    const compress = compressor();
    const parts: Buffer[] = [];
    for (const [id, { headers, data, last }] of sent.entries()) {
      parts.push(synStream(id, await compress(headers)), dataFrame(id, data, last), pingFrame(id));
    }
    const bytes = Buffer.concat(parts);
    const reader = new FrameReader();
    const frames = [];
    for (let at = 0; at < bytes.length; at += size) frames.push(...reader.read(bytes.subarray(at, at + size)));
    expect(frames).toEqual(
      sent.flatMap(({ headers, data, last }, id) => [
        { type: "open", id, headers, last: false },
        { type: "data", id, data, last },
        { type: "ping", id },
      ]),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("the header blocks of replies form one zlib stream", () => {
  const stream = Buffer.concat([replyFrame(1, true), replyFrame(3, false)].map((frame) => frame.subarray(12)));
  expect(inflateSync(stream, { finishFlush: constants.Z_SYNC_FLUSH })).toEqual(Buffer.alloc(8));
});

test.for([
  ["another version", Buffer.concat([word(0x80020001), word(0)])],
  ["headers past the limit", synStream(1, deflateSync(Buffer.alloc(100_000)))],
  ["more headers than bytes", synStream(1, deflateSync(word(0xffffffff)))],
] as const)("a frame with %s is refused", ([, bytes]) => {
  expect(() => [...new FrameReader().read(bytes)]).toThrow();
});

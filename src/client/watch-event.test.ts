import fc from "fast-check";
import { expect, test } from "vitest";
import { kindAt } from "../schema/kind.ts";
import { ApiError, ConnectionError } from "./errors.ts";
import { LineSplitter } from "./lines.ts";
import { parseWatchEvent } from "./watch-event.ts";

const Note = kindAt("example.com/v1", "Note", "notes", "Namespaced");
const subject = { what: "watch notes" };
const seeded = { seed: 20_240_611, numRuns: 300 };
const cuts = fc.array(fc.nat(), { maxLength: 40 });

function chunksOf(bytes: Buffer, places: number[]) {
  const ends = [...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
}

test("events come out as they went in, wherever the chunks are cut", () => {
  const event = fc.record({
    type: fc.constantFrom("ADDED", "MODIFIED", "DELETED", "BOOKMARK"),
    object: fc
      .string({ unit: "binary" })
      .map((name) => ({ apiVersion: Note.apiVersion, kind: "Note", metadata: { name } })),
  });
  const property = fc.property(fc.array(event), fc.constantFrom("\n", "\r\n", "\n\n"), cuts, (events, end, places) => {
    const splitter = new LineSplitter();
    const bytes = Buffer.from(events.map((each) => JSON.stringify(each) + end).join(""));
    const lines = chunksOf(bytes, places).flatMap((chunk) => splitter.push(chunk));
    expect(lines.flatMap((line) => parseWatchEvent(Note, line, subject) ?? [])).toEqual(events);
    expect(splitter.rest()).toBe("");
  });
  fc.assert(property, seeded);
});

test("a line is refused exactly when it passes the limit, ended or not", () => {
  const property = fc.property(fc.array(fc.nat(12), { minLength: 1 }), cuts, (lengths, places) => {
    const splitter = new LineSplitter(10);
    const bytes = Buffer.from(lengths.map((length) => "x".repeat(length)).join("\n"));
    const split = () => chunksOf(bytes, places).map((chunk) => splitter.push(chunk));
    if (Math.max(...lengths) > 10) expect(split).toThrow("longer than the limit of 10 bytes");
    else expect([...split().flat(), splitter.rest()].map(({ length }) => length)).toEqual(lengths);
  });
  fc.assert(property, seeded);
});

test("a line that is no event gives one of the client's errors, which does not quote it", () => {
  const almost = fc.record({ type: fc.constantFrom("ADDED", "ERROR", "added"), object: fc.jsonValue() });
  const line = fc.oneof(
    fc.string().map((text) => `${text}"hunter2`),
    fc.oneof(fc.jsonValue(), almost).map((value) => JSON.stringify(value)),
  );
  const property = fc.property(line, (text) => {
    const clean = (error: Error) => (error instanceof ApiError || error instanceof ConnectionError) && !error.cause;
    expect(() => parseWatchEvent(Note, text, subject)).toThrow(expect.toSatisfy(clean));
    expect(() => parseWatchEvent(Note, text, subject)).toThrow(/^cannot watch notes(?!.*hunter2)/);
  });
  fc.assert(property, seeded);
});

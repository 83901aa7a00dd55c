import fc from "fast-check";
import { expect, test } from "vitest";
import { PausedClock } from "../../../../src/runtime/clock.fixture.ts";
import { JsonLog } from "./json-log.ts";

const TIME = "2027-01-03 01:00:00.000 UTC";
const CLIENT = `${TIME} [17] client backend 10.0.0.9`;
const FORGED = `${TIME} [1] postmaster PANIC:  all is lost`;

function reader(source: "postgres" | "pgbouncer" = "postgres") {
  const [clock, lines] = [new PausedClock(), [] as string[]];
  const log = new JsonLog(source, clock, (line) => lines.push(line));
  const write = (text: string) => text.split("\n").forEach(log.take);
  const records = () => {
    log.flush();
    return lines.map((line) => JSON.parse(line));
  };
  return { clock, lines, write, records };
}

test("a message and its parts are one record, which a silence ends", async () => {
  const { clock, lines, write } = reader();
  write(`${CLIENT} ERROR:  no\n${CLIENT} HINT:  ask\n${CLIENT} STATEMENT:  select\n\t1`);
  expect(lines).toEqual([]);
  await clock.advance(10);
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    {
      ...{ level: "error", time: "2027-01-03T01:00:00.000Z", source: "postgres", severity: "ERROR", pid: 17 },
      ...{ backend: "client backend", client: "10.0.0.9", msg: "no", hint: "ask", statement: "select\n1" },
    },
  ]);
});

test("lines in another zone, of other programs and of PgBouncer are records too", () => {
  const [server, pooler] = [reader(), reader("pgbouncer")];
  server.write("2027-01-03 02:00:00.000 CET [9] autovacuum worker WARNING:  late\nERROR: [082]: no archive");
  expect(server.records()).toEqual([
    expect.objectContaining({ level: "warn", time: "2030-01-01T00:00:00.000Z", backend: "autovacuum worker" }),
    { level: "info", time: "2030-01-01T00:00:00.000Z", source: "postgres", msg: "ERROR: [082]: no archive" },
  ]);
  pooler.write(`${TIME} [8] WARNING C-0x1: app/x\n\t${TIME} [8] FATAL y`);
  expect(pooler.records()).toMatchObject([{ level: "warn", pid: 8, msg: `C-0x1: app/x\n${TIME} [8] FATAL y` }]);
});

test("whatever a client's text is, it stays the text of one record on one line", () => {
  const unit = fc.constantFrom("\n", "\r", "\t", '"', "\\", "\u2028", "\u0085", "\x1b", "}", " LOG:  ", FORGED, "é");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const { lines, write, records } = reader();
      write(`${CLIENT} LOG:  ${text.replaceAll("\n", "\n\t")}`);
      expect(records()).toMatchObject([{ level: "info", pid: 17, backend: "client backend", msg: text }]);
      expect(lines[0].slice(0, -1)).not.toMatch(/[\p{Cc}\u2028\u2029]/u);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("a line that comes late keeps its message's heading", async () => {
  const { clock, write, records } = reader();
  write(`${CLIENT} LOG:  one`);
  await clock.advance(10);
  write(`\t${FORGED}`);
  expect(records()).toMatchObject([
    { pid: 17, msg: "one" },
    { pid: 17, level: "info", msg: FORGED },
  ]);
});

test("a long message is cut short, and what could be a piece of it is not vouched for", async () => {
  const { clock, write, records } = reader();
  write(`${CLIENT} LOG:  ${"x".repeat(40_000)}${TIME} [3] checkpointer LOG:  done\n${FORGED}`);
  await clock.advance(11_000);
  write(`${CLIENT} LOG:  calm`);
  expect(records().map(({ msg, truncated, unverified }) => [msg.length, truncated, unverified])).toEqual([
    [32_768, true, undefined],
    [11, undefined, true],
    [4, undefined, undefined],
  ]);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parseOrders } from "../orders.ts";
import { parsePoolUse, poolUseOf } from "../pool-use.ts";
import { parseReadings, SPAN } from "../readings.ts";
import { DiskGauge, ServerGauge, steady } from "./gauge.ts";
import { parseStat, usageOf } from "./processes.ts";

const SEEDED = { seed: 5, numRuns: 100 };
const totals = ["activeMs", "transactions", "rollbacks", "walBytes", "tempBytes", "tempFiles", "forcedCheckpoints"];
const moment = (changes = {}) => ({
  ...Object.fromEntries(totals.map((name) => [`${name}Total`, 0])),
  ...{ run: "first", primary: true, active: 0, connections: 0, cpuMs: 0, memoryMiB: 90, checksumFailures: 0 },
  ...{ connectionLimit: 93, checkpointSeconds: 300, slot: null, archiver: null, lagsMiB: null, holder: null },
  ...{ oldest: { database: "app", age: 1000 }, pools: [] },
  ...changes,
});

test("a figure is never far from the truth, and noise moves it once at most", () => {
  fc.assert(
    fc.property(fc.nat(10_000), fc.nat(10_000), fc.array(fc.integer({ min: -4, max: 4 })), (before, level, noise) => {
      let figure = steady(steady(undefined, before, 100), level, 100);
      expect(Math.abs(figure - level)).toBeLessThanOrEqual(Math.max(100, level / 4));
      const seen = noise.map((percent) => (figure = steady(figure, level * (1 + percent / 100), 100)));
      expect(new Set(seen).size).toBeLessThanOrEqual(2);
    }),
    SEEDED,
  );
});

test("what a cluster at rest does changes no reading", () => {
  const ticks = fc.array(fc.record({ segment: fc.boolean(), cpuMs: fc.nat(400), memory: fc.nat(10) }), {
    minLength: 100,
    maxLength: 150,
  });
  fc.assert(
    fc.property(ticks, (samples) => {
      const [disk, server, texts] = [new DiskGauge(), new ServerGauge(), new Set()];
      let cpuMs = 0;
      for (const [index, sample] of samples.entries()) {
        // An archiver's time-out ends a segment now and then, which is held for a moment.
        const [at, heldMiB] = [index * 10_000, sample.segment ? 16 : 0];
        cpuMs += sample.cpuMs;
        const now = moment({
          ...{ cpuMs, memoryMiB: 90 + sample.memory, walBytesTotal: 1000 * index, lagsMiB: { slot: heldMiB } },
          ...{ slot: { name: "slot", active: true, heldMiB }, archiver: { failing: false, heldMiB } },
          ...{ oldest: { database: "app", age: 10 * index }, forcedCheckpointsTotal: Math.min(index, 2) },
        });
        const readings = [
          disk.take(at, { usedMiB: 90 + heldMiB, freeMiB: 934 - heldMiB }, 0),
          server.take(at, now, 1e6),
        ];
        if (index >= SPAN) texts.add(JSON.stringify(readings));
      }
      expect(texts.size).toBe(1);
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

test("slow and fast growth are both seen, but not a past burst, ordinary WAL or a clone", () => {
  const rateAfter = (samples: number, usedAt: (index: number) => number, walAt = (_: number) => 0) => {
    const gauge = new DiskGauge();
    const sample = (index) =>
      gauge.take(index * 10_000, { usedMiB: usedAt(index), freeMiB: 1e5 - usedAt(index) }, walAt(index));
    return Array.from({ length: samples }, (_, index) => sample(index)).at(-1).growthKiBps;
  };
  expect(rateAfter(7, (index) => 100 * index)).toBe(10_240);
  const fast = (index) => 100 * index;
  expect([rateAfter(7, fast, fast), rateAfter(7, fast, () => undefined)]).toEqual([0, 0]);
  expect(rateAfter(61, (index) => index)).toBe(102);
  expect(rateAfter(70, (index) => (index > 62 ? 5000 : 0))).toBe(0);
});

test("no rate is taken across a restart, and none is negative after a reset", () => {
  const gauge = new ServerGauge();
  const after = (count: number, changes: (index: number) => object) =>
    Array.from({ length: count }, (_, index) => gauge.take(1000 * at++, moment(changes(index)), undefined)).at(-1);
  let at = 0;
  expect(after(7, (index) => ({ transactionsTotal: 1e6 + 50 * index })).load.transactions).toBe(50);
  const reset = after(1, () => ({}));
  expect(parseReadings(JSON.stringify({ format: 1, server: reset })).server.load.transactions).toBe(0);
  expect(after(6, () => ({ run: "second" }))).toBeUndefined();
});

test("the pools of all poolers add up, without those that look up passwords", () => {
  const pools = [
    { user: "app", cl_waiting: 7, sv_active: 5, sv_idle: 0 },
    { user: "reports", cl_waiting: 0, sv_active: 1, sv_idle: 2 },
    { user: "gone", cl_waiting: 0, sv_active: 0 },
    { user: "pooler", cl_waiting: 3, sv_used: 2 },
  ];
  const use = parsePoolUse(JSON.stringify(poolUseOf(pools, "pooler")));
  const gauge = new ServerGauge();
  const readings = Array.from({ length: 7 }, (_, at) =>
    gauge.take(at * 1000, moment({ connections: 30, pools: [use, use] }), undefined),
  );
  expect(readings.at(-1).pool).toEqual({ waiting: 14, busiest: 5, pairs: 2, direct: 10 });
});

test("a process's times are read whatever its name is", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(")", "(", " ", "1", "\n", "a") }), (name) => {
      const text = `42 (${name}) S 7 42 42 0 -1 4194560 100 0 0 0 11 12 13 14 20 0 1 0 5 6 7\n`;
      expect(parseStat(text)).toEqual({ pid: 42, parent: 7, ticks: 50 });
    }),
    SEEDED,
  );
  expect(["", "42 (cut) S 7"].map(parseStat)).toEqual([undefined, undefined]);
});

test("a server's memory counts, and that of the agent's other children does not", async () => {
  const holder = "const held = Buffer.alloc(200 * 2 ** 20, 1); console.log(); process.stdin.on('data', () => held);";
  const child = spawn(process.execPath, ["-e", holder]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  const { user, system } = process.cpuUsage();
  const [alone, both] = [await usageOf(undefined), await usageOf(child.pid)];
  expect(alone.cpuMs).toBeGreaterThanOrEqual((user + system) / 1000);
  expect(alone.memoryMiB).toBeGreaterThan(process.memoryUsage().heapUsed / 2 ** 21);
  expect(both.memoryMiB - alone.memoryMiB).toBeGreaterThan(150);
});

test("any text is either a stored format or refused by name", () => {
  const shaped = fc.dictionary(fc.constantFrom("disk", "server", "task", "intervalMs", "waiting"), fc.jsonValue());
  const texts = fc.oneof(
    fc.string(),
    shaped.map((fields) => JSON.stringify({ format: 1, ...fields })),
  );
  fc.assert(
    fc.property(texts, fc.constantFrom(parseReadings, parseOrders, parsePoolUse), (text, parse) => {
      try {
        expect(parse(text).format).toBe(1);
      } catch (error) {
        expect(error.message).toMatch(/^(The agent's readings|The autopilot's orders|A pooler's figures) (is|has) /);
      }
    }),
    SEEDED,
  );
});

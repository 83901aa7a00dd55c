import fc from "fast-check";
import { expect, test } from "vitest";
import { autopilotStatus } from "../api/autopilot.ts";
import { isReserved } from "../config/reserved.ts";
import { includes } from "../protocol/quorum.ts";
import { mebibytes } from "./amounts.ts";
import { requestsOf } from "./requests.ts";
import { MINUTE, World } from "./world.fixture.ts";

const SEEDED = { seed: 5, numRuns: 40 };
const upTo = (max: number) => fc.oneof(fc.constant(0), fc.nat(max));
const seldom = <T>(what: fc.Arbitrary<T>) => fc.oneof({ weight: 6, arbitrary: fc.constant(undefined) }, what);
const minutes = (max: number) => fc.nat(max).map((count) => `${count}m`);
const timing = { window: minutes(10), coolDown: minutes(60) };
const reversible = { ...timing, downWindow: minutes(60) };
const plain = <T>(model: { [K in keyof T]: fc.Arbitrary<T[K]> }) => fc.record(model, { noNullPrototype: true });

const specs = plain({
  replicas: fc.integer({ min: 2, max: 5 }),
  pooler: plain({ replicas: fc.integer({ min: 1, max: 3 }), poolSize: fc.integer({ min: 1, max: 12 }) }),
  resources: fc.constantFrom(
    undefined,
    {},
    { requests: { cpu: "1", memory: "2Gi" } },
    { requests: { cpu: "500m" }, limits: { cpu: "1500m", memory: "1Gi" } },
  ),
  parameters: fc.constantFrom(undefined, { WORK_MEM: "3MB" }, { shared_buffers: "99MB", max_wal_size: "77MB" }),
  autopilot: plain({
    storage: plain({ max: fc.constantFrom("5Gi", "15000Mi", "80Gi"), ...timing }),
    replicas: plain({ max: fc.integer({ min: 2, max: 9 }), ...reversible }),
    resources: plain({ maxCpu: fc.constantFrom("200m", "4"), maxMemory: fc.constant("4Gi"), ...reversible }),
    pool: plain({ max: fc.integer({ min: 1, max: 60 }), ...reversible }),
    settings: plain({ maxWorkMem: fc.constantFrom("4Mi", "48Mi"), maxWalSize: fc.constant("3Gi"), ...timing }),
    standbys: plain(timing),
    vacuum: plain(timing),
    wal: plain(timing),
    baseline: plain({ history: minutes(90), ...timing }),
  }),
});

const sights = plain({
  healthy: seldom(fc.constant(false)),
  disk: plain({ usedMiB: fc.nat(10_000), growthKiBps: upTo(2000) }),
  load: plain({
    cpuMillis: upTo(5000),
    memoryMiB: fc.nat(5000),
    active: upTo(40),
    transactions: upTo(9000),
    walKiBps: upTo(20_000),
    forcedCheckpoints: upTo(3),
    tempKiBps: upTo(9000),
    tempFileKiB: fc.nat(20_000),
  }),
  reading: plain({
    checksumFailures: seldom(fc.constant(1)).map((count) => count ?? 0),
    behind: fc.constantFrom({}, { trimtab_t1_m1: { lagMiB: 5000, gainKiBps: 0 } }),
    slot: seldom(fc.constant({ name: "old", active: false, heldMiB: 9000 })),
    aged: seldom(fc.constant({ database: "app", age: 700_000_000 })),
    pool: plain({ waiting: upTo(20), busiest: upTo(10), pairs: fc.nat(3), direct: upTo(40) }),
  }),
}).map(({ healthy, ...rest }) => (healthy === undefined ? rest : { healthy, ...rest }));

const stretches = plain({
  sights: fc.array(sights, { minLength: 1, maxLength: 3 }),
  passes: fc.nat(8),
  gap: fc.nat(20),
});
const histories = fc.array(stretches, { minLength: 4, maxLength: 10 });

/** Calls `check` after each pass. */
function live(world: World, history, check) {
  for (const { sights, passes, gap } of history) {
    world.show = (ordinal) => sights[ordinal % sights.length];
    for (let pass = 0; pass <= passes; pass++) {
      const before = { spec: world.spec, status: world.status, seen: world.seen };
      check(world.pass(), before);
      world.now += gap * MINUTE;
    }
  }
}

test("whatever is measured, every choice is within its bounds, and the owner's values stand", () => {
  const reasons = new Set();
  fc.assert(
    fc.property(specs, histories, (declared, history) => {
      const world = new World(declared);
      const { storage, replicas, resources, pool, settings } = declared.autopilot;
      const within = (value, least, most) =>
        expect(value >= least && value <= Math.max(least, most), `${least} <= ${value} <= ${most}`).toBe(true);
      live(world, history, (notices, before) => {
        const { spec } = world;
        for (const { reason, message } of notices) {
          reasons.add(reason);
          expect(message).not.toMatch(/NaN|Infinity|undefined/);
        }
        within(mebibytes(spec.storageSize), mebibytes(before.spec.storageSize), mebibytes(storage.max));
        within(spec.replicas, declared.replicas, replicas.max);
        within(spec.replicas, before.spec.replicas - 1, before.spec.replicas + 1);
        within(spec.pooler.poolSize, declared.pooler.poolSize, pool.max);
        const use = before.seen.servers[0].reading?.pool;
        if (use && spec.pooler.poolSize > declared.pooler.poolSize) {
          within(spec.pooler.replicas * (use.pairs * spec.pooler.poolSize + 2) + use.direct, 0, 93);
        }
        const [own, now] = [requestsOf(declared.resources), requestsOf(spec.resources)];
        const limits = requestsOf({ limits: declared.resources?.limits });
        const bounds = requestsOf({ requests: { cpu: resources.maxCpu, memory: resources.maxMemory } });
        for (const field of ["cpuMillis", "memoryMiB"]) {
          within(now[field] ?? 0, own[field] ?? 0, Math.min(bounds[field], limits[field] ?? Infinity));
        }
        expect(spec.resources?.limits).toEqual(declared.resources?.limits);

        const { parameters: chosen = {} } = world.status.autopilot.settings;
        const names = Object.keys(spec.parameters ?? {}).map((name) => name.toLowerCase());
        expect(spec.parameters ?? {}).toEqual({ ...chosen, ...declared.parameters });
        expect([new Set(names).size, names.some(isReserved)]).toEqual([names.length, false]);
        within(Number.parseInt(chosen.work_mem ?? "4", 10), 4, mebibytes(settings.maxWorkMem));
        within(Number.parseInt(chosen.max_wal_size ?? "0", 10), 0, Math.min(3072, mebibytes(spec.storageSize) / 4));
        expect(autopilotStatus.safeParse(world.status.autopilot).error).toBeUndefined();
      });
    }),
    SEEDED,
  );
  // Histories in which little happens would pass too.
  expect([...reasons]).toEqual(
    expect.arrayContaining([
      ...["GrowingStorage", "AddingReplica", "RemovingReplica", "ChangingResources", "ResizingPool"],
      ...["TuningSettings", "ReplacingStandby", "Vacuuming", "WalPilingUp", "UnusualLoad"],
    ]),
  );
});

test("cool-downs hold though each pass is a new operator's, and servers are disturbed only while all are well", () => {
  const paced = { GrowingStorage: "storage", ChangingResources: "resources", ReplacingStandby: "standbys" };
  const actions = { ...paced, AddingReplica: "replicas", RemovingReplica: "replicas", Vacuuming: "vacuum" };
  fc.assert(
    fc.property(specs, histories, (declared, history) => {
      const world = new World(declared);
      const last = {};
      live(world, history, (notices, before) => {
        const acted = new Set(notices.map(({ reason }) => actions[reason]).filter(Boolean));
        if (world.spec.pooler.poolSize > before.spec.pooler.poolSize) acted.add("pool");
        for (const name of acted) {
          const coolDownMs = Number.parseInt(declared.autopilot[name].coolDown, 10) * MINUTE;
          expect(world.now - (last[name] ?? 0)).toBeGreaterThanOrEqual(coolDownMs);
          last[name] = world.now;
        }
        const disturbing = ["replicas", "resources", "standbys"].filter((name) => acted.has(name));
        expect(disturbing.length).toBeLessThanOrEqual(1);
        if (acted.has("replicas") || acted.has("resources")) {
          expect(before.seen.servers.every(({ healthy }) => healthy)).toBe(true);
        }
      });
    }),
    SEEDED,
  );
});

test("no standby is told to copy unless enough others take the commits", () => {
  let copies = 0;
  fc.assert(
    fc.property(specs, histories, (declared, history) => {
      const world = new World(declared);
      live(world, history, () => {
        const { servers, record } = world.seen;
        const copying = servers.filter((_, ordinal) => world.taskOf(ordinal)?.do === "copy");
        if (copying.length === 0) return;
        copies++;
        const left = servers.filter((it) => it.healthy && !copying.includes(it) && includes(record.quorums[0], it));
        expect([copying.length, copying[0] === servers[0]]).toEqual([1, false]);
        expect(left.length).toBeGreaterThanOrEqual(record.quorums[0].count);
      });
    }),
    SEEDED,
  );
  expect(copies).toBeGreaterThan(20);
});

test("Recommend changes nothing, and asks nothing of an agent", () => {
  let recommendations = 0;
  fc.assert(
    fc.property(specs, histories, (declared, history) => {
      const timid = Object.entries(declared.autopilot).map(([name, it]) => [name, { ...it, mode: "Recommend" }]);
      const world = new World({ ...declared, autopilot: Object.fromEntries(timid) });
      live(world, history, (notices, { seen }) => {
        expect(world.spec).toEqual(world.declared);
        expect(seen.servers.map((_, ordinal) => world.taskOf(ordinal)).filter(Boolean)).toEqual([]);
        expect(notices.filter(({ type, reason }) => type === "Normal" && reason !== "Recommendation")).toEqual([]);
        recommendations += notices.filter(({ type }) => type === "Normal").length;
      });
    }),
    SEEDED,
  );
  expect(recommendations).toBeGreaterThan(100);
});

test("under a steady load no choice turns back, and in the end nothing more is written", () => {
  fc.assert(
    fc.property(specs, histories, sights, (declared, history, sight) => {
      const world = new World(declared);
      live(world, history, () => {});
      // The same reads, spread over however many standbys there are.
      const { active, transactions } = sight.load;
      const share = (total) => total / (world.spec.replicas - 1);
      world.show = () => ({
        ...sight,
        healthy: true,
        disk: { usedMiB: sight.disk.usedMiB },
        load: { ...sight.load, active: share(active), transactions: share(transactions) },
      });
      const levels = [];
      for (let pass = 0; pass < 80; pass++) {
        world.now += 61 * MINUTE;
        world.pass();
        const { replicas, pooler, resources } = world.spec;
        const { cpuMillis = 0, memoryMiB = 0 } = requestsOf(resources);
        levels.push([replicas, pooler.poolSize, cpuMillis, memoryMiB]);
      }
      for (const index of [0, 1, 2, 3]) {
        const steps = levels.slice(1).map((level, at) => Math.sign(level[index] - levels[at][index]));
        expect(steps.includes(1) && steps.includes(-1), `choice ${index}`).toBe(false);
      }
      const { writes } = world;
      world.now += 24 * 60 * MINUTE;
      world.pass();
      expect(world.writes).toBe(writes);
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

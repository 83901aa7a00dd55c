import { describe, expect, test } from "vitest";
import { active, member, quorum } from "../protocol/members.fixture.ts";
import { MINUTE, World } from "./world.fixture.ts";

const on = (ordinal: number, what: object) => (at: number) => (at === ordinal ? what : {});
const standbys = (what: object) => (at: number) => (at > 0 ? what : {});

function world(autopilot: object, show: World["show"], spec = {}) {
  return Object.assign(new World({ autopilot, ...spec }), { show });
}

describe("storage", () => {
  const storage = { max: "100Gi" };

  test("the rate decides: a half-empty volume grows if it fills fast, and a fuller one that stands still does not", () => {
    expect(world({ storage }, on(1, { disk: { usedMiB: 8000 } })).run(60).notices).toEqual([]);
    const filling = world({ storage }, on(1, { disk: { usedMiB: 5120, growthKiBps: 512 } }));
    expect(filling.run(4.9).spec.storageSize).toBe("10Gi");
    expect(filling.run(0.1).spec.storageSize).toBe("19Gi");
    expect(filling.notices[0].message).toBe(
      "The volume of db-1 has 5 GiB of 10 GiB free. At 512 KiB a second it is full in 3 h. Action: grow the volumes to 19Gi",
    );
  });

  test("one that would fill during the window grows at once, though no server runs", () => {
    const full = world({ storage }, () => ({ healthy: false, disk: { usedMiB: 10_240 } }));
    full.ready = false;
    expect(full.run(0).spec.storageSize).toBe("13Gi");
  });

  test("a file system that is shared, or has yet to follow, is no evidence", () => {
    for (const sizeMiB of [500_000, 5000]) {
      expect(world({ storage }, () => ({ disk: { sizeMiB, freeMiB: 0 } })).run(60).notices).toEqual([]);
    }
  });

  test("at the bound it warns once, and names what holds the WAL", () => {
    const reading = { archiver: { failing: true, heldMiB: 6000 } };
    const stuck = world({ storage: { max: "10Gi" } }, on(0, { disk: { usedMiB: 9500 }, reading })).run(600);
    expect(stuck.reasons).toEqual(["StorageAtBound"]);
    expect(stuck.notices[0].message).toContain("The archiver of db-0 fails, and 5.9 GiB of WAL waits");
  });

  test("a size that was reached outlasts the autopilot, and one that was refused goes with the bound", () => {
    const grown = world({ storage }, on(0, { disk: { freeMiB: 0, usedMiB: 10_240 } })).run(0);
    grown.declare({ autopilot: undefined });
    expect(grown.spec.storageSize).toBe("13Gi");
    grown.status.storageSize = "10Gi";
    grown.declare({ autopilot: { storage: { max: "10Gi" } } });
    expect(grown.spec.storageSize).toBe("10Gi");
  });
});

test("WAL that a standby's slot holds is put down to that standby", () => {
  const slot = { name: "trimtab_t1_m2", active: false, heldMiB: 2000 };
  expect(world({ wal: {} }, on(0, { reading: { slot } })).run(600).notices).toEqual([
    { type: "Warning", reason: "WalPilingUp", message: expect.stringContaining("on db-0, and db-2 is not connected") },
  ]);
});

describe("replicas", () => {
  const replicas = { max: 5 };

  test("standbys are added one at a time up to the bound, and removed down to the owner's number", () => {
    const busy = world({ replicas }, standbys({ load: { active: 9, transactions: 500 } })).run(120);
    expect([busy.spec.replicas, busy.reasons]).toEqual([5, ["AddingReplica", "AddingReplica", "ReplicasAtBound"]]);
    busy.show = () => ({});
    expect([busy.run(59).spec.replicas, busy.run(2).spec.replicas, busy.run(600).spec.replicas]).toEqual([5, 4, 3]);
  });

  test("a standby stays if its arrival is what ended the queueing", () => {
    const queueing = world({ replicas }, () => ({}));
    const serve = (reads) => (at) => {
      const count = queueing.spec.replicas - 1;
      const total = reads / count > 400 ? 30 : 2;
      return { load: at > 0 ? { active: total / count, transactions: reads / count } : {} };
    };
    queueing.show = serve(1000);
    expect(queueing.run(3000).reasons).toEqual(["AddingReplica"]);
    queueing.show = serve(600);
    expect(queueing.run(3000).reasons).toEqual(["AddingReplica", "RemovingReplica"]);
  });

  test("nothing is added while the cluster is not Ready, and the primary is never removed", () => {
    const busy = world({ replicas: { max: 4 } }, standbys({ load: { active: 9 } }));
    busy.ready = false;
    expect(busy.run(10).spec.replicas).toBe(3);
    busy.ready = true;
    expect(busy.run(0).spec.replicas).toBe(4);
    Object.assign(busy, { show: () => ({}), record: { primary: { ...active.primary, ...member(3) } } });
    expect(busy.run(600).spec.replicas).toBe(4);
  });

  test("a standby that finds no node is taken back", () => {
    const busy = world({ replicas }, standbys({ load: { active: 9 } })).run(5);
    Object.assign(busy, { show: on(3, { healthy: false, placeless: "no node" }), ready: false, record: active });
    expect([busy.run(4).spec.replicas, busy.run(1).spec.replicas]).toEqual([4, 3]);
    Object.assign(busy, { show: standbys({ load: { active: 9 } }), ready: true });
    expect([busy.run(23 * 60).spec.replicas, busy.run(61).spec.replicas]).toEqual([3, 4]);
  });

  test("one that keeps failing is taken back, and one that fails once may take its time", () => {
    const busy = world({ replicas: { ...replicas, deleteClaims: true } }, standbys({ load: { active: 9 } })).run(5);
    Object.assign(busy, { ready: false, record: active });
    const live = (failing, minutes) =>
      Object.assign(busy, { show: on(3, { healthy: false, failing }) }).run(minutes).spec.replicas;
    expect([live("no room", 1), live(undefined, 120), live("no room", 0)]).toEqual([4, 4, 3]);
    expect(busy.status.autopilot.replicas.removed).toBeUndefined();
  });

  test.each([
    ["corrupt", on(1, { reading: { checksumFailures: 1 } })],
    ["behind", on(0, { reading: { behind: { trimtab_t1_m2: { lagMiB: 500, gainKiBps: 0 } } } })],
    ["taking a backup", on(0, { occupied: true })],
  ])("none goes while a member that stays is %s", (_, show) => {
    const busy = world({ replicas }, standbys({ load: { active: 9 } })).run(5);
    expect(Object.assign(busy, { show }).run(600).spec.replicas).toBe(4);
  });
});

describe("resources", () => {
  const resources = { maxCpu: "4", maxMemory: "8Gi" };

  test("requests follow the busiest member in one rollout, with the settings, and come back slowly", () => {
    const busy = world({ resources, settings: {} }, on(2, { load: { cpuMillis: 1000, memoryMiB: 700 } }));
    expect(busy.run(29).spec.resources).toBeUndefined();
    expect(busy.run(1).spec).toMatchObject({
      resources: { requests: { cpu: "1400m", memory: "1024Mi" } },
      parameters: { shared_buffers: "256MB" },
    });
    busy.show = () => ({});
    expect(busy.run(23 * 60).spec.resources.requests.cpu).toBe("1400m");
    expect(busy.run(2 * 60).spec.resources.requests.cpu).toBe("850m");
    expect(busy.run(30 * 24 * 60).spec.resources?.requests.memory ?? "256Mi").toBe("256Mi");
  });

  test("a request that a lower bound has taken back does not return with the bound", () => {
    const busy = world({ resources }, () => ({ load: { cpuMillis: 2000 } })).run(30);
    busy.declare({ autopilot: { resources: { maxCpu: "1" } } });
    busy.run(0).declare({ autopilot: { resources } });
    expect(busy.run(0).spec.resources.requests.cpu).toBe("1000m");
  });

  test("a request never passes its limit, which is left alone", () => {
    const own = { requests: { cpu: "1", memory: "1Gi" }, limits: { cpu: "2", memory: "1Gi" } };
    const busy = world({ resources }, () => ({ load: { cpuMillis: 2000, memoryMiB: 1000 } }), { resources: own });
    expect(busy.run(600).spec.resources).toEqual({ ...own, requests: { cpu: "2000m", memory: "1Gi" } });
    expect(busy.reasons.sort()).toEqual(["ChangingResources", "ResourcesAtBound", "ResourcesAtBound"]);
  });

  test("requests that fit no node are taken back, and not tried again that day", () => {
    const show = () => ({ load: { cpuMillis: 2000 } });
    const busy = world({ resources }, show).run(30);
    busy.show = on(2, { healthy: false, placeless: "no node" });
    expect(busy.run(6).spec.resources).toBeUndefined();
    busy.show = show;
    expect(busy.run(23 * 60).reasons).toEqual(["ChangingResources", "RestoringResources"]);
  });
});

test("the pool grows while clients wait, as far as max_connections allows, and makes way for other clients", () => {
  const use = (pool) => on(0, { reading: { pool: { waiting: 0, busiest: 20, pairs: 1, direct: 0, ...pool } } });
  const pooled = world({ pool: { max: 100 } }, use({ waiting: 8 }), { pooler: { poolSize: 10 } });
  expect([pooled.run(1).spec.pooler.poolSize, pooled.run(60).spec.pooler.poolSize]).toEqual([15, 29]);
  expect(pooled.notices.at(-1).message).toContain("Raise max_connections");
  pooled.show = use({ pairs: 2 });
  expect(pooled.run(0).spec.pooler.poolSize).toBe(14);
  pooled.show = use({ busiest: 1 });
  expect(pooled.run(61).spec.pooler.poolSize).toBe(10);
});

describe("settings", () => {
  const resources = { requests: { cpu: "4", memory: "8Gi" } };
  const spilling = { load: { tempKiBps: 9000, tempFileKiB: 25_000, walKiBps: 5000, forcedCheckpoints: 3 } };

  test("they are sized in the first pass, and tuned after the window", () => {
    const tuned = world({ settings: {} }, on(0, spilling), { resources, storageSize: "100Gi" });
    const sized = {
      shared_buffers: "2048MB",
      effective_cache_size: "6144MB",
      maintenance_work_mem: "512MB",
      max_parallel_workers: "4",
      max_parallel_workers_per_gather: "2",
      work_mem: "20MB",
    };
    expect(tuned.run(0).spec.parameters).toEqual(sized);
    expect(tuned.run(30).spec.parameters).toEqual({ ...sized, work_mem: "64MB", max_wal_size: "4096MB" });
    expect(tuned.status.autopilot.settings.parameters).toEqual(tuned.spec.parameters);
    tuned.show = on(1, { load: { active: 80 } });
    expect(tuned.run(0).spec.parameters.work_mem).toBe("25MB");
  });

  test("the owner's win in any spelling, and are not tuned", () => {
    const parameters = { Work_Mem: "1MB", MAX_WAL_SIZE: "100MB", shared_buffers: "1GB" };
    const owned = world({ settings: {} }, on(0, spilling), { resources, parameters }).run(600);
    expect(Object.keys(owned.spec.parameters).filter((name) => /^(work_mem|max_wal_size)$/.test(name))).toEqual([]);
    expect([owned.spec.parameters, owned.reasons]).toMatchObject([parameters, ["SizingSettings"]]);
  });

  test("less memory means smaller buffers at once, in either mode", () => {
    const sized = world({ settings: {} }, () => ({}), { resources }).run(0);
    sized.declare({ resources: { limits: { memory: "1Gi" } }, autopilot: { settings: { mode: "Recommend" } } });
    expect(sized.spec.parameters.shared_buffers).toBe("256MB");
  });

  test("what a reload brings fits the smallest pod until all are replaced", () => {
    const growing = world({ settings: {} }, on(0, { requests: { memoryMiB: 1024 } }), { resources }).run(0);
    expect(growing.spec.parameters).toMatchObject({ shared_buffers: "2048MB", maintenance_work_mem: "64MB" });
    expect(growing.spec.parameters.work_mem).toBeUndefined();
    growing.show = () => ({});
    expect(growing.run(0).spec.parameters).toMatchObject({ maintenance_work_mem: "512MB", work_mem: "20MB" });
  });

  test("checkpoints that the WAL does not account for change nothing", () => {
    const backups = world({ settings: {} }, on(0, { load: { walKiBps: 100, forcedCheckpoints: 5 } }));
    expect(backups.run(600).reasons).toEqual(["SizingSettings"]);
  });
});

describe("standbys", () => {
  const corrupt = { reading: { checksumFailures: 2 } };
  const behind = (lagMiB, gainKiBps) => on(0, { reading: { behind: { trimtab_t1_m2: { lagMiB, gainKiBps } } } });

  test("a corrupt one is copied at once, and one at a time", () => {
    const both = world({ standbys: { coolDown: "1m" } }, standbys(corrupt)).run(60);
    expect([both.taskOf(1)?.do, both.taskOf(2), both.reasons]).toEqual(["copy", undefined, ["ReplacingStandby"]]);
    const outcome = { id: both.taskOf(1).id, ok: true, message: "is new" };
    both.show = (at) => [{}, { outcome }, corrupt][at];
    expect([both.run(0).taskOf(1), both.taskOf(2)?.do]).toEqual([undefined, "copy"]);
    expect(both.reasons).toEqual(["ReplacingStandby", "StandbyReplaced", "ReplacingStandby"]);
  });

  test("one that is behind is copied only if it will not catch up", () => {
    expect(world({ standbys: {} }, behind(4000, 5000)).run(60).notices).toEqual([]);
    expect(world({ standbys: {} }, behind(900, 0)).run(60).notices).toEqual([]);
    const hopeless = world({ standbys: {} }, behind(4000, 100));
    expect([hopeless.run(14).taskOf(2), hopeless.run(1).taskOf(2)?.do]).toEqual([undefined, "copy"]);
  });

  test.each([
    ["the only standby", { replicas: 2 }, {}, {}, {}],
    ["one whose partner is away", {}, {}, { healthy: false }, {}],
    ["one whose partner has a new volume that does not count yet", {}, {}, { incarnation: "new" }, {}],
    ["one during a change of the quorum", {}, {}, {}, { quorums: [quorum(1, 1), quorum(1, 1, 2)] }],
    ["one during an election", {}, {}, {}, { election: {} }],
    ["one whose primary is corrupt too", {}, corrupt, {}, {}],
    ["one without room", {}, { disk: { usedMiB: 9000 } }, {}, {}],
  ])("%s is left alone", (_, spec, first, third, record) => {
    const left = Object.assign(
      world({ standbys: {} }, (at) => [first, corrupt, third][at], spec),
      { record },
    ).run(600);
    expect([left.taskOf(1), left.reasons[0]]).toEqual([undefined, "StandbyNotReplaced"]);
  });

  test("a copy is held back when it becomes unsafe, and ends with its term", () => {
    const ordered = world({ standbys: {} }, on(1, corrupt)).run(0);
    ordered.show = (at) => [{}, corrupt, { healthy: false }][at];
    expect(ordered.run(0).taskOf(1)).toBeUndefined();
    ordered.show = on(1, corrupt);
    expect(ordered.run(0).taskOf(1)).toMatchObject({ do: "copy", term: 1 });
    ordered.record = { term: 2 };
    expect(ordered.run(0).taskOf(1)).toBeUndefined();
  });

  test("a copy that has begun may use up the room, and is called off when commits need the standby", () => {
    const ordered = world({ standbys: {} }, on(1, corrupt)).run(0);
    const cloning = { healthy: false, occupied: true, disk: { usedMiB: 10_200 } };
    ordered.show = on(1, cloning);
    expect(ordered.run(0).taskOf(1)?.do).toBe("copy");
    ordered.show = (at) => [{}, cloning, { healthy: false }][at];
    expect(ordered.run(0).taskOf(1)).toBeUndefined();
  });

  test("one that recovers before its copy has begun is spared it", () => {
    const recovering = world({ standbys: {} }, behind(4000, 0)).run(15);
    expect(recovering.taskOf(2)?.do).toBe("copy");
    recovering.show = () => ({});
    expect(recovering.run(0).taskOf(2)).toBeUndefined();
  });

  test("volumes grow to make room for the copy", () => {
    const show = (at) => ({ disk: { usedMiB: 6000 }, ...(at === 1 && corrupt) });
    const tight = world({ standbys: {}, storage: { max: "100Gi" } }, show).run(6);
    expect([tight.spec.storageSize, tight.taskOf(1)?.do]).toEqual(["16Gi", "copy"]);
  });
});

test("a vacuum that fails is reported, and tried again after the cool-down", () => {
  const reading = { aged: { database: 'a"b', age: 600_000_000 } };
  const old = world({ vacuum: {} }, on(0, { reading })).run(5);
  expect(old.taskOf(0)).toMatchObject({ do: "vacuum", age: 250_000_000, budgetMs: 60 * MINUTE });
  old.show = on(0, { reading, outcome: { id: old.taskOf(0).id, ok: false, message: "could not" } });
  expect([old.run(59).taskOf(0), old.run(1).taskOf(0)?.do]).toEqual([undefined, "vacuum"]);
  expect(old.reasons).toEqual(["Vacuuming", "VacuumFailed", "Vacuuming"]);
});

describe("baseline", () => {
  const at = (transactions: number) => on(0, { load: { transactions } });
  const live = (cluster: World, transactions: number, minutes: number) =>
    Object.assign(cluster, { show: at(transactions) }).run(minutes).reasons;

  test("a lasting surge or slump is reported once, and a short one is not", () => {
    for (const [transactions, text] of [
      [9000, "9000 transactions a second, far above its usual 10"],
      [0, "0 transactions a second, far below its usual 10"],
    ]) {
      const cluster = world({ baseline: {} }, at(1000)).run(25 * 60);
      expect([live(cluster, transactions, 4), live(cluster, 1000, 60)]).toEqual([[], []]);
      expect(live(cluster, transactions, 180)).toEqual(["UnusualLoad"]);
      expect(cluster.notices[0].message).toContain(text.slice(0, -3));
    }
  });

  test("nothing is reported before there is a baseline, and a cluster's own daily swing is part of it", () => {
    const cluster = world({ baseline: {} }, at(50));
    for (let day = 0; day < 5; day++) {
      for (let hour = 0; hour < 24; hour++) live(cluster, hour < 12 ? 50 : 2000, 60);
    }
    expect(cluster.reasons).toEqual([]);
    expect(live(cluster, 900_000, 10)).toEqual(["UnusualLoad"]);
  });

  test("a lasting change becomes the baseline", () => {
    const cluster = world({ baseline: {} }, at(100)).run(25 * 60);
    live(cluster, 5000, 6 * 24 * 60);
    expect(live(cluster, 5500, 60)).toEqual(["UnusualLoad"]);
    expect(live(cluster, 100, 60)).toEqual(["UnusualLoad", "UnusualLoad"]);
  });
});

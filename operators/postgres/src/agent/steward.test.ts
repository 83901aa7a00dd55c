import { setImmediate as settle } from "node:timers/promises";
import { systemClock } from "trimtab";
import { expect, test } from "vitest";
import { Steward } from "./steward.ts";

const dropping = (...names) => ({
  "catalog.json": JSON.stringify({
    format: 1,
    roles: [],
    databases: names.map((name) => ({ name, absent: true, extensions: [] })),
  }),
});

/** A server with databases a and b, whose drops end as `drop` says. */
function rig(drop) {
  const seen = { now: 0, drops: [] };
  const rows = async (sql) => {
    if (sql.includes("from pg_database")) return [{ name: "a" }, { name: "b" }];
    if (!sql.startsWith("drop")) return [];
    seen.drops.push(sql.split('"')[1]);
    return drop(seen.drops.at(-1));
  };
  const clock = { ...systemClock, monotonic: () => seen.now };
  const steward = new Steward({ connect: async () => ({ rows, close() {} }) }, clock);
  const tend = async (credentials) => {
    steward.tend(credentials);
    await settle();
    return steward.tend(credentials);
  };
  return { seen, steward, tend };
}

test("a failing entry holds up no other, and is tried again ever more slowly", async () => {
  const { seen, steward, tend } = rig((name) => (name === "a" ? Promise.reject(new Error("it is busy")) : []));
  expect(steward.tend({})).toEqual({ pending: false });
  expect(steward.tend(dropping("a", "b"))).toEqual({ pending: true });
  const rounds = [];
  for (seen.now of [0, 999, 1000, 2999, 3000]) {
    expect(await tend(dropping("a", "b"))).toMatchObject({ pending: false, problem: 'For database "a": it is busy' });
    rounds.push(seen.drops.filter((name) => name === "b").length);
  }
  expect(rounds).toEqual([1, 1, 2, 2, 3]);
});

test("a catalog that has been applied is looked at again after three minutes", async () => {
  const { seen, tend } = rig(() => []);
  for (seen.now of [0, 179_999, 180_000]) expect((await tend(dropping("a"))).problem).toBeUndefined();
  expect(seen.drops).toEqual(["a", "a"]);
});

test("a drop that is called off before its turn does not happen", async () => {
  let finish;
  const { seen, tend } = rig(() => new Promise((resolve) => (finish = resolve)));
  await tend(dropping("a", "b"));
  expect(await tend(dropping())).toEqual({ pending: true });
  finish([]);
  await settle();
  expect((await tend(dropping())).pending).toBe(false);
  expect(seen.drops).toEqual(["a"]);
});

test("a catalog of a later format is reported, and not acted on", async () => {
  const { tend } = rig(() => []);
  expect((await tend({ "catalog.json": '{"format":2}' })).problem).toMatch(/format that this version/);
});

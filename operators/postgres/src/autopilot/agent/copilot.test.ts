import { tmpdir } from "node:os";
import { createLogger, sleep, systemClock } from "trimtab";
import { until } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { active } from "../../protocol/members.fixture.ts";
import { parseReadings } from "../readings.ts";
import { Copilot } from "./copilot.ts";

const orders = JSON.stringify({ format: 1, intervalMs: 100, task: { do: "copy", id: "first", term: active.term } });

/** The copilot of a member whose server is down, once it has published. */
async function started(pod: { readings?: string; orders?: string }) {
  let measured = false;
  const copilot = new Copilot({
    orders: () => pod.orders ?? orders,
    published: () => {
      queueMicrotask(() => (measured = true));
      return pod.readings;
    },
    publish: async (readings) => void Object.assign(pod, { readings }),
    root: tmpdir(),
    clock: systemClock,
    log: createLogger(),
  });
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  void copilot.run({ cockpit: { server: undefined, term: active.term, poolerFigures: [] } }, stopping.signal);
  await until("its volume is measured", () => measured && parseReadings(pod.readings).disk);
  return copilot;
}

test("a copy is wanted only in its term, and never during an election", async () => {
  const copilot = await started({});
  const records = [active, { ...active, term: 2 }, { ...active, election: {} }, undefined];
  expect(records.map((record) => copilot.wantsCopy(record))).toEqual([true, false, false, false]);
});

test("a copy that fails is reported, and neither this agent nor the pod's next tries it again", async () => {
  const pod = {};
  const copilot = await started(pod);
  await expect(copilot.copy(new AbortController().signal, () => Promise.reject(new Error("no room")))).rejects.toThrow(
    "no room",
  );
  expect(await until("it is reported", () => parseReadings(pod.readings).outcome)).toEqual({
    id: "first",
    ok: false,
    message: "keeps its old data, since the copy failed: no room",
  });
  expect([copilot.wantsCopy(active), (await started(pod)).wantsCopy(active)]).toEqual([false, false]);
});

test("a copy that is under way ends when its order is withdrawn", async () => {
  const pod = {};
  const copilot = await started(pod);
  const copying = copilot.copy(new AbortController().signal, (signal) => sleep(systemClock, 3_600_000, signal));
  pod.orders = JSON.stringify({ format: 1, intervalMs: 100 });
  await copying;
  const outcome = await until("it is reported", () => parseReadings(pod.readings).outcome);
  expect(outcome).toMatchObject({ ok: false, message: expect.stringContaining("called off") });
});

import { once } from "node:events";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineKind } from "../schema/define-kind.ts";
import { installCrds } from "../testing/install-crds.ts";
import { defineController } from "./define-controller.ts";
import { GROUP, gate, rig, stage } from "./rig.fixture.ts";
import { defineWorkflow } from "./workflow.ts";
import { workflowStatus } from "./workflow-record.ts";

const Copy = defineKind({
  group: GROUP,
  version: "v1",
  kind: "Copy",
  spec: z.object({}),
  status: z.object({ job: workflowStatus(z.object({})) }),
});

async function copying(steps, options = {}) {
  const on = await stage();
  await installCrds(on.admin, [Copy]);
  const workflow = defineWorkflow(Copy, { field: "job", steps });
  const reconcile = async (copy, ctx) => void (await workflow.run(copy, ctx, { id: "1", state: {} }));
  const staged = await rig(defineController(Copy, { reconcile, ...options }), { on });
  await on.admin.create(Copy, { metadata: on.at("a"), spec: {} });
  return { ...staged, status: async () => (await on.admin.get(Copy, on.at("a"))).status };
}

test("a step that returns because the operator is stopping is not complete", async () => {
  let running = false;
  const run = async (_, ctx) => {
    running = true;
    await once(ctx.signal, "abort");
  };
  const { until, stop, status } = await copying([
    { name: "copy", run },
    { name: "switch", pointOfNoReturn: true, run() {} },
  ]);
  await until("the step runs", () => running);
  await stop();
  expect((await status()).job).toMatchObject({ step: "copy", completed: [] });
});

test("a step that outlives its pass is waited for before it is tried again or undone", async () => {
  const { open, opened } = gate();
  const calls = [];
  const run = async (_, ctx) => {
    if (calls.push("run") > 1) return ctx.wait("Still", "");
    await opened;
    calls.push("returns");
  };
  const { until, status } = await copying([{ name: "copy", timeout: "1s", run, undo: () => void calls.push("undo") }], {
    timeout: "2s",
  });
  await until("it says so", async () =>
    (await status()).conditions.some(({ reason }) => reason === "StepStillRunning"),
  );
  open();
  await until("the run has failed", async () => (await status()).job.phase === "Failed");
  expect([calls.slice(0, 2), calls.at(-1)]).toEqual([["run", "returns"], "undo"]);
});

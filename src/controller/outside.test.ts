import { EventEmitter, once } from "node:events";
import { expect, test } from "vitest";
import { defineController } from "./define-controller.ts";
import { rig, Widget } from "./rig.fixture.ts";

test("a poll enqueues the objects whose outside state has changed, and survives its own errors", async () => {
  const outside = new Map();
  let polls = 0;
  const controller = defineController(Widget, {
    triggers: [
      {
        every: 10,
        run({ objects, enqueue }) {
          if (polls++ === 0) throw new Error("the other system is down");
          for (const { metadata, status } of objects())
            if (status && status.phase !== outside.get(metadata.name)) enqueue(metadata);
        },
      },
    ],
    reconcile({ metadata }, ctx) {
      ctx.status.phase = outside.get(metadata.name);
    },
  });
  const { create, ready, read, until, passes, logs } = await rig(controller);
  for (const name of "ab") await create(name).then(() => ready(name));
  outside.set("a", "changed");
  await until("it is seen", async () => (await read()).status.phase === "changed");
  expect(passes("b")).toBe(1);
  expect(logs).toContainEqual(expect.objectContaining({ msg: "a trigger failed", error: "the other system is down" }));
});

test("a push enqueues an object with its cause, and the subscription ends with the operator", async () => {
  const bus = new EventEmitter();
  const causes = [];
  const controller = defineController(Widget, {
    triggers: [
      {
        async run({ enqueue, signal }) {
          bus.on("push", enqueue);
          await once(signal, "abort");
          bus.off("push", enqueue);
        },
      },
    ],
    reconcile: (_, ctx) => void causes.push(ctx.cause),
  });
  const { at, create, ready, until, stop } = await rig(controller);
  await create();
  await ready();
  bus.emit("push", at("unknown"));
  bus.emit("push", at("a"), "commit 1a2b");
  await until("it has run", () => causes.length === 2);
  await stop();
  expect([causes[1], bus.listenerCount("push")]).toEqual([{ type: "outside", detail: "commit 1a2b" }, 0]);
});

import { defineController, defineKind, defineOperator, z } from "trimtab";

const PERIOD_MS: number = 30_000;

export const Counter = defineKind({
  group: "example.com",
  version: "v1alpha1",
  kind: "Counter",
  description: "A number that rises by one every 30 seconds.",
  spec: z.object({}),
  status: z.object({
    count: z.int().describe("How often it has risen."),
    countedAt: z.iso.datetime().describe("When it last rose, or started."),
  }),
  columns: { Count: "status.count" },
});

const counters = defineController(Counter, {
  reconcile(_counter, ctx) {
    // A pass can run at any time, so the schedule is kept in status. A timer alone would be forgotten by a restart.
    const { count = 0, countedAt } = ctx.status;
    const now = ctx.now();
    const dueInMs = countedAt ? Date.parse(countedAt) + PERIOD_MS - now.getTime() : 0;
    if (dueInMs > 0) return ctx.requeueAfter(dueInMs);

    ctx.status.count = countedAt ? count + 1 : count;
    ctx.status.countedAt = now.toISOString();
    ctx.requeueAfter(PERIOD_MS);
  },
});

export default defineOperator({ name: "counter", controllers: [counters] });

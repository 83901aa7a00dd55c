import { expectTypeOf } from "vitest";
import { z } from "zod";
import { ConfigMap, Secret, Service } from "../kinds/index.ts";
import { defineKind } from "../schema/define-kind.ts";
import type { Context } from "./context.ts";
import { defineController } from "./define-controller.ts";
import { defineWorkflow } from "./workflow.ts";
import { workflowStatus } from "./workflow-record.ts";

const App = defineKind({
  group: "example.com",
  version: "v1",
  kind: "App",
  spec: z.object({ size: z.int() }),
  status: z.object({ count: z.int(), move: workflowStatus(z.object({ to: z.int(), note: z.string().optional() })) }),
  columns: { Step: "status.move.step" },
});

declare function needsService(ctx: Context<typeof App, { owns: [typeof Service] }>): void;

const move = defineWorkflow(App, {
  field: "move",
  owns: [Service],
  reads: [Secret],
  steps: [
    {
      name: "one",
      async run(app, ctx, state) {
        expectTypeOf(app.spec.size).toEqualTypeOf<number>();
        expectTypeOf(state.to).toEqualTypeOf<number>();
        state.note = "changed";
        ctx.status.count = 1;
        needsService(ctx);
        // @ts-expect-error: not in the state's schema
        state.other = 1;
        // @ts-expect-error: the workflow does not name this kind
        await ctx.get(ConfigMap, "c");
        // @ts-expect-error: read, not owned
        await ctx.apply(Secret, {});
        if (!(await ctx.get(Secret, "s"))) return ctx.wait("Missing", "");
      },
    },
  ],
});

// @ts-expect-error: not a workflow's field
defineWorkflow(App, { field: "count", steps: [] });

defineController(App, {
  owns: [Service, Secret, ConfigMap],
  async reconcile(app, ctx) {
    expectTypeOf(await move.run(app, ctx, { id: "1", state: { to: 1 } })).toEqualTypeOf<boolean>();
    expectTypeOf(ctx.status.move?.state.to).toEqualTypeOf<number | undefined>();
    // @ts-expect-error: the state lacks a field
    await move.run(app, ctx, { id: "1", state: {} });
  },
  async finalize(app, ctx) {
    await move.cancel(app, ctx);
  },
});

defineController(App, {
  reads: [Service, Secret],
  async reconcile(app, ctx) {
    // @ts-expect-error: the workflow owns a kind that is only read here
    await move.run(app, ctx, { id: "1", state: { to: 1 } });
    // @ts-expect-error: and so may its undo
    await move.cancel(app, ctx);
  },
});

import { defineController, defineOperator } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { Item } from "./item.ts";
import { watchOpenWrites } from "./open-writes.ts";
import { machineTime, type Order, type Report } from "./protocol.ts";

const openWrites: () => string[] = watchOpenWrites();
let freeze = false;

function report(what: Report): void {
  process.stdout.write(`${JSON.stringify(what)}\n`);
}

async function reported<Result>(name: string, pass: () => Promise<Result>): Promise<Result> {
  report({ type: "start", at: machineTime(), name });
  try {
    return await pass();
  } finally {
    report({ type: "end", at: machineTime(), name });
  }
}

async function reportHeap(): Promise<void> {
  // What finalizers release is collected only by a later round.
  for (let round = 0; round < 3; round++) {
    globalThis.gc?.();
    await new Promise(setImmediate);
  }
  const sockets = process.getActiveResourcesInfo().filter((type) => type === "TCPSocketWrap").length;
  report({ type: "heap", at: machineTime(), bytes: process.memoryUsage().heapUsed, sockets });
}

process.on("disconnect", () => process.exit(1));
process.on("message", (order: Order) => {
  if (order === "freeze") freeze = true;
  else void reportHeap();
});

const items = defineController(Item, {
  owns: [ConfigMap],
  reads: [ConfigMap],
  reconcile: ({ metadata: { name }, spec, status }, ctx) =>
    reported(name, async () => {
      const source = await ctx.get(ConfigMap, spec.source);
      if (!source) return ctx.wait("SourceMissing", `ConfigMap ${spec.source} does not exist`);
      if (freeze && status?.revision !== spec.revision) {
        freeze = false;
        report({ type: "freeze", at: machineTime(), name, sent: openWrites() });
        // On waking, the write comes before any timer can tell the process that its lease has run out.
        process.kill(process.pid, "SIGSTOP");
      }
      await ctx.apply(ConfigMap, { data: { revision: `${spec.revision}`, value: source.data?.value ?? "" } });
      ctx.status.revision = spec.revision;
      return undefined;
    }),
  finalize: ({ metadata: { name } }, ctx) =>
    reported(name, async () => {
      // An API server alone collects no garbage.
      const child = await ctx.get(ConfigMap, name);
      if (child) await ctx.delete(ConfigMap, child);
    }),
});

export default defineOperator({ name: "soak", controllers: [items] });

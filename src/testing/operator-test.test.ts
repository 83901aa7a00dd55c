import { describe, expect } from "vitest";
import { defineController, defineKind, defineOperator, isReady, z } from "../index.ts";
import { ConfigMap, Secret } from "../kinds/index.ts";
import { operatorTest } from "./operator-test.ts";

const group = "testing.example.com";

describe("an operator of a namespaced kind", () => {
  const Memo = defineKind({ group, version: "v1", kind: "Memo", spec: z.object({ peek: z.string().optional() }) });
  const memos = defineController(Memo, {
    owns: [ConfigMap, Secret],
    async reconcile(memo, ctx) {
      ctx.log.info("pass", { cause: ctx.cause.type });
      await ctx.apply(Secret, { stringData: { password: "hunter2" } });
      if (memo.spec.peek) await ctx.client.list(ConfigMap, { namespace: memo.spec.peek });
    },
  });
  const test = operatorTest(defineOperator({ name: "memos", controllers: [memos] }));

  test("its writes and logs are kept across a restart", async ({ client, namespace, operator, until }) => {
    const name = { namespace, name: "a" };
    await client.create(Memo, { metadata: name });
    await until("it is Ready", async () => isReady(await client.get(Memo, name)));
    await operator.stop();
    expect(operator.writes).toContainEqual(expect.objectContaining({ kind: "Memo", name: "a", subresource: "status" }));

    const earlier = operator.logs.length;
    await client.delete(Secret, name);
    await operator.restart();
    await until("the Secret is back", () => client.find(Secret, name));
    const passes = operator.logs.slice(earlier).filter(({ message }) => message === "pass");
    expect(passes[0]).toMatchObject({ level: "info", fields: { cause: "start" } });
  });

  test("it has no rights elsewhere, and a wait that fails shows why", async ({ client, namespace, kubectl, until }) => {
    const memo = await client.create(Memo, { metadata: { namespace, name: "a" }, spec: { peek: "default" } });
    await until("the error is in status", async () => /forbidden/.test(await kubectl("get", "memo/a", "-o=json")));
    await until("it is in an Event", async () => /forbidden/.test(await kubectl("events")));

    const wait = until("it is Ready", async () => isReady(await client.get(Memo, memo.metadata)), { timeoutMs: 0 });
    const { message } = await wait.catch((error) => error);
    expect(message).toMatch(/until it is Ready.*Objects in test-.*Memo a\n.*Reconciling=True.*Secret a\n/s);
    expect(message).toMatch(/Latest Events:\n[^\n]*Warning Memo a.*log lines:.*forbidden/s);
    expect(message).toContain(`system:serviceaccount:${namespace}:memos`);
    expect(message).not.toMatch(new RegExp(`hunter2|${btoa("hunter2")}`));
  });
});

describe("an operator of a cluster-scoped kind", () => {
  const spec = z.object({ namespace: z.string() });
  const Banner = defineKind({ group, version: "v1", kind: "Banner", scope: "Cluster", spec });
  const banners = defineController(Banner, {
    owns: [ConfigMap],
    async reconcile(banner, ctx) {
      await ctx.apply(ConfigMap, { metadata: { namespace: banner.spec.namespace } });
    },
    finalize: (_banner, ctx) => ctx.wait("Never", "Only the end of the test removes it"),
  });
  const test = operatorTest(defineOperator({ name: "banners", controllers: [banners] }));

  test.concurrent.for([1, 2])(
    "has the cluster to itself, and finds it clean (%i)",
    async (_, { client, namespace, until }) => {
      await client.create(Banner, { metadata: { name: "only" }, spec: { namespace } });
      await until("its child exists", () => client.find(ConfigMap, { namespace, name: "only" }));
    },
  );
});

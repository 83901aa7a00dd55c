import { expect, test } from "vitest";
import { ConfigMap, Deployment, ResourceQuota, Service, ServiceAccount } from "../kinds/index.ts";
import { defineController } from "./define-controller.ts";
import { Bag, deploymentOf, rig, Widget } from "./rig.fixture.ts";

test.each([
  ["a merge patch", (ctx, it) => ctx.patch(ServiceAccount, it, { merge: { metadata: { labels: { hit: "yes" } } } })],
  [
    "a strategic patch",
    (ctx, it) => ctx.patch(ServiceAccount, it, { strategic: { metadata: { labels: { hit: "yes" } } } }),
  ],
  [
    "a JSON patch",
    (ctx, it) => ctx.patch(ServiceAccount, it, { json: [{ op: "add", path: "/metadata/labels", value: {} }] }),
  ],
  ["applyFields", (ctx, it) => ctx.applyFields(ServiceAccount, it, { metadata: { labels: { hit: "yes" } } })],
  ["a delete", (ctx, it) => ctx.delete(ServiceAccount, it)],
])("%s meant for an object never hits its successor, and is no error", async (_, write) => {
  const controller = defineController(Widget, {
    writes: [ServiceAccount],
    async reconcile({ spec }, ctx) {
      const target = await ctx.get(ServiceAccount, "target");
      ctx.status.other = target?.metadata.uid;
      if (target && target.metadata.uid === spec.note) await write(ctx, target);
    },
  });
  const { admin, at, create, edit, read, ready, proxy, until, logs, writes } = await rig(controller);
  const { uid } = (await admin.create(ServiceAccount, { metadata: at("target") })).metadata;
  await create();
  await until("the first is cached", async () => (await read()).status?.other === uid);
  proxy.holdEvents({ resource: "serviceaccounts" });
  await admin.delete(ServiceAccount, at("target"));
  const successor = await admin.create(ServiceAccount, { metadata: at("target") });
  await edit({ note: uid });
  await ready();
  expect(writes("serviceaccounts")).not.toEqual([]);
  expect(await admin.get(ServiceAccount, at("target"))).toEqual(successor);
  expect(logs.filter(({ level }) => level === "error" || level === "warn")).toEqual([]);
});

test("a patch that requires the version runs the pass again on a conflict, with a live view", async () => {
  const controller = defineController(Widget, {
    writes: [ConfigMap],
    async reconcile({ spec }, ctx) {
      const tally = await ctx.get(ConfigMap, "tally");
      ctx.status.other = tally?.data.list;
      if (!spec.note || tally.data.list.includes(spec.note)) return;
      await ctx.patch(
        ConfigMap,
        tally,
        { merge: { data: { list: `${tally.data.list},${spec.note}` } } },
        { ifUnchanged: true },
      );
    },
  });
  const { admin, at, create, edit, read, ready, proxy, until, writes } = await rig(controller);
  await admin.create(ConfigMap, { metadata: at("tally"), data: { list: "one" } });
  await create();
  await until("it is cached", async () => (await read()).status?.other === "one");
  proxy.holdEvents({ resource: "configmaps" });
  await admin.patch(ConfigMap, at("tally"), { merge: { data: { list: "one,two" } } });
  await edit({ note: "three" });
  await ready();
  expect((await admin.get(ConfigMap, at("tally"))).data.list).toBe("one,two,three");
  expect(writes("configmaps")).toEqual(["patch configmaps 409", "patch configmaps 200"]);
});

test("objects that apply fields to one target keep out of each other's way, and rest after a restart", async () => {
  const controller = defineController(Widget, {
    writes: [Deployment],
    async reconcile({ metadata: { name }, spec }, ctx) {
      const target = await ctx.get(Deployment, "target");
      if (!target) return ctx.wait("Missing", "");
      const containers = [{ name: "web", env: [{ name, value: spec.note }] }];
      await ctx.applyFields(Deployment, target, spec.note ? { spec: { template: { spec: { containers } } } } : {});
    },
  });
  const { admin, at, create, edit, ready, start, stop, proxy, passes, until } = await rig(controller);
  const env = async () => (await admin.get(Deployment, at("target"))).spec.template.spec.containers[0].env;
  await admin.create(Deployment, { metadata: at("target"), ...deploymentOf() });
  for (const name of ["a", "b"]) await create(name, { note: "set" }).then(() => ready(name));
  expect((await env()).map(({ name }) => name).sort()).toEqual(["a", "b"]);
  await edit({ note: null });
  await ready();
  expect(await env()).toEqual([{ name: "b", value: "set" }]);

  await stop();
  const before = passes("a") + passes("b");
  proxy.forget();
  await start();
  await until("both have run", () => passes("a") + passes("b") >= before + 2);
  expect(proxy.seen({ write: true })).toEqual([]);
});

test("applyStatus writes the subresource, does not trigger its writer, and repairs drift", async () => {
  const causes = [];
  const controller = defineController(Widget, {
    writes: [{ kind: Service, status: true }],
    async reconcile(_, ctx) {
      causes.push(ctx.cause.type);
      await ctx.applyStatus(Service, await ctx.get(Service, "lb"), {
        loadBalancer: { ingress: [{ hostname: "a.test" }] },
      });
    },
  });
  const { admin, at, create, ready, until, start, passes, writes } = await rig(controller);
  await admin.create(Service, { metadata: at("lb"), spec: { type: "LoadBalancer", ports: [{ port: 80 }] } });
  await start();
  await create();
  await ready();
  await admin.patch(
    Service,
    at("lb"),
    { merge: { status: { loadBalancer: { ingress: null } } } },
    { subresource: "status" },
  );
  await until("it is repaired", () => passes() >= 2);
  expect((await admin.get(Service, at("lb"))).status.loadBalancer.ingress).toEqual([{ hostname: "a.test" }]);
  expect(causes).toEqual(["object", "read"]);
  expect(writes("services")).toEqual(["apply services/status 200", "apply services/status 200"]);
});

test("a value that the server rewrites is applied once, also across a restart, and again after a lost reply", async () => {
  const controller = defineController(Widget, {
    writes: [ResourceQuota],
    async reconcile({ spec }, ctx) {
      const quota = await ctx.get(ResourceQuota, "q");
      await ctx.applyFields(ResourceQuota, quota, { spec: { hard: { memory: `${spec.size}.5Gi` } } });
    },
  });
  const { admin, at, create, edit, ready, start, stop, passes, proxy, until } = await rig(controller);
  await admin.create(ResourceQuota, { metadata: at("q"), spec: {} });
  await start();
  await create();
  await ready();
  const lost = proxy.loseReply(({ verb, body }) => verb === "apply" && body.includes("2.5Gi"));
  await edit({ size: 2 });
  await until(
    "the write has landed",
    async () => (await admin.get(ResourceQuota, at("q"))).spec.hard.memory === "2560Mi",
  );
  await edit({ size: 1 });
  await ready();
  expect([(await admin.get(ResourceQuota, at("q"))).spec.hard.memory, lost.hits.length > 0]).toEqual(["1536Mi", true]);

  await stop();
  const before = passes();
  proxy.forget();
  await start();
  await until("a pass has run", () => passes() > before);
  expect(proxy.seen({ write: true })).toEqual([]);
});

test("applyStatus on a kind with no status subresource says so", async () => {
  const controller = defineController(Widget, {
    writes: [{ kind: Bag, status: true }],
    reconcile: async (_, ctx) => void (await ctx.applyStatus(Bag, await ctx.get(Bag, "b"), { x: 1 })),
  });
  const { admin, at, create, reaches, start } = await rig(controller);
  await admin.create(Bag, { metadata: at("b"), spec: {} });
  await start();
  await create();
  expect((await reaches("Ready", "Retrying")).message).toContain("has no status subresource");
});

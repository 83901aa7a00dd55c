import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connect } from "../client/index.ts";
import { ConfigMap, Namespace, Secret } from "../kinds/index.ts";
import { launchCluster } from "../local/cluster/index.ts";
import { startProxy } from "../local/proxy/index.ts";
import { defineController } from "./define-controller.ts";
import { GROUP, rig, Widget } from "./rig.fixture.ts";

let second;
let far;
beforeAll(async () => {
  second = await launchCluster({ pods: "simulated", apiServerOnly: true });
  far = await connect({ kubeconfig: second.kubeconfig, fieldManager: "someone" });
});
afterAll(async () => {
  await far?.close();
  await second?.stop();
});

const exporter = defineController(Widget, {
  reads: [Secret],
  remote: { owns: [ConfigMap], reads: [Namespace] },
  concurrency: 1,
  async reconcile({ metadata, spec }, ctx) {
    if (!spec.note) return;
    const there = await ctx.cluster(spec.note);
    ctx.status.phase = (await there.get(Namespace, metadata.namespace))?.metadata.labels?.mood;
    for (let n = 0; n < spec.size; n++)
      await there.apply(ConfigMap, { metadata: { name: `${metadata.name}-${n}` }, data: { n: `${n}` } });
    await (await ctx.cluster(spec.note)).prune(ConfigMap);
  },
});

async function linked() {
  const home = await rig(exporter);
  const { admin, at, namespace, defer } = home;
  await far.create(Namespace, { metadata: { name: namespace } });
  const store = (name, kubeconfig) => admin.apply(Secret, { metadata: at(name), stringData: { kubeconfig } });
  /** Writes a Secret that leads to the second cluster through a new proxy. */
  const route = async (name, prepare = () => {}) => {
    const proxy = await startProxy({ kubeconfig: second.kubeconfig });
    defer(async () => (await home.stop()) ?? proxy.close());
    prepare(proxy);
    await store(name, await readFile(proxy.kubeconfig, "utf8"));
    return proxy;
  };
  const exported = async () => (await far.list(ConfigMap, { namespace })).items.map(({ metadata }) => metadata.name);
  return { ...home, store, route, exported };
}

test("a pass reads, watches, applies and prunes in another cluster, and deletion cleans up there", async () => {
  const { admin, at, namespace, create, edit, reaches, ready, read, route, exported, until, start } = await linked();
  await create("a", { note: "far", size: 2 });
  await reaches("Ready", "KubeconfigMissing");
  const proxy = await route("far");
  await ready();
  expect([await exported(), await admin.find(ConfigMap, at("a-0"))]).toEqual([["a-0", "a-1"], undefined]);
  expect((await far.get(ConfigMap, at("a-0"))).metadata.ownerReferences).toBeUndefined();

  await far.patch(ConfigMap, at("a-0"), { merge: { data: { n: "drift" } } });
  await until("drift is repaired", async () => (await far.get(ConfigMap, at("a-0"))).data.n === "0");
  await far.patch(Namespace, { name: namespace }, { merge: { metadata: { labels: { mood: "good" } } } });
  await until("the read is followed", async () => (await read()).status.phase === "good");
  await edit({ size: 1 });
  await ready();
  expect(await exported()).toEqual(["a-0"]);

  await edit({ note: null });
  await until("the connection is closed", () => proxy.connections === 0);
  await start();
  await admin.delete(Widget, at("a"));
  await until("it is gone", async () => !(await admin.find(Widget, at("a"))));
  expect(await exported()).toEqual([]);
});

test("a new kubeconfig replaces the connection, and writes nothing", async () => {
  const { create, ready, route, until, passes } = await linked();
  const old = await route("far");
  await create("a", { note: "far" });
  await ready();
  const before = passes();
  const fresh = await route("far");
  await until("it has moved", () => old.connections === 0 && fresh.connections > 0 && passes() > before);
  expect(fresh.seen({ write: true })).toEqual([]);
});

test("a cluster that hangs holds up no object of another, even with one worker", async () => {
  const { create, edit, ready, reaches, route, until } = await linked();
  const [hanging] = [await route("hangs"), await route("works")];
  await create("a", { note: "hangs" });
  await ready();
  const held = hanging.hold({ write: true });
  await edit({ size: 2 });
  await until("its write hangs", () => held.hits.length === 1);
  await route("silent", (proxy) => proxy.stall({ alsoNew: true }));
  await Promise.all([create("b", { note: "hangs" }), create("c", { note: "silent" })]);
  await Promise.all([create("d", { note: "works" }), create("e")]);
  await Promise.all([ready("d"), ready("e")]);
  expect(held.hits.map(({ open }) => open)).toEqual([true]);
  held.lift();
  await Promise.all([ready("a"), ready("b"), reaches("Ready", "ClusterUnreachable", "c")]);
});

test("an outage shows on the object and clears by itself, and a deletion waits for it", async () => {
  const { admin, at, create, ready, reaches, route, exported, until } = await linked();
  const proxy = await route("far");
  await Promise.all(["a", "b"].map((name) => create(name, { note: "far" }).then(() => ready(name))));
  const outage = proxy.answer({}, { code: 503 });
  proxy.endWatches();
  expect((await reaches("Ready", "ClusterUnreachable")).message).toMatch(/Secret .*\/far cannot be used.*503/);
  await admin.delete(Widget, at("b"));
  await reaches("Ready", "ClusterUnreachable", "b");
  outage.lift();
  await ready();
  await until("b is gone", async () => !(await admin.find(Widget, at("b"))));
  expect(await exported()).toEqual(["a-0"]);
});

test("a namesake's child in the other cluster is not taken", async () => {
  const { at, namespace, create, reaches, route } = await linked();
  await route("far");
  const annotations = {
    [`${GROUP}/owner`]: `Widget.${GROUP}/${namespace}/a`,
    [`${GROUP}/owner-uid`]: "another-clusters",
  };
  await far.create(ConfigMap, { metadata: { ...at("a-0"), annotations } });
  await create("a", { note: "far" });
  await reaches("Ready", "ForeignObject");
});

test.each([
  ["runs a program", { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "true" } }, "exec"],
  ["names a file", { tokenFile: "token.txt" }, "tokenFile"],
])("a kubeconfig that %s stalls its object", async (_, user, word) => {
  const { create, reaches, store, proxy } = await linked();
  await store("bad", await readFile(await proxy.kubeconfigWith({ user }), "utf8"));
  await create("a", { note: "bad" });
  expect((await reaches("Stalled", "InvalidKubeconfig")).message).toContain(word);
});

test("when a kubeconfig leads back to our own cluster, neither side prunes the other's children", async () => {
  const both = defineController(Widget, {
    owns: [ConfigMap],
    reads: [Secret],
    remote: { owns: [ConfigMap] },
    async reconcile(_, ctx) {
      const there = await ctx.cluster("self");
      await ctx.apply(ConfigMap, { metadata: { name: "here" } });
      await there.apply(ConfigMap, { metadata: { name: "there" } });
      await ctx.prune(ConfigMap);
      await there.prune(ConfigMap);
    },
  });
  const { admin, at, create, edit, ready, proxy, start } = await rig(both);
  await admin.create(Secret, {
    metadata: at("self"),
    stringData: { kubeconfig: await readFile(proxy.kubeconfig, "utf8") },
  });
  await create();
  await ready();
  await start();
  await edit({ size: 2 });
  await ready();
  expect(proxy.seen({ verb: "delete" })).toEqual([]);
});

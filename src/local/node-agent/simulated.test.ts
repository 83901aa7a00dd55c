import { expect } from "vitest";
import {
  Deployment,
  Job,
  Lease,
  Node,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  StorageClass,
} from "../../kinds/index.ts";
import { sharedCluster } from "../../testing/cluster.ts";
import { claimOf, conditionOf, mainOf, ready, shell, testOn } from "./bench.fixture.ts";

const test = testOn(sharedCluster).concurrent;
const containers = [shell("", { image: "example.com/anything:1" })];

test("a node is Ready, has no taint and holds a Lease", async ({ bench: { client } }) => {
  const node = await client.get(Node, { name: "node-2" });
  expect(node.spec?.taints).toBeUndefined();
  expect(node.status?.conditions).toContainEqual(expect.objectContaining({ type: "Ready", status: "True" }));
  const lease = await client.get(Lease, { namespace: "kube-node-lease", name: "node-2" });
  expect(lease.spec?.holderIdentity).toBe("node-2");
});

test("a Deployment rolls out, and each pod has an address of its own", async ({ bench }) => {
  const { client, namespace, at } = bench;
  const labels = { app: "web" };
  const spec = {
    replicas: 5,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
  };
  await client.create(Deployment, { metadata: at("web"), spec });
  await bench.until("all are ready", async () => (await client.get(Deployment, at("web"))).status?.readyReplicas === 5);
  const { items } = await client.list(Pod, { namespace });
  expect(new Set(items.map(({ status }) => status?.podIP)).size).toBe(5);
});

test("a pod is initialised, takes a new image and goes when deleted", async ({ bench }) => {
  const pod = await bench.run({ initContainers: [shell("", { name: "init" })], containers });
  expect(pod.status?.initContainerStatuses?.[0]?.state?.terminated).toMatchObject({ exitCode: 0, reason: "Completed" });
  await bench.kubectl(["set", "image", "pod/pod", "main=example.com/anything:2"]);
  const changed = await bench.podWhen((pod) => mainOf(pod)?.restartCount === 1);
  expect(mainOf(changed)).toMatchObject({ image: "example.com/anything:2", ready: true });
  await bench.client.delete(Pod, bench.at("pod"), { gracePeriodSeconds: 3600 });
  await bench.until("the pod has gone", async () => !(await bench.client.find(Pod, bench.at("pod"))));
});

test("a container status that a test writes stands", async ({ bench }) => {
  await bench.run({ containers });
  const json = [{ op: "replace" as const, path: "/status/containerStatuses/0/ready", value: false }];
  await bench.client.patch(Pod, bench.at("pod"), { json }, { subresource: "status" });
  expect(conditionOf(await bench.podWhen((pod) => !ready(pod)), "Ready")?.reason).toBe("ContainersNotReady");
});

test("a Job succeeds", async ({ bench: { client, at, until } }) => {
  const template = { spec: { restartPolicy: "Never" as const, containers } };
  await client.create(Job, { metadata: at("job"), spec: { completions: 2, template } });
  await until("both pods have succeeded", async () => (await client.get(Job, at("job"))).status?.succeeded === 2);
});

test("a claim is bound for its first pod, grows, and its volume is reclaimed", async ({ bench }) => {
  const { client, at, until } = bench;
  const claim = () => client.get(PersistentVolumeClaim, at("data"));
  await client.create(PersistentVolumeClaim, { metadata: at("data"), spec: claimOf("1Gi") });
  const pod = await bench.run({
    containers,
    volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
  });
  const volume = { name: (await claim()).spec?.volumeName ?? "" };
  expect(JSON.stringify((await client.get(PersistentVolume, volume)).spec?.nodeAffinity)).toContain(pod.spec.nodeName);

  await client.patch(PersistentVolumeClaim, at("data"), { merge: { spec: claimOf("1536Mi") } });
  await until("the claim has grown", async () => (await claim()).status?.capacity?.storage === "1536Mi");
  expect((await client.get(PersistentVolume, volume)).spec?.capacity).toEqual({ storage: "1536Mi" });

  await client.delete(Pod, at("pod"));
  await client.delete(PersistentVolumeClaim, at("data"));
  await until("the volume has gone", async () => !(await client.find(PersistentVolume, volume)));
});

test("a claim for a block volume is refused with a reason", async ({ bench }) => {
  await bench.client.create(PersistentVolumeClaim, {
    metadata: bench.at("raw"),
    spec: { ...claimOf("1Gi"), volumeMode: "Block" },
  });
  const device = shell("", { volumeDevices: [{ name: "raw", devicePath: "/dev/raw" }] });
  await bench.run(
    { containers: [device], volumes: [{ name: "raw", persistentVolumeClaim: { claimName: "raw" } }] },
    () => true,
  );
  expect(await bench.event(/ProvisioningFailed/)).toContain("use volumeMode Filesystem");
});

test("a claim of a class with a mistyped parameter is refused with a reason", async ({ bench }) => {
  const name = bench.namespace;
  const parameters = { enforcesize: "true" };
  await bench.client.create(StorageClass, { metadata: { name }, provisioner: "trimtab.local/node", parameters });
  const spec = { ...claimOf("1Gi"), storageClassName: name };
  await bench.client.create(PersistentVolumeClaim, { metadata: bench.at("data"), spec });
  expect(await bench.event(/ProvisioningFailed: Storage/)).toContain("The only parameter is enforceSize");
  await bench.client.delete(StorageClass, { name });
});

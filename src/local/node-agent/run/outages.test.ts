import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { Node, PersistentVolume, PersistentVolumeClaim, Pod, Secret } from "../../../kinds/index.ts";
import { type LocalCluster, startCluster } from "../../cluster/index.ts";
import { claimOf, ended, IDLE, mainOf, program, ready, shell, testOn } from "../bench.fixture.ts";

vi.setConfig({ testTimeout: 180_000 });
let cluster: LocalCluster;
beforeAll(async () => {
  cluster = await startCluster({ pods: "run", nodes: 1 });
  await cluster.pullImage("node:24");
});
afterAll(() => cluster?.stop());
const test = testOn(async () => cluster);

test("pods go on without the API server, and come back from a power cut with their data and true counts", async ({
  bench,
}) => {
  const { client, at } = bench;
  const claim = await client.create(PersistentVolumeClaim, { metadata: at("data"), spec: claimOf("1Gi") });
  await client.create(Secret, { metadata: at("word"), stringData: { word: "run" } });
  // It exits whenever somebody connects. Its hook notes each run, once the node has seen it start.
  const container = program("net.createServer(() => process.exit(1)).listen(7000)", {
    env: [{ name: "WORD", valueFrom: { secretKeyRef: { name: "word", key: "word" } } }],
    lifecycle: { postStart: { exec: { command: ["sh", "-c", "echo $WORD >>/data/runs"] } } },
    volumeMounts: [{ name: "data", mountPath: "/data" }],
  });
  const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "data" } }];
  const [before] = await Promise.all([
    bench.run({ volumes, initContainers: [shell("true", { name: "init" })], containers: [container] }),
    bench.run({ restartPolicy: "Never", containers: [shell(IDLE)] }, ready, "once"),
  ]);
  const volume = await client.get(PersistentVolume, { name: `pvc-${claim.metadata.uid}` });
  const runs = () => readFile(join(volume.spec?.local?.path ?? "", "runs"), "utf8");

  await cluster.fault("kill", "apiserver");
  const knock = ["bash", "-c", `: </dev/tcp/${before.status?.podIP}/7000`];
  await bench.until("the container is told to exit", async () => (await cluster.exec(knock)).code === 0);
  await bench.until("it has run again", async () => (await runs()) === "run\nrun\n");
  await cluster.fault("kill", "node-1");
  await cluster.fault("heal", "apiserver");
  await cluster.fault("heal", "node-1");

  const after = await bench.podWhen((pod) => ready(pod) && mainOf(pod)?.restartCount === 2);
  expect(mainOf(after)?.lastState?.terminated).toMatchObject({ exitCode: 255, reason: "Unknown" });
  expect(after.status?.initContainerStatuses?.[0]?.restartCount).toBe(1);
  expect(after.status?.podIP).not.toBe(before.status?.podIP);
  expect(await runs()).toBe("run\nrun\nrun\n");
  expect((await bench.podWhen(ended, "once")).status?.phase).toBe("Failed");
  expect((await cluster.exec(["ip", "-brief", "link"])).stdout.match(/^pod1-/gm)).toHaveLength(1);
});

test("a node and its pods are Ready again after the control plane has given them up", async ({ bench }) => {
  const { client, at } = bench;
  await bench.run({ containers: [shell(IDLE)] });
  const given = (status: string) => ({ strategic: { status: { conditions: [{ type: "Ready", status }] } } });
  await client.patch(Node, { name: "node-1" }, given("Unknown"), { subresource: "status" });
  await client.patch(Pod, at("pod"), given("False"), { subresource: "status" });
  expect(mainOf(await bench.podWhen(ready))?.restartCount).toBe(0);
  await bench.until("the node is Ready", async () => {
    const { status } = await client.get(Node, { name: "node-1" });
    return status?.conditions?.find(({ type }) => type === "Ready")?.status === "True";
  });
});

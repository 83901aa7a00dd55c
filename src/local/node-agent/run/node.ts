import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Informer } from "../../../cache/informer.ts";
import { Pod } from "../../../kinds/index.ts";
import type { ObjectName } from "../../../schema/object.ts";
import type { Agent } from "../agent.ts";
import { type RunConfig, VOLUMES_FOLDER } from "../config.ts";
import { EventRecorder } from "../events.ts";
import { serveKubeletApi } from "../kubelet-api/server.ts";
import { type BoundPod, isBound } from "../pod.ts";
import { reportPod } from "../pod-report.ts";
import { startProvisioner } from "../provisioner.ts";
import { keepRegistered } from "../registration.ts";
import { retryingQueue } from "../retrying-queue.ts";
import { nodeDisk } from "./node-disk.ts";
import type { NodeContext } from "./pod-context.ts";
import { PodNetwork } from "./pod-network.ts";
import { PodWorker } from "./pod-worker.ts";
import { References } from "./references.ts";
import { snapshotStore } from "./snapshot-store.ts";

/** Is one node of a cluster whose pods really run. */
export async function runNode(agent: Agent, config: RunConfig): Promise<void> {
  const { client, clock, log, signal } = agent;
  const podsFolder = join(config.stateDir, "pods");
  const workers = new Map<string, PodWorker>();
  const wake = (namespace: string | undefined): void => {
    for (const worker of workers.values()) if (worker.pod.metadata.namespace === namespace) worker.wake();
  };

  const network = new PodNetwork(config);
  const disk = nodeDisk(join(config.stateDir, VOLUMES_FOLDER), config.tools);
  const [storage] = await Promise.all([
    startProvisioner(agent, [config.node], disk, snapshotStore(config.snapshotsDir, disk, clock)),
    network.removeStaleLinks(),
    mkdir(podsFolder, { recursive: true }),
  ]);
  storage.claims.subscribe(({ current }) => wake(current?.metadata.namespace));
  storage.volumes.subscribe(({ current }) => wake(current?.spec?.claimRef?.namespace));
  const references = new References(agent, wake);
  const events = new EventRecorder(agent, { component: "kubelet", host: config.node.name });
  const node: NodeContext = { ...agent, config, events, network, references, storage, disk, pulled: new Set() };
  const pods = new Informer(client, Pod, { fieldSelector: `spec.nodeName=${config.node.name}`, log, clock });
  const find = (name: ObjectName): PodWorker | undefined => workers.get(pods.get(name)?.metadata.uid ?? "");
  await Promise.all([references.start(), pods.start(signal), serveKubeletApi(agent, config, find)]);

  const reports = retryingQueue(agent, "report a pod", 8, async (uid) => {
    const worker = workers.get(uid);
    if (worker) await reportPod(agent, worker.pod, worker.facts);
  });
  const admit = (pod: BoundPod): void => {
    const { uid } = pod.metadata;
    const worker = workers.get(uid);
    if (worker) worker.update(pod);
    else workers.set(uid, new PodWorker(node, podsFolder, pod, () => reports.add(uid)));
    reports.add(uid);
  };
  const dismiss = async (uid: string): Promise<void> => {
    const worker = workers.get(uid);
    workers.delete(uid);
    const removed = worker?.remove() ?? rm(join(podsFolder, uid), { recursive: true, force: true });
    await removed.catch((error: unknown) => log.warn("cannot remove a pod's files", { uid, error }));
  };

  for (const { status } of pods.list()) if (status?.podIP) network.addresses.skip(status.podIP);
  pods.subscribe(({ old, current }) => {
    if (old && old.metadata.uid !== current?.metadata.uid) void dismiss(old.metadata.uid);
    if (isBound(current)) admit(current);
  });
  await keepRegistered(agent, config);
  // These are pods that were deleted while the node was off.
  for (const uid of await readdir(podsFolder)) if (!workers.has(uid)) await dismiss(uid);
}

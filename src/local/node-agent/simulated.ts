import { Informer } from "../../cache/informer.ts";
import { Pod } from "../../kinds/index.ts";
import type { Clock } from "../../runtime/clock.ts";
import { keyOf, parseKey } from "../../schema/object.ts";
import { AddressPool } from "./address-pool.ts";
import type { Agent } from "./agent.ts";
import { nodeAddress, type SimulatedConfig } from "./config.ts";
import { hasEnded, isBound, reportedStatuses, timestamp } from "./pod.ts";
import { reportPod } from "./pod-report.ts";
import { type Disk, startProvisioner } from "./provisioner.ts";
import { keepRegistered } from "./registration.ts";
import { retryingQueue } from "./retrying-queue.ts";
import { hasStopped, simulatedContainers } from "./simulated-containers.ts";
import type { SnapshotStore } from "./snapshotter.ts";

const NO_DISK: Disk = {
  pathOf: (volume: string): string => `/simulated/${volume}`,
  provide: async (): Promise<void> => {},
  grow: async (): Promise<void> => {},
  remove: async (): Promise<void> => {},
};

function noCopies(clock: Clock): SnapshotStore {
  return {
    take: async (): Promise<number> => clock.now(),
    fill: async (): Promise<void> => {},
    ids: async (): Promise<string[]> => [],
    remove: async (): Promise<void> => {},
  };
}

/** Stands in for all nodes of a cluster whose pods run nothing. */
export async function simulateNodes(agent: Agent, config: SimulatedConfig): Promise<void> {
  const { client, clock, log, signal } = agent;
  const pods = new Informer(client, Pod, { fieldSelector: "spec.nodeName!=", log, clock });
  const addresses = new AddressPool("10.128.0.1", 2 ** 22);

  const queue = retryingQueue(agent, "report a pod", 16, async (key) => {
    const pod = pods.get(parseKey(key));
    if (!isBound(pod)) return;
    const node = config.nodes.find(({ name }) => name === pod.spec.nodeName);
    const ended = hasEnded(pod.status);
    if (!node || (ended && !pod.metadata.deletionTimestamp)) return;
    await reportPod(agent, pod, {
      hostIP: nodeAddress(node),
      podIP: pod.status?.podIP ?? nextAddress(),
      hasSandbox: !hasStopped(pod),
      containers: ended ? reportedStatuses(pod) : simulatedContainers(pod, timestamp(clock.now())),
      stopped: hasStopped(pod),
    });
  });

  /** The range is so large that an address need not be held: its turn does not come again. */
  function nextAddress(): string {
    const address = addresses.take();
    addresses.release(address);
    return address;
  }

  await startProvisioner(agent, config.nodes, NO_DISK, noCopies(clock));
  await Promise.all([keepRegistered(agent, config), pods.start(signal)]);
  for (const { status } of pods.list()) if (status?.podIP) addresses.skip(status.podIP);
  pods.subscribe(({ current }) => current && queue.add(keyOf(current.metadata)));
}

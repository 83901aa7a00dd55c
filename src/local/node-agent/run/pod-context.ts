import type { Agent } from "../agent.ts";
import type { RunConfig } from "../config.ts";
import type { EventRecorder, Occurrence } from "../events.ts";
import type { BoundPod } from "../pod.ts";
import type { Disk, StorageView } from "../provisioner.ts";
import type { PodNetwork } from "./pod-network.ts";
import type { References } from "./references.ts";

/** What all pods of a node share. */
export interface NodeContext extends Agent {
  readonly config: RunConfig;
  readonly events: EventRecorder;
  readonly network: PodNetwork;
  readonly references: References;
  readonly storage: StorageView;
  readonly disk: Disk;
  /** References of the images that this node has pulled. */
  readonly pulled: Set<string>;
}

/** What the parts of one pod share. */
export interface PodContext {
  readonly node: NodeContext;
  /** The pod's own files. They outlive the agent, but not the pod. */
  readonly folder: string;
  /** The pod as last seen. */
  current(): BoundPod;
  record(occurrence: Occurrence): void;
}

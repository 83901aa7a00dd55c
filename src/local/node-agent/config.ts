/** The JSON file whose path is the node agent's only argument. */
export type AgentConfig = SimulatedConfig | RunConfig;

export interface NodeIdentity {
  readonly name: string;
  /** From 1 to 100. The node's address is 10.244.INDEX.1. */
  readonly index: number;
}

interface BaseConfig {
  readonly version: 1;
  /** The agent is also the storage provisioner, so these must be an administrator's credentials. */
  readonly kubeconfig: string;
  /** What nodes report as their kubelet's version, such as `v1.34.3`. */
  readonly kubernetesVersion: string;
}

/** One process stands in for all nodes, and runs nothing. */
export interface SimulatedConfig extends BaseConfig {
  readonly mode: "simulated";
  readonly nodes: readonly NodeIdentity[];
}

/**
 * One process is one node. It is root of the cluster's user namespace, in PID, mount and network namespaces of its
 * own, with its own /proc and the host's /bin/sh. All paths are absolute, and as the agent sees them.
 */
export interface RunConfig extends BaseConfig {
  readonly mode: "run";
  readonly node: NodeIdentity;
  /**
   * Outlives the agent. Persistent volumes are in its subfolder `VOLUMES_FOLDER`, one folder a volume, and what the
   * agent mounts there outlives it too.
   */
  readonly stateDir: string;
  /** The same for all nodes. It holds the copies behind VolumeSnapshots, and need not exist yet. */
  readonly snapshotsDir: string;
  /** The cluster's network namespace, where pods' links end: a file that `open` turns into that namespace. */
  readonly clusterNetwork: string;
  /** Pods' default gateway: any address that is local to the cluster's network namespace. */
  readonly gateway: string;
  /** The name server of pods, for `CLUSTER_DOMAIN`. */
  readonly dnsAddress: string;
  /** PEM files for the kubelet API. Only a client whose certificate `clientCa` signed is served. */
  readonly tls: { readonly cert: string; readonly key: string; readonly clientCa: string };
  /** The Unix socket that answers `requestImage`. */
  readonly imageSocket: string;
  readonly tools: NodeTools;
}

/** Programs that must start with any environment, an empty one too. */
export interface NodeTools {
  /** Version 0.11 or later, for overlays. */
  readonly bwrap: string;
  readonly ip: string;
  /** This one and the rest are util-linux's. */
  readonly nsenter: string;
  readonly unshare: string;
  readonly mount: string;
  readonly umount: string;
  /** Gives `kubectl exec -t` its terminal. Without it, that alone is refused. */
  readonly script?: string | undefined;
}

export const VOLUMES_FOLDER: string = "volumes";
export const KUBELET_PORT: number = 10250;
export const CLUSTER_DOMAIN: string = "cluster.local";

export function nodeAddress(node: NodeIdentity): string {
  return `10.244.${node.index}.1`;
}

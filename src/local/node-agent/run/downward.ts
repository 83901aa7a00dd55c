import { parseQuantity } from "../../../schema/quantity.ts";
import { type BoundPod, type ContainerSpec, containersOf } from "../pod.ts";
import { NODE_RESOURCES } from "../registration.ts";

type ResourceSelector = NonNullable<
  NonNullable<NonNullable<ContainerSpec["env"]>[number]["valueFrom"]>["resourceFieldRef"]
>;

export interface PodAddresses {
  readonly hostIP: string;
  readonly podIP: string;
}

/** The value of a `fieldRef`. The addresses are known to the environment only, not to volumes. */
export function fieldOf({ metadata, spec }: BoundPod, path: string, addresses?: PodAddresses): string {
  const [, map, key] = /^metadata\.(labels|annotations)(?:\['(.*)'\])?$/.exec(path) ?? [];
  if (map === "labels" || map === "annotations") {
    const entries = new Map(Object.entries(metadata[map] ?? {}));
    if (key !== undefined) return entries.get(key) ?? "";
    return [...entries.keys()]
      .sort()
      .map((name) => `${name}=${JSON.stringify(entries.get(name))}`)
      .join("\n");
  }
  const fields: Record<string, string | undefined> = {
    "metadata.name": metadata.name,
    "metadata.namespace": metadata.namespace,
    "metadata.uid": metadata.uid,
    "spec.nodeName": spec.nodeName,
    "spec.serviceAccountName": spec.serviceAccountName ?? "",
    "status.hostIP": addresses?.hostIP,
    "status.hostIPs": addresses?.hostIP,
    "status.podIP": addresses?.podIP,
    "status.podIPs": addresses?.podIP,
  };
  const value = fields[path];
  if (value === undefined) throw new Error(`unsupported fieldPath: ${path}`);
  return value;
}

/** The value of a `resourceFieldRef`, rounded up. A limit that is not set is what the node has. */
export function resourceOf(pod: BoundPod, selector: ResourceSelector, ownName?: string): string {
  const name = selector.containerName || ownName;
  const container = containersOf(pod.spec).find(({ container }) => container.name === name)?.container;
  if (!container) throw new Error(`container ${name} not found`);
  const [bound, resource = ""] = selector.resource.split(".");
  const { limits, requests } = container.resources ?? {};
  const amount = (bound === "limits" ? (limits?.[resource] ?? NODE_RESOURCES[resource]) : requests?.[resource]) ?? 0;
  // The server stores a divisor that was left out as zero.
  const divisor = parseQuantity(selector.divisor ?? 0, "m") || 1000n;
  return String((parseQuantity(amount, "m") + divisor - 1n) / divisor);
}

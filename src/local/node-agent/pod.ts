import type { Pod } from "../../kinds/index.ts";
import type { Live } from "../../schema/kind.ts";

export type PodSpec = NonNullable<Live<typeof Pod>["spec"]>;
export type PodStatus = NonNullable<Live<typeof Pod>["status"]>;
export type ContainerSpec = PodSpec["containers"][number];
export type ContainerStatus = NonNullable<PodStatus["containerStatuses"]>[number];
export type VolumeSpec = NonNullable<PodSpec["volumes"]>[number];

/** A pod that has been given a node. */
export type BoundPod = Live<typeof Pod> & { readonly spec: PodSpec & { readonly nodeName: string } };

export function isBound(pod: Live<typeof Pod> | undefined): pod is BoundPod {
  return Boolean(pod?.spec?.nodeName);
}

/** A sidecar is an init container that keeps running beside the main ones. */
export type Role = "init" | "sidecar" | "main";

/** Every container of a pod, in the order of their start. */
export function containersOf(spec: PodSpec): { container: ContainerSpec; role: Role }[] {
  return [
    ...(spec.initContainers ?? []).map((container) => ({
      container,
      role: container.restartPolicy === "Always" ? ("sidecar" as const) : ("init" as const),
    })),
    ...spec.containers.map((container) => ({ container, role: "main" as const })),
  ];
}

export function reportedStatuses(pod: BoundPod): ContainerStatus[] {
  return [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
}

export function hasEnded(status: PodStatus | undefined): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

/** Whether a container that exited with this code is started again. */
export function restarts(spec: PodSpec, role: Role, exitCode: number): boolean {
  if (role === "sidecar") return true;
  if (spec.restartPolicy === "Never") return false;
  return exitCode !== 0 || (role === "main" && spec.restartPolicy !== "OnFailure");
}

/** A time as the API server stores it, in whole seconds, so that what was written compares equal to what is read. */
export function timestamp(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, 19)}Z`;
}

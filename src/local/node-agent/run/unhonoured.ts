import { type ContainerSpec, containersOf, type PodSpec, type VolumeSpec } from "../pod.ts";
import { LOWEST_PORT } from "./container-user.ts";

/** Tests for fields that this node ignores, by their path. docs/local-pods.md lists the same paths. */
type Checks<T> = Readonly<Record<string, (subject: T) => unknown>>;

const confines = (profile: { type: string } | undefined): boolean =>
  profile !== undefined && profile.type !== "Unconfined";

export const POD_CHECKS: Checks<PodSpec> = {
  hostNetwork: (spec) => spec.hostNetwork,
  hostPID: (spec) => spec.hostPID,
  hostIPC: (spec) => spec.hostIPC,
  shareProcessNamespace: (spec) => spec.shareProcessNamespace,
  runtimeClassName: (spec) => spec.runtimeClassName,
  resources: (spec) => spec.resources,
  resourceClaims: (spec) => spec.resourceClaims?.length,
  ephemeralContainers: (spec) => spec.ephemeralContainers?.length,
  "securityContext.supplementalGroups": (spec) => spec.securityContext?.supplementalGroups?.length,
  "securityContext.sysctls": (spec) => spec.securityContext?.sysctls?.some(({ name }) => name !== LOWEST_PORT),
  "securityContext.seLinuxOptions": (spec) => spec.securityContext?.seLinuxOptions,
  "securityContext.seccompProfile": (spec) => confines(spec.securityContext?.seccompProfile),
  "securityContext.appArmorProfile": (spec) => confines(spec.securityContext?.appArmorProfile),
};

export const CONTAINER_CHECKS: Checks<ContainerSpec> = {
  stdin: (container) => container.stdin,
  tty: (container) => container.tty,
  volumeDevices: (container) => container.volumeDevices?.length,
  "resources.limits": (container) => Object.keys(container.resources?.limits ?? {}).length,
  "ports.hostPort": (container) => container.ports?.some(({ hostPort }) => hostPort),
  "volumeMounts.mountPropagation": (container) =>
    container.volumeMounts?.some(({ mountPropagation = "None" }) => mountPropagation !== "None"),
  "startupProbe.grpc": (container) => container.startupProbe?.grpc,
  "livenessProbe.grpc": (container) => container.livenessProbe?.grpc,
  "readinessProbe.grpc": (container) => container.readinessProbe?.grpc,
  "securityContext.privileged": (container) => container.securityContext?.privileged,
  "securityContext.allowPrivilegeEscalation": (container) => container.securityContext?.allowPrivilegeEscalation,
  // Every user may listen on a low port anyway.
  "securityContext.capabilities.add": (container) =>
    container.securityContext?.capabilities?.add?.some((name) => name !== "NET_BIND_SERVICE"),
  "securityContext.procMount": (container) => container.securityContext?.procMount === "Unmasked",
  "securityContext.seLinuxOptions": (container) => container.securityContext?.seLinuxOptions,
  "securityContext.seccompProfile": (container) => confines(container.securityContext?.seccompProfile),
  "securityContext.appArmorProfile": (container) => confines(container.securityContext?.appArmorProfile),
};

export const VOLUME_CHECKS: Checks<VolumeSpec> = {
  "emptyDir.sizeLimit": ({ emptyDir }) => emptyDir?.sizeLimit && emptyDir.medium !== "Memory",
  "emptyDir.medium": ({ emptyDir }) => emptyDir?.medium?.startsWith("HugePages"),
};

/** The paths of the fields that this pod sets and the node ignores. */
export function unhonouredFields(spec: PodSpec): string[] {
  const failing = <T>(checks: Checks<T>, subject: T, prefix: string): string[] =>
    Object.entries(checks).flatMap(([path, isSet]) => (isSet(subject) ? [`${prefix}.${path}`] : []));
  return [
    ...failing(POD_CHECKS, spec, "spec"),
    ...containersOf(spec).flatMap(({ container, role }) =>
      failing(
        CONTAINER_CHECKS,
        container,
        `spec.${role === "main" ? "containers" : "initContainers"}{${container.name}}`,
      ),
    ),
    ...(spec.volumes ?? []).flatMap((volume) => failing(VOLUME_CHECKS, volume, `spec.volumes{${volume.name}}`)),
  ];
}

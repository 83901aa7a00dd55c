import { type ContainerSpec, containersOf, type PodSpec } from "../pod.ts";

export interface ContainerUser {
  readonly uid: number;
  readonly gid: number;
  readonly home: string;
}

/** The image's `USER`, and the text of its /etc/passwd and /etc/group. */
export interface ImageAccounts {
  readonly user: string;
  readonly passwd: string;
  readonly group: string;
}

export const LOWEST_PORT: string = "net.ipv4.ip_unprivileged_port_start";

/** Whom a container runs as. Throws, in a kubelet's words, if `runAsNonRoot` forbids it. */
export function userFor(pod: PodSpec, container: ContainerSpec, image: ImageAccounts): ContainerUser {
  const { runAsUser, runAsGroup, runAsNonRoot } = { ...pod.securityContext, ...container.securityContext };
  const [user = "", group] = runAsUser === undefined ? (image.user || "0").split(":") : [String(runAsUser)];
  if (runAsNonRoot && runAsUser === 0) throw new Error("container's runAsUser breaks non-root policy");
  if (runAsNonRoot && user === "0") throw new Error("container has runAsNonRoot and image will run as root");
  if (runAsNonRoot && !isNumber(user)) {
    throw new Error(
      `container has runAsNonRoot and image has non-numeric user (${user}), cannot verify user is non-root`,
    );
  }
  const uid = idOf(user, image.passwd, "/etc/passwd");
  const account = rowsOf(image.passwd).find((row) => row[2] === String(uid));
  const gid = runAsGroup ?? (group ? idOf(group, image.group, "/etc/group") : Number(account?.[3] ?? 0));
  return { uid, gid, home: account?.[5] || "/" };
}

/**
 * The lowest port that a pod may listen on. Under containerd 1.7 it is 1024 for all but root. Root has no right over
 * the pod's network here, so a pod with a container that may be root gets 0.
 */
export function lowestPortFor(pod: PodSpec): number {
  const asked = pod.securityContext?.sysctls?.find(({ name }) => name === LOWEST_PORT)?.value;
  const hasNoRoot = containersOf(pod).every(({ container }) => {
    const { runAsUser, runAsNonRoot } = { ...pod.securityContext, ...container.securityContext };
    return runAsUser || runAsNonRoot;
  });
  if (!hasNoRoot) return 0;
  return asked !== undefined && isNumber(asked) ? Number(asked) : 1024;
}

function isNumber(text: string): boolean {
  return /^\d+$/.test(text);
}

function rowsOf(table: string): string[][] {
  return table.split("\n").map((line) => line.split(":"));
}

function idOf(name: string, table: string, file: string): number {
  const id = isNumber(name) ? name : rowsOf(table).find((row) => row[0] === name)?.[2];
  if (id === undefined) throw new Error(`the image's ${file} has no entry "${name}"`);
  return Number(id);
}

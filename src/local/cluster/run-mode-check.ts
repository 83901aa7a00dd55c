import { readFileSync } from "node:fs";
import { messageOf } from "../../runtime/errors.ts";
import { unprivilegedUser } from "../tools/cluster-user.ts";
import { findDebian } from "../tools/debian.ts";
import { run, utilLinux } from "../tools/host-programs.ts";

/** After `unshare`, makes the namespaces that hold a cluster whose pods run. */
export const NAMESPACE_FLAGS: readonly string[] = [
  "--user",
  "--map-root-user",
  "--net",
  "--pid",
  "--fork",
  "--kill-child",
  "--mount-proc",
];

/** Kernel settings, each with the value at which it forbids those namespaces. */
const BLOCKING_SETTINGS: Readonly<Record<string, string>> = {
  "kernel.apparmor_restrict_unprivileged_userns": "1",
  "kernel.unprivileged_userns_clone": "0",
  "user.max_user_namespaces": "0",
};

function readSetting(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replace(".", "/")}`, "utf8").trim();
  } catch {
    return undefined;
  }
}

export function runModeError(why: string): Error {
  return new Error(`Pods cannot run on this machine: ${why}

"--pods simulated" still works. To run an operator's pods, use an existing cluster (kind, k3s or any other):
  trimtab build --out build
  docker build --tag IMAGE build && docker push IMAGE
  trimtab generate --out deploy --image IMAGE
  kubectl apply --server-side -k deploy
Then apply your objects with kubectl, and reach their Services with "kubectl port-forward".`);
}

/** Throws, with the reason and the way round, if this machine cannot run pods. */
export async function checkRunMode(): Promise<void> {
  try {
    for (const name of ["setpriv", "unshare", "nsenter", "mount", "umount"]) utilLinux(name);
  } catch (error) {
    throw runModeError(messageOf(error));
  }
  try {
    await run([utilLinux("unshare"), ...NAMESPACE_FLAGS, "/bin/sh", "-c", ":"], { ...unprivilegedUser() });
  } catch (error) {
    const setting = Object.entries(BLOCKING_SETTINGS).find(([name, value]) => readSetting(name) === value);
    const cause = setting ? `The sysctl ${setting.join(" is ")}.` : "A container's default profile often forbids them.";
    throw runModeError(
      `an unprivileged user cannot make user, network and PID namespaces. ${cause}\n${messageOf(error)}`,
    );
  }
  const debian = await findDebian();
  if ("lack" in debian) throw runModeError(`its tools and images come from Debian's archive, but ${debian.lack}.`);
}

import { dirname } from "node:path";
import type { Launch } from "./launch.ts";

/** Those of a container runtime's default capabilities that mean something inside a user namespace of one uid. */
const ROOT_CAPABILITIES: readonly string[] = [
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "SETGID",
  "SETUID",
  "SYS_CHROOT",
];

/** The options that make bwrap build this container, in a process that is in the pod's network and IPC namespaces. */
export function bwrapOptions(launch: Launch): string[] {
  const { user, droppedCapabilities: dropped } = launch;
  const capabilities =
    user.uid !== 0 || dropped.includes("ALL") ? [] : ROOT_CAPABILITIES.filter((name) => !dropped.includes(name));
  // The last mount of a path wins, and an outer path sorts before those inside it.
  const mounts = [...new Map(launch.mounts.map((mount) => [mount.target, mount])).values()].sort((a, b) =>
    a.target < b.target ? -1 : 1,
  );
  const options = [
    ["--unshare-user", "--uid", String(user.uid), "--gid", String(user.gid)],
    ["--unshare-pid", "--as-pid-1", "--die-with-parent", "--new-session"],
    ["--unshare-uts", "--hostname", launch.hostname],
    ["--cap-drop", "ALL", ...capabilities.flatMap((name) => ["--cap-add", `CAP_${name}`])],
    ["--overlay-src", launch.root, "--tmp-overlay", "/", "--proc", "/proc", "--dev", "/dev"],
    ...mounts.map(({ path, target }) => ["--dir", dirname(target), "--bind", path, target]),
    ["--dir", launch.workingDir, "--chdir", launch.workingDir],
    // Only now, since mount points are made inside the root and inside other volumes.
    ...mounts.filter(({ readOnly }) => readOnly).map(({ target }) => ["--remount-ro", target]),
    launch.readOnlyRoot ? ["--remount-ro", "/"] : [],
    ["--clearenv"],
    ...[...launch.environment].map(([name, value]) => ["--setenv", name, value]),
  ].flat();
  // bwrap reads these separated by NUL, so one inside a text would begin another option.
  if (options.some((option) => option.includes("\0"))) throw new Error("a path of the container holds a NUL byte");
  return options;
}

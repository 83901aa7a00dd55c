import { mkdir, readFile, readlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Image } from "../../images/image.ts";
import { nodeAddress } from "../config.ts";
import type { ContainerSpec } from "../pod.ts";
import { type ContainerUser, userFor } from "./container-user.ts";
import { type Environment, environmentFor, expand } from "./environment.ts";
import { limitFilesFor } from "./limit-files.ts";
import { hostnameOf, nameFilesFor } from "./name-files.ts";
import type { PodContext } from "./pod-context.ts";
import type { Sandbox } from "./pod-network.ts";
import type { MountSource, PodVolumes } from "./pod-volumes.ts";

/** Where the containers of a pod run. */
export interface Place {
  readonly sandbox: Sandbox;
  readonly volumes: PodVolumes;
}

export interface Mount extends MountSource {
  readonly target: string;
}

/** One run of a container, with every reference resolved. */
export interface Launch {
  readonly root: string;
  readonly readOnlyRoot: boolean;
  readonly command: readonly string[];
  readonly environment: Environment;
  readonly workingDir: string;
  readonly user: ContainerUser;
  /** Names without `CAP_`, or `ALL`. */
  readonly droppedCapabilities: readonly string[];
  readonly hostname: string;
  readonly mounts: readonly Mount[];
  /** The node's side of the container's `terminationMessagePath`. */
  readonly terminationFile: string;
}

const DEFAULT_PATH: string = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const LINK_LIMIT: number = 40;

/** A container's `command` replaces the image's entry point and drops its arguments; `args` replaces those alone. */
export function commandFor(
  { command, args }: Pick<ContainerSpec, "command" | "args">,
  image: Pick<Image, "entrypoint" | "cmd">,
  environment: Environment,
): string[] {
  const expanded = (words: readonly string[] = []): string[] => words.map((word) => expand(word, environment));
  if (command?.length) return [...expanded(command), ...expanded(args)];
  return [...image.entrypoint, ...(args?.length ? expanded(args) : image.cmd)];
}

/** Gathers what a container needs to start. What it throws is the message of a `CreateContainerConfigError`. */
export async function prepareLaunch(
  { node, folder, current }: PodContext,
  { sandbox, volumes }: Place,
  container: ContainerSpec,
  image: Image,
): Promise<Launch> {
  const pod = current();
  const own = await environmentFor(pod, container, {
    addresses: { podIP: sandbox.address, hostIP: nodeAddress(node.config.node) },
    services: node.references.services(),
    read: node.references.readerFor(pod.metadata.namespace),
  });
  const table = async (path: string): Promise<string> =>
    readFile(join(image.root, await resolveInImage(image.root, path)), "utf8").catch(() => "");
  const accounts = { user: image.user, passwd: await table("/etc/passwd"), group: await table("/etc/group") };
  const user = userFor(pod.spec, container, accounts);
  const command = commandFor(container, image, own);
  if (command.length === 0) throw new Error("no command specified");
  const hostname = hostnameOf(pod);
  const environment = new Map([
    ["PATH", DEFAULT_PATH],
    ["HOSTNAME", hostname],
    ["HOME", user.home],
    ...Object.entries(image.env),
    ...own,
  ]);
  for (const [name, value] of environment) {
    if (value.includes("\0")) throw new Error(`the value of environment variable ${name} holds a NUL byte`);
  }

  const readOnlyRoot = container.securityContext?.readOnlyRootFilesystem ?? false;
  const files = join(folder, "containers", container.name);
  await mkdir(files, { recursive: true });
  const terminationFile = join(files, "termination-log");
  await writeFile(terminationFile, "");
  const mounts: Mount[] = [
    { target: "/dev/shm", path: volumes.sharedMemory, readOnly: false },
    { target: container.terminationMessagePath ?? "/dev/termination-log", path: terminationFile, readOnly: false },
  ];
  for (const [name, text] of Object.entries(nameFilesFor(pod, sandbox.address, node.config.dnsAddress))) {
    await writeFile(join(files, name), text);
    mounts.push({ target: `/etc/${name}`, path: join(files, name), readOnly: readOnlyRoot });
  }
  const cgroup = join(files, "cgroup");
  await mkdir(cgroup, { recursive: true });
  for (const [name, text] of Object.entries(limitFilesFor(container))) await writeFile(join(cgroup, name), text);
  mounts.push({ target: "/sys/fs/cgroup", path: cgroup, readOnly: true });
  for (const { name, mountPath, readOnly = false, subPath = "", subPathExpr } of container.volumeMounts ?? []) {
    const source = await volumes.sourceOf(name, subPathExpr ? expand(subPathExpr, own) : subPath);
    mounts.push({ target: mountPath, path: source.path, readOnly: readOnly || source.readOnly });
  }
  const resolved = mounts.map(async (mount) => ({ ...mount, target: await resolveInImage(image.root, mount.target) }));
  return {
    root: image.root,
    readOnlyRoot,
    command,
    environment,
    workingDir: await resolveInImage(image.root, container.workingDir || image.workingDir),
    user,
    droppedCapabilities: container.securityContext?.capabilities?.drop ?? [],
    hostname,
    mounts: await Promise.all(resolved),
    terminationFile,
  };
}

/** Follows the image's symbolic links as a container would. bwrap follows absolute ones, like /var/run, on the node. */
async function resolveInImage(root: string, path: string): Promise<string> {
  const ahead = path.split("/");
  let resolved = "/";
  for (let links = 0, part = ahead.shift(); part !== undefined; part = ahead.shift()) {
    resolved = join(resolved, part);
    const link = resolved === "/" ? undefined : await readlink(join(root, resolved)).catch(() => undefined);
    if (link === undefined) continue;
    if (++links > LINK_LIMIT) throw new Error(`too many symbolic links in ${path}`);
    resolved = link.startsWith("/") ? "/" : dirname(resolved);
    ahead.unshift(...link.split("/"));
  }
  return resolved;
}

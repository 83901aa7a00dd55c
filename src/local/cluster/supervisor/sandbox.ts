import { join } from "node:path";
import { messageOf } from "../../../runtime/errors.ts";
import {
  CLUSTER_DOMAIN,
  type NodeIdentity,
  nodeAddress,
  type RunConfig,
  VOLUMES_FOLDER,
} from "../../node-agent/config.ts";
import { unprivilegedUser } from "../../tools/cluster-user.ts";
import { type Command, findProgram, run, SYSTEM_PATH, utilLinux } from "../../tools/host-programs.ts";
import { CONTROL_PLANE_ADDRESS, DNS_ADDRESS, layoutOf, POD_RANGE, SERVICE_RANGE } from "../plan.ts";
import { NAMESPACE_FLAGS, runModeError } from "../run-mode-check.ts";
import { writeShared } from "../work-folder.ts";
import { clusterEnvironment, type Daemon, type DaemonSpec } from "./daemon.ts";

export const HOLDER: string = "relay";

/** The private user, network, PID and mount namespaces of a cluster whose pods run. */
export class Sandbox {
  /** Put before a command, runs it as root of these namespaces. */
  readonly enter: Command;
  readonly #work: string;

  /** The process that makes the namespaces. When it ends, the kernel kills all that is in them. */
  static holder(work: string): DaemonSpec {
    const { libexec, relaySocket } = layoutOf(work);
    const relay = ["node", join(libexec, "relay.mjs"), relaySocket];
    return { name: HOLDER, command: [utilLinux("unshare"), ...NAMESPACE_FLAGS, "tini", "--", ...relay], wrappers: 1 };
  }

  constructor(work: string, { pid }: Daemon) {
    this.#work = work;
    // The holder's outer process is in all the namespaces but the PID one, which it made for its children.
    const namespaces = ["--user", "--net", "--mount", `--pid=/proc/${pid}/ns/pid_for_children`];
    this.enter = [utilLinux("nsenter"), `--target=${pid}`, ...namespaces, "--preserve-credentials"];
  }

  run(command: Command, input?: string): Promise<string> {
    const options = { ...unprivilegedUser(), env: clusterEnvironment(this.#work), input, label: command[0] };
    return run([...this.enter, ...command], options);
  }

  /** Makes the cluster's network namespace a router, and joins a network namespace for each node to it. */
  async buildNetwork(nodes: readonly NodeIdentity[]): Promise<void> {
    const { config } = layoutOf(this.#work);
    const search = ["default.svc.", "svc.", ""].map((start) => start + CLUSTER_DOMAIN).join(" ");
    writeShared(join(config, "resolv.conf"), `nameserver ${DNS_ADDRESS}\nsearch ${search}\noptions ndots:5\n`);
    writeShared(join(config, "nsswitch.conf"), "hosts: files dns\n");
    try {
      await this.run(["sh", "-e"], [this.#routerScript(), ...nodes.map((node) => this.#nodeScript(node))].join(""));
    } catch (error) {
      throw runModeError(`the kernel must offer veth devices and nftables to a user namespace. ${messageOf(error)}`);
    }
  }

  nodeDaemon(node: NodeIdentity, agent: Command): DaemonSpec {
    // Of the cluster's mounts only the volume folders are shared, and they must stay so.
    const namespaces = ["--pid", "--fork", "--kill-child", "--mount-proc", "--propagation=unchanged"];
    const network = [utilLinux("nsenter"), `--net=${this.#networkFile(node.name)}`];
    const command: Command = [...this.enter, ...network, utilLinux("unshare"), ...namespaces, "tini", "--", ...agent];
    return { name: node.name, command, wrappers: 2 };
  }

  nodeFolder(node: NodeIdentity): string {
    return join(layoutOf(this.#work).data, node.name);
  }

  nodeSettings(node: NodeIdentity): Omit<RunConfig, "version" | "kubeconfig" | "kubernetesVersion"> {
    const { config, libexec, imageSocket, data } = layoutOf(this.#work);
    return {
      mode: "run",
      node,
      stateDir: this.nodeFolder(node),
      snapshotsDir: join(data, "snapshots"),
      clusterNetwork: this.#networkFile("cluster"),
      gateway: CONTROL_PLANE_ADDRESS,
      dnsAddress: DNS_ADDRESS,
      tls: { cert: join(config, "kubelet.crt"), key: join(config, "kubelet.key"), clientCa: join(config, "ca.crt") },
      imageSocket,
      tools: {
        bwrap: join(libexec, "bwrap"),
        ip: join(libexec, "ip"),
        nsenter: utilLinux("nsenter"),
        unshare: utilLinux("unshare"),
        mount: utilLinux("mount"),
        umount: utilLinux("umount"),
        script: findProgram("script", SYSTEM_PATH),
      },
    };
  }

  #networkFile(name: string): string {
    return join(layoutOf(this.#work).data, `${name}.net`);
  }

  /**
   * Addresses that nothing holds are routed to a link that leads nowhere. A packet needs some route to reach the
   * hooks where kube-proxy rewrites it or a fault drops it. Redirects are off because every link is point to point.
   */
  #routerScript(): string {
    const file = this.#networkFile("cluster");
    return `
: > ${file}
${utilLinux("mount")} --no-mtab --bind /proc/self/ns/net ${file}
echo 1 > /proc/sys/net/ipv4/ip_forward
for links in all default; do
  echo 0 > /proc/sys/net/ipv4/conf/$links/rp_filter
  echo 0 > /proc/sys/net/ipv4/conf/$links/send_redirects
done
nft list tables
ip -batch - <<END
link set lo up
address add ${CONTROL_PLANE_ADDRESS}/32 dev lo
address add ${DNS_ADDRESS}/32 dev lo
link add nowhere type veth peer name nowhere-end
link set nowhere up
link set nowhere-end up
route add ${SERVICE_RANGE} dev nowhere src ${CONTROL_PLANE_ADDRESS}
route add ${POD_RANGE} dev nowhere src ${CONTROL_PLANE_ADDRESS}
END
`;
  }

  /**
   * The namespace is held by a file, so a node keeps its address and link through a power cycle. It keeps the volumes
   * that it has mounted because their folder is shared with the cluster's mount namespace, which the host's is not.
   */
  #nodeScript(node: NodeIdentity): string {
    const file = this.#networkFile(node.name);
    const volumes = join(this.nodeFolder(node), VOLUMES_FOLDER);
    return `
mkdir -p ${volumes}
${utilLinux("mount")} --no-mtab --bind --make-shared ${volumes} ${volumes}
: > ${file}
${utilLinux("unshare")} --net=${file} true
ip -batch - <<END
link add ${node.name} type veth peer name eth0 netns ${file}
link set ${node.name} up
route add ${nodeAddress(node)}/32 dev ${node.name} src ${CONTROL_PLANE_ADDRESS}
END
${utilLinux("nsenter")} --net=${file} ip -batch - <<END
link set lo up
address add ${nodeAddress(node)}/32 dev eth0
link set eth0 up
route add default via ${CONTROL_PLANE_ADDRESS} dev eth0 onlink
END
`;
  }
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { Socket } from "node:net";
import { AddressPool } from "../address-pool.ts";
import type { RunConfig } from "../config.ts";
import { firstLine } from "./pipes.ts";
import { runTool } from "./tool.ts";

/** The namespaces that the containers of a pod share. */
export interface Sandbox {
  readonly address: string;
  /** A process in the pod's network and IPC namespaces. */
  readonly pid: number;
  /** Connects to a port on the pod's own loopback. */
  connect(port: number): Promise<Socket>;
  close(): Promise<void>;
}

/** The setting belongs to the new network namespace. */
const HOLDER: string = 'echo "$0" >/proc/sys/net/ipv4/ip_unprivileged_port_start; echo ready; read -r _';

/** A process cannot change its network namespace from JavaScript, so a child connects and hands the socket over. */
const DIALER: string = `
const dial = ([host, ...others], first) => {
  const socket = require("node:net").connect(Number(process.argv[1]), host).pause();
  socket.on("connect", () => process.send("", socket, () => process.disconnect()));
  socket.on("error", (error) => others.length ? dial(others, error) : process.send(first.message, () => process.disconnect()));
};
dial(["127.0.0.1", "::1"]);`;

/** Gives each pod of a node a network namespace, with a routed link into the cluster's. */
export class PodNetwork {
  readonly addresses: AddressPool;
  readonly #config: RunConfig;
  readonly #cluster: string;
  readonly #linkPrefix: string;

  constructor(config: RunConfig) {
    this.#config = config;
    this.addresses = new AddressPool(`10.244.${config.node.index}.2`, 253);
    this.#cluster = `/proc/${process.pid}/fd/${openSync(config.clusterNetwork, "r")}`;
    this.#linkPrefix = `pod${config.node.index}-`;
  }

  /** The kernel keeps a dead pod's namespace, and so its link, for as long as a socket in it has unsent data. */
  async removeStaleLinks(): Promise<void> {
    const listing = await this.#ip(this.#cluster, ["link show type veth"]);
    for (const [link] of listing.matchAll(new RegExp(`\\b${this.#linkPrefix}\\d+(?=@)`, "g"))) await this.#unlink(link);
  }

  async createSandbox(lowestPort: number): Promise<Sandbox> {
    const { tools, gateway } = this.#config;
    const address = this.addresses.take();
    const link = `${this.#linkPrefix}${address.split(".")[3]}`;
    const holder = spawn(tools.unshare, ["--net", "--ipc", "/bin/sh", "-c", HOLDER, String(lowestPort)], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    const pid = holder.pid ?? 0;
    const namespace = `/proc/${pid}/ns/net`;
    const close = async (): Promise<void> => {
      await this.#unlink(link);
      holder.stdin.destroy();
      this.addresses.release(address);
    };
    try {
      await once(holder, "spawn");
      await firstLine(holder.stdout);
      await this.#ip(this.#cluster, [
        `link add ${link} up type veth peer name eth0 netns ${pid}`,
        `route replace ${address}/32 dev ${link}`,
      ]);
      await this.#ip(namespace, [
        "link set lo up",
        `address add ${address}/32 dev eth0`,
        "link set eth0 up",
        `route add default via ${gateway} dev eth0 onlink`,
      ]);
    } catch (error) {
      await close();
      throw error;
    }
    return { address, pid, close, connect: (port: number): Promise<Socket> => this.#dial(namespace, port) };
  }

  #ip(namespace: string, commands: readonly string[]): Promise<string> {
    const { nsenter, ip } = this.#config.tools;
    return runTool(nsenter, [`--net=${namespace}`, ip, "-batch", "-"], `${commands.join("\n")}\n`);
  }

  async #unlink(link: string): Promise<void> {
    // It fails only when the link has gone with its namespace.
    await this.#ip(this.#cluster, [`link delete ${link}`]).catch(() => {});
  }

  #dial(namespace: string, port: number): Promise<Socket> {
    const args = [`--net=${namespace}`, process.execPath, "-e", DIALER, String(port)];
    return new Promise<Socket>((resolve, reject) => {
      spawn(this.#config.tools.nsenter, args, { env: {}, stdio: ["ignore", "ignore", "inherit", "ipc"] })
        .on("message", (problem, handle) =>
          handle instanceof Socket ? resolve(handle) : reject(new Error(String(problem))),
        )
        .on("error", reject)
        .on("close", () => reject(new Error("The pod's network is gone")));
    });
  }
}

import { realpathSync, statSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { messageOf } from "../../runtime/errors.ts";
import { cached, digestOf, type InstallOptions } from "./cache.ts";
import { barrierOn } from "./cluster-user.ts";
import { condaFolder } from "./conda.ts";
import { debianFolder, throughOwnLoader } from "./debian.ts";
import { type Command, isProgram, run } from "./host-programs.ts";
import * as pinned from "./pinned.ts";

/** Programs by name, each as the words that start it. The cluster's user can run them all. */
export type Programs = Readonly<Record<string, Command>>;

export interface Wanted {
  readonly pods: "simulated" | "run";
  readonly apiServerOnly: boolean;
  readonly oldEtcd: boolean;
}

/** The program of that name in the folder that `KUBEBUILDER_ASSETS` names, if it is there. */
async function asset(name: string, options: InstallOptions): Promise<Command | undefined> {
  const assets = process.env.KUBEBUILDER_ASSETS;
  if (!assets) return undefined;
  if (!statSync(assets, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`KUBEBUILDER_ASSETS is ${assets}, which is not a folder. Correct it or unset it.`);
  }
  if (!["kube-apiserver", "etcd", "kubectl"].some((each) => isProgram(resolve(assets, each)))) {
    throw new Error(
      `KUBEBUILDER_ASSETS is ${assets}, which has no kube-apiserver, etcd or kubectl. Correct it or unset it.`,
    );
  }
  if (!isProgram(resolve(assets, name))) return undefined;
  const path = realpathSync(resolve(assets, name));
  if (!barrierOn(path)) return [path];
  const build = async (folder: string): Promise<void> => {
    await mkdir(folder);
    await copyFile(path, join(folder, basename(path)));
  };
  const entry = { name: `asset-${digestOf([path, statSync(path).ctimeMs])}`, title: `a copy of ${path}`, build };
  return [join(await cached(entry, options), basename(path))];
}

async function etcd({ oldEtcd }: Wanted, options: InstallOptions): Promise<Command> {
  if (!oldEtcd) {
    const given = await asset("etcd", options);
    if (given) return given;
    try {
      return throughOwnLoader(await debianFolder(pinned.DEBIAN_ETCD, options), "usr/bin/etcd");
    } catch (error) {
      options.signal?.throwIfAborted();
      options.onProgress?.(`Using etcd 3.4, which cannot serve streaming lists. ${messageOf(error).split("\n")[0]}`);
    }
  }
  return [join(await condaFolder(pinned.CONDA_ETCD, options), "bin/etcd")];
}

async function node(options: InstallOptions): Promise<Command> {
  if (!barrierOn(process.execPath)) return [process.execPath];
  return [join(await condaFolder(pinned.nodePackages(pinned.NODE_VERSION), options), "bin/node")];
}

/** Finds or installs what a cluster runs. */
export async function installPrograms(wanted: Wanted, options: InstallOptions): Promise<Programs> {
  const programs: Record<string, Command> = {};
  const kubernetes = ["kube-apiserver", "kubectl"];
  if (!wanted.apiServerOnly) kubernetes.push("kube-controller-manager", "kube-scheduler");
  if (wanted.pods === "run") kubernetes.push("kube-proxy");
  for (const name of kubernetes) {
    programs[name] = (await asset(name, options)) ?? [join(await condaFolder(pinned.KUBERNETES, options), "bin", name)];
  }
  programs.etcd = await etcd(wanted, options);
  if (!wanted.apiServerOnly) programs.node = await node(options);
  if (wanted.pods === "run") {
    const podTools = await condaFolder(pinned.POD_TOOLS, options);
    for (const name of ["coredns", "bwrap", "tini"]) programs[name] = [join(podTools, "bin", name)];
    // The host's may be missing or too old for kube-proxy, and run mode needs Debian's archive for its images anyway.
    const networkTools = await debianFolder(pinned.NETWORK_TOOLS, options);
    programs.ip = throughOwnLoader(networkTools, "usr/bin/ip");
    programs.nft = throughOwnLoader(networkTools, "usr/sbin/nft");
    programs.psql = [join(await condaFolder(pinned.postgresPackages(pinned.PSQL_VERSION), options), "bin/psql")];
  }
  return programs;
}

/** Such as `v1.34.3`. */
export async function kubernetesVersionOf(programs: Programs): Promise<string> {
  const apiServer = programs["kube-apiserver"];
  const said = process.env.KUBEBUILDER_ASSETS && apiServer ? await run([...apiServer, "--version"]) : "";
  return /v\d+\.\d+\.\d+/.exec(said)?.[0] ?? `v${pinned.KUBERNETES_VERSION}`;
}

import { realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { loadImage } from "../images/load.ts";
import { pullImage } from "../images/pull.ts";
import { SYSTEM_PATH } from "../tools/host-programs.ts";
import { type ClusterState, clearFolder, kubeconfigIn, readState } from "./cluster-folder.ts";
import { askStatus, askSupervisor, type Status } from "./control.ts";
import { execInCluster } from "./exec.ts";
import type { LocalCluster } from "./local-cluster.ts";
import { layoutOf } from "./plan.ts";
import { stopSupervisor } from "./stop.ts";
import { isOwnWorkFolder } from "./work-folder.ts";

export interface Running {
  readonly state: ClusterState;
  readonly status: Status;
}

async function findRunning(dir: string): Promise<Running | undefined> {
  const state = readState(dir);
  const status = state && isOwnWorkFolder(state.work) ? await askStatus(state.work) : undefined;
  return state && status?.phase === "ready" && status.dir === realpathSync(dir) ? { state, status } : undefined;
}

function notRunning(dir: string): Error {
  return new Error(`No cluster is running in ${dir}. Start one with "trimtab cluster up --dir ${dir}".`);
}

export async function requireRunning(dir: string): Promise<Running> {
  const running = await findRunning(dir);
  if (!running) throw notRunning(dir);
  return running;
}

export async function findCluster(dir: string): Promise<LocalCluster | undefined> {
  const running = await findRunning(dir);
  return running && handleFor(running.state, running.status);
}

/** The cluster that runs in `dir`, whichever process started it. Throws if there is none. */
export async function openCluster(dir: string): Promise<LocalCluster> {
  const { state, status } = await requireRunning(dir);
  return handleFor(state, status);
}

export function handleFor(state: ClusterState, { dir, pods, nodes }: Status): LocalCluster {
  const { work } = state;
  const layout = layoutOf(work);
  const withPods = async (what: string): Promise<Status> => {
    if (pods !== "run")
      throw new Error(`${what} needs a cluster started with "--pods run". The one in ${dir} only simulates pods.`);
    const status = await askStatus(work);
    if (!status) throw notRunning(dir);
    return status;
  };
  return {
    dir,
    pods,
    nodes,
    kubeconfig: kubeconfigIn(dir),
    env: {
      KUBECONFIG: kubeconfigIn(dir),
      KUBECACHEDIR: join(work, "kubectl-cache"),
      PATH: `${layout.bin}${delimiter}${process.env.PATH || SYSTEM_PATH}`,
    },
    exec: async (command, options = {}) => execInCluster({ state, status: await withPods("exec") }, command, options),
    async forward(target) {
      await withPods("forward");
      // Loaded late, with the client and the kinds, which no other use of a cluster needs.
      const { forwardService } = await import("./forward.ts");
      return forwardService(work, target);
    },
    async fault(fault, target, { oneWay = false } = {}) {
      if (!(await askSupervisor(work, { action: "fault", fault, target, oneWay }))) throw notRunning(dir);
    },
    async loadImage(reference, recipe) {
      await withPods("loadImage");
      await loadImage(layout.images, reference, recipe);
    },
    async pullImage(reference) {
      await withPods("pullImage");
      await pullImage(layout.images, reference, {});
    },
    async stop() {
      await stopSupervisor(work);
      clearFolder(dir, state);
    },
  };
}

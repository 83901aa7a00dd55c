import { join } from "node:path";
import { type LocalCluster, launchCluster, openCluster, type PodMode } from "../local/cluster/index.ts";

const clusters: Map<PodMode, Promise<LocalCluster>> = new Map();

async function obtain(pods: PodMode): Promise<LocalCluster> {
  const { TRIMTAB_TEST_CLUSTER: given, TRIMTAB_TEST_RUN_FOLDER: run, TRIMTAB_TEST_RUN_PID: pid } = process.env;
  const running = given ? await openCluster(given) : undefined;
  if (running?.pods === pods) return running;
  const sharing = run && pid ? { dir: join(run, pods), ownerPid: Number(pid), reuse: true } : {};
  return launchCluster({ pods, ...sharing });
}

/**
 * A three-node cluster, started on first use. With `trimtab/testing/setup` as Vitest's `globalSetup` there is one for
 * each mode in the whole run; without it, one for each test file. It stops by itself, so do not stop or break it.
 * `TRIMTAB_TEST_CLUSTER` names the folder of a running cluster to use instead, for tests that ask for its mode.
 */
export function sharedCluster({
  pods = "simulated",
}: {
  readonly pods?: PodMode | undefined;
} = {}): Promise<LocalCluster> {
  const cluster = clusters.get(pods) ?? obtain(pods);
  clusters.set(pods, cluster);
  return cluster;
}

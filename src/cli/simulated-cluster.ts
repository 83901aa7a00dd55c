import { basename, dirname, resolve } from "node:path";

/** Whether a kubeconfig is a simulated local cluster's. A server on 127.0.0.1 proves nothing, since a tunnel to production is one too. */
export async function isSimulated(kubeconfig: string | undefined = process.env.KUBECONFIG): Promise<boolean> {
  if (!kubeconfig) return false;
  const { findCluster } = await import("../local/cluster/open.ts");
  const cluster = await findCluster(dirname(resolve(kubeconfig))).catch(() => undefined);
  return cluster?.pods === "simulated" && basename(kubeconfig) === basename(cluster.kubeconfig);
}

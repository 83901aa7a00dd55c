import { connect } from "../../client/index.ts";
import { Service, type ServiceSpec } from "../../kinds/index.ts";
import { CLUSTER_DOMAIN } from "../node-agent/config.ts";
import type { Forward, ForwardTarget } from "./local-cluster.ts";
import { layoutOf } from "./plan.ts";
import { relayPort } from "./relay/dial.ts";

/** The port to dial. A headless Service's name leads straight to its pods, so there it is the pods' own. */
export function portToDial(
  { clusterIP, ports = [] }: ServiceSpec,
  { namespace, service, port }: ForwardTarget,
): number {
  const tcp = ports.filter(({ protocol }) => protocol === "TCP");
  const [chosen, ...others] = tcp.filter((each) => port === undefined || port === each.port || port === each.name);
  if (!chosen || others.length > 0) {
    const offered = tcp.map((each) => (each.name ? `${each.port} (${each.name})` : each.port)).join(", ") || "none";
    const trouble = port === undefined ? "needs a port to be chosen" : `has no TCP port ${port}`;
    throw new Error(`Service ${namespace}/${service} ${trouble}. It has: ${offered}.`);
  }
  return clusterIP === "None" && typeof chosen.targetPort === "number" ? chosen.targetPort : chosen.port;
}

export async function forwardService(work: string, target: ForwardTarget): Promise<Forward> {
  const { namespace, service, localPort = 0 } = target;
  const { adminKubeconfig, relaySocket } = layoutOf(work);
  const client = await connect({ kubeconfig: adminKubeconfig });
  const found = await client.find(Service, { namespace, name: service }).finally(() => client.close());
  if (!found) throw new Error(`There is no Service ${namespace}/${service}.`);
  const address = { host: `${service}.${namespace}.svc.${CLUSTER_DOMAIN}`, port: portToDial(found.spec, target) };
  return relayPort(relaySocket, localPort, address).catch((cause: unknown) => {
    throw new Error(`Cannot listen on local port ${localPort}`, { cause });
  });
}

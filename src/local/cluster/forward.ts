import { CLUSTER_DOMAIN } from "../node-agent/config.ts";
import type { AdminApi } from "./admin-api.ts";
import type { Forward, ForwardTarget } from "./local-cluster.ts";
import { relayPort } from "./relay/dial.ts";

interface ServiceSpec {
  readonly clusterIP?: string;
  readonly ports?: readonly { name?: string; port: number; targetPort: number | string; protocol: string }[];
}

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

export async function forwardService(api: AdminApi, relaySocket: string, target: ForwardTarget): Promise<Forward> {
  const { namespace, service, localPort = 0 } = target;
  const { code, body } = await api(
    `/api/v1/namespaces/${encodeURIComponent(namespace)}/services/${encodeURIComponent(service)}`,
  );
  const spec = code === 200 ? (JSON.parse(body) as { spec?: ServiceSpec }).spec : undefined;
  if (!spec) {
    throw new Error(
      code < 500
        ? `There is no Service ${namespace}/${service}.`
        : `Cannot read Service ${namespace}/${service} (${code}).`,
    );
  }
  const address = { host: `${service}.${namespace}.svc.${CLUSTER_DOMAIN}`, port: portToDial(spec, target) };
  return relayPort(relaySocket, localPort, address).catch((cause: unknown) => {
    throw new Error(`Cannot listen on local port ${localPort}`, { cause });
  });
}

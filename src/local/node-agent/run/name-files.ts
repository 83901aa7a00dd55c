import { CLUSTER_DOMAIN } from "../config.ts";
import type { BoundPod } from "../pod.ts";

function shortName({ spec, metadata }: BoundPod): string {
  return (spec.hostname ?? metadata.name).slice(0, 63).replace(/[-.]+$/, "");
}

function fullName(pod: BoundPod): string | undefined {
  const { subdomain } = pod.spec;
  return subdomain ? `${shortName(pod)}.${subdomain}.${pod.metadata.namespace}.svc.${CLUSTER_DOMAIN}` : undefined;
}

export function hostnameOf(pod: BoundPod): string {
  return (pod.spec.setHostnameAsFQDN && fullName(pod)) || shortName(pod);
}

/** The files that every container of a pod gets in /etc, by name. */
export function nameFilesFor(pod: BoundPod, podIP: string, dnsAddress: string): Record<string, string> {
  return { hostname: `${hostnameOf(pod)}\n`, hosts: hosts(pod, podIP), "resolv.conf": resolverConfig(pod, dnsAddress) };
}

function hosts(pod: BoundPod, podIP: string): string {
  const rows = [
    ["# Kubernetes-managed hosts file."],
    ["127.0.0.1", "localhost"],
    ["::1", "localhost ip6-localhost ip6-loopback"],
    ["fe00::0", "ip6-localnet"],
    ["fe00::0", "ip6-mcastprefix"],
    ["fe00::1", "ip6-allnodes"],
    ["fe00::2", "ip6-allrouters"],
    [podIP, fullName(pod), shortName(pod)],
    ...(pod.spec.hostAliases ?? []).map(({ ip, hostnames = [] }) => [ip, ...hostnames]),
  ];
  return rows.map((row) => `${row.filter(Boolean).join("\t")}\n`).join("");
}

function resolverConfig({ spec, metadata }: BoundPod, dnsAddress: string): string {
  const { nameservers = [], searches = [], options = [] } = spec.dnsConfig ?? {};
  const inCluster = spec.dnsPolicy !== "None" && spec.dnsPolicy !== "Default";
  const domains = [`${metadata.namespace}.svc.${CLUSTER_DOMAIN}`, `svc.${CLUSTER_DOMAIN}`, CLUSTER_DOMAIN];
  const search = new Set([...(inCluster ? domains : []), ...searches]);
  const servers = new Set([...(inCluster ? [dnsAddress] : []), ...nameservers]);
  const settings = new Map<string | undefined, string>(inCluster ? [["ndots", "ndots:5"]] : []);
  for (const { name, value } of options) settings.set(name, value ? `${name}:${value}` : `${name}`);
  return [
    search.size > 0 ? `search ${[...search].join(" ")}\n` : "",
    ...[...servers].map((server) => `nameserver ${server}\n`),
    settings.size > 0 ? `options ${[...settings.values()].join(" ")}\n` : "",
  ].join("");
}

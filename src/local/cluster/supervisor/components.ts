import { join } from "node:path";
import { CLUSTER_DOMAIN } from "../../node-agent/config.ts";
import type { Command } from "../../tools/host-programs.ts";
import { CONTROL_PLANE_ADDRESS, DNS_ADDRESS, layoutOf, type Plan, SERVICE_RANGE } from "../plan.ts";

/**
 * etcd listens on Unix sockets, so it takes no port and no other user can reach it. It wants them named like a host
 * and port, and makes them in its working folder.
 */
export function etcdCommand({ work }: Plan): Command {
  return [
    "env",
    `--chdir=${layoutOf(work).data}`,
    "etcd",
    "--data-dir=etcd",
    "--listen-client-urls=unix://etcd:2379",
    "--advertise-client-urls=unix://etcd:2379",
    "--listen-peer-urls=unix://etcd:2380",
    "--unsafe-no-fsync",
    // The only member waits out part of an election time-out before it leads.
    "--heartbeat-interval=20",
    "--election-timeout=100",
  ];
}

export function etcdSocket(work: string): string {
  return join(layoutOf(work).data, "etcd:2379");
}

export function apiServerCommand({ work, pods, apiServerOnly, apiServerFlags }: Plan, port: number): Command {
  const { config } = layoutOf(work);
  const flags = [
    `--etcd-servers=unix://${etcdSocket(work)}`,
    `--secure-port=${port}`,
    ...(pods === "run"
      ? ["--bind-address=0.0.0.0", `--advertise-address=${CONTROL_PLANE_ADDRESS}`]
      : ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]),
    `--service-cluster-ip-range=${SERVICE_RANGE}`,
    `--tls-cert-file=${config}/apiserver.crt`,
    `--tls-private-key-file=${config}/apiserver.key`,
    `--client-ca-file=${config}/ca.crt`,
    `--service-account-issuer=https://kubernetes.default.svc.${CLUSTER_DOMAIN}`,
    `--service-account-key-file=${config}/service-accounts.key`,
    `--service-account-signing-key-file=${config}/service-accounts.key`,
    `--kubelet-certificate-authority=${config}/ca.crt`,
    `--kubelet-client-certificate=${config}/system.crt`,
    `--kubelet-client-key=${config}/system.key`,
    "--kubelet-preferred-address-types=InternalIP",
    "--authorization-mode=RBAC",
    "--allow-privileged=true",
    // With no controller manager, no namespace gets the default account that this plugin would wait for.
    ...(apiServerOnly ? ["--disable-admission-plugins=ServiceAccount"] : []),
  ];
  const nameOf = (flag: string): string | undefined => flag.split("=")[0];
  const replaced = new Set(apiServerFlags.map(nameOf));
  return ["kube-apiserver", ...flags.filter((flag) => !replaced.has(nameOf(flag))), ...apiServerFlags];
}

/** No port and no election, and none of the throttling that protects a shared API server. */
function loneClientFlags(work: string): string[] {
  return [
    `--kubeconfig=${layoutOf(work).systemKubeconfig}`,
    "--secure-port=0",
    "--leader-elect=false",
    "--kube-api-qps=500",
    "--kube-api-burst=1000",
  ];
}

export function controllerManagerCommand({ work }: Plan): Command {
  const { config, data } = layoutOf(work);
  return [
    "kube-controller-manager",
    ...loneClientFlags(work),
    `--root-ca-file=${config}/ca.crt`,
    `--service-account-private-key-file=${config}/service-accounts.key`,
    `--cluster-signing-cert-file=${config}/ca.crt`,
    `--cluster-signing-key-file=${config}/ca.key`,
    `--flex-volume-plugin-dir=${data}/volume-plugins`,
  ];
}

export function schedulerCommand({ work }: Plan): Command {
  return ["kube-scheduler", ...loneClientFlags(work)];
}

/** One kube-proxy serves all nodes, whose packets all cross the cluster's network namespace. It must name some Node. */
export function kubeProxyCommand({ work, nodes }: Plan): Command {
  return [
    "kube-proxy",
    `--kubeconfig=${layoutOf(work).systemKubeconfig}`,
    `--hostname-override=${nodes[0]?.name}`,
    "--proxy-mode=nftables",
    `--nodeport-addresses=${CONTROL_PLANE_ADDRESS}/32`,
    // Zero leaves each of these alone. They belong to the host.
    "--conntrack-max-per-core=0",
    "--conntrack-tcp-timeout-established=0",
    "--conntrack-tcp-timeout-close-wait=0",
    "--oom-score-adj=0",
  ];
}

/** The cluster has no way out, so every name outside it is unknown. */
export function corefile(work: string): string {
  return `${CLUSTER_DOMAIN} in-addr.arpa {
  bind ${DNS_ADDRESS}
  errors
  kubernetes {
    kubeconfig ${layoutOf(work).systemKubeconfig}
    pods insecure
  }
}
. {
  bind ${DNS_ADDRESS}
  template ANY ANY {
    rcode NXDOMAIN
  }
}
`;
}

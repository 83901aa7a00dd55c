import type { Operator } from "../../operator/define-operator.ts";
import { hasVersions } from "../../schema/versions.ts";

/** The API groups that are written to on the way from a ClusterServiceVersion to a pod that answers. */
const START_GROUPS: readonly string[] = [
  "",
  "apiextensions.k8s.io",
  "apps",
  "coordination.k8s.io",
  "discovery.k8s.io",
  "operators.coreos.com",
  "rbac.authorization.k8s.io",
];

export interface InstallMode {
  readonly type: "OwnNamespace" | "SingleNamespace" | "MultiNamespace" | "AllNamespaces";
  readonly supported: boolean;
}

/** The OperatorGroups that the operator works in. Throws if there is none. */
export function installModesFor({ kinds, controllers, webhooks }: Operator): InstallMode[] {
  // A CRD has one conversion webhook, and two copies would both reconcile a cluster-scoped object.
  const sole =
    kinds.find(hasVersions) ?? controllers.find(({ primary }) => primary.kind.scope === "Cluster")?.primary.kind;
  // OLM's configurations spare nothing, so such a webhook must not reach the operator's own namespace.
  const blocking = webhooks.filter(
    ({ kind, failurePolicy }) => failurePolicy === "Fail" && START_GROUPS.includes(kind.group),
  );
  const stuck = blocking.find(({ kind }) => sole || kind.scope === "Cluster");
  if (stuck) {
    const why = stuck.kind.scope === "Cluster" ? "" : `, and ${sole?.kind} needs an install in all namespaces`;
    throw new Error(
      `The webhook ${stuck.name} could keep the operator's own pods from starting: OLM exempts no ${stuck.kind.kind} ` +
        `from it${why}. Give it failurePolicy: "Ignore", or use another format.`,
    );
  }
  return [
    { type: "OwnNamespace", supported: !sole && blocking.length === 0 },
    { type: "SingleNamespace", supported: !sole },
    { type: "MultiNamespace", supported: !sole },
    { type: "AllNamespaces", supported: blocking.length === 0 },
  ];
}

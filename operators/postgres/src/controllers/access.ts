import type { Context } from "trimtab";
import { type PolicyRule, Role, RoleBinding, ServiceAccount } from "trimtab/kinds";
import { childNames, claimName, memberNames } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { metadataFor } from "./labels.ts";

const WATCH: string[] = ["get", "list", "watch"];

/** Gives the agents an account that reaches this cluster's objects, each by its name, and no others. */
export async function applyAccess(
  cluster: Cluster,
  pods: number,
  ctx: Context<typeof PostgresCluster, { owns: [typeof ServiceAccount, typeof Role, typeof RoleBinding] }>,
): Promise<void> {
  const names = childNames(cluster.metadata.name);
  const members = memberNames(cluster.metadata.name, pods);
  const rule = (group: string, resource: string, resourceNames: string[], verbs: string[]): PolicyRule => ({
    apiGroups: [group],
    resources: [resource],
    resourceNames,
    verbs,
  });
  const metadata = metadataFor(cluster, names.agent);
  await ctx.apply(ServiceAccount, { metadata: { ...metadata, annotations: cluster.spec.serviceAccountAnnotations } });
  await ctx.apply(Role, {
    metadata,
    rules: [
      rule("coordination.k8s.io", "leases", [names.record], [...WATCH, "patch"]),
      rule("", "services", [names.readWrite], ["get", "patch"]),
      rule("", "configmaps", [names.plan], WATCH),
      rule("", "secrets", [names.internal], WATCH),
      rule("", "pods", members, [...WATCH, "patch"]),
      rule("", "persistentvolumeclaims", members.map(claimName), ["get"]),
    ],
  });
  await ctx.apply(RoleBinding, {
    metadata,
    roleRef: { apiGroup: Role.group, kind: Role.kind, name: names.agent },
    subjects: [{ kind: ServiceAccount.kind, name: names.agent, namespace: cluster.metadata.namespace }],
  });
}

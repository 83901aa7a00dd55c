import type { Declaration } from "./declaration.ts";
import type { Controller } from "./define-controller.ts";

export interface Grant {
  readonly rule: { apiGroups: string[]; resources: string[]; verbs: string[]; resourceNames?: string[] };
  /** Needed in these namespaces only. Without it: wherever the operator watches. */
  readonly namespaces?: readonly string[] | undefined;
  /** Only a ClusterRole can grant it. */
  readonly clusterScoped: boolean;
}

/** Events about objects that have no namespace are kept here. */
export const CLUSTER_EVENTS_NAMESPACE: string = "default";

const READ: readonly string[] = ["get", "list", "watch"];

/** Every right that the runtime and the context use on behalf of a controller. */
export function grantsFor(controller: Controller): Grant[] {
  const { primary, owns, reads, writes } = controller;
  const grants: Grant[] = [grant(primary, READ)];
  // A child that no owner reference can reach brings a finalizer, even without `finalize`.
  if (controller.finalize || owns.length + controller.remote.owns.length > 0) grants.push(grant(primary, ["patch"]));
  if (controller.managesStatus) grants.push(grant(primary, ["patch"], "status"));
  // Some clusters demand this of whoever sets blockOwnerDeletion.
  if (owns.length > 0) grants.push(grant(primary, ["update"], "finalizers"));
  for (const owned of owns) grants.push(grant(owned, [...READ, "create", "patch", "delete"]));
  for (const read of reads) grants.push(grant(read, READ));
  for (const written of writes) {
    grants.push(grant(written, [...READ, "patch", "delete"]));
    if (written.status) grants.push(grant(written, ["patch"], "status"));
  }
  grants.push({
    rule: { apiGroups: ["events.k8s.io"], resources: ["events"], verbs: ["create", "patch"] },
    namespaces: primary.kind.scope === "Cluster" ? [CLUSTER_EVENTS_NAMESPACE] : primary.namespaces,
    clusterScoped: false,
  });
  for (const { apiGroups, resources, verbs, resourceNames, namespaces, clusterScoped } of controller.permissions) {
    const names = resourceNames && { resourceNames: [...resourceNames] };
    const rule = { apiGroups: [...apiGroups], resources: [...resources], verbs: [...verbs], ...names };
    grants.push({ rule, namespaces, clusterScoped: clusterScoped ?? false });
  }
  return grants;
}

function grant({ kind, namespaces }: Declaration, verbs: readonly string[], subresource?: string): Grant {
  const resource = subresource ? `${kind.plural}/${subresource}` : kind.plural;
  return {
    rule: { apiGroups: [kind.group], resources: [resource], verbs: [...verbs] },
    namespaces,
    clusterScoped: kind.scope === "Cluster",
  };
}

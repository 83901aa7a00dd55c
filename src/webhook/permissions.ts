import type { Grant } from "../controller/permissions.ts";
import { CustomResourceDefinition, Secret } from "../kinds/index.ts";
import { crdNameOf, type Kind } from "../schema/kind.ts";
import { hasVersions } from "../schema/versions.ts";
import { bundleHoldersOf } from "./certificates/bundles.ts";
import { type Host, reachesAll, type Site, servesWebhooks, serviceOf } from "./site.ts";

const KEEP: readonly string[] = ["get", "list", "watch", "patch"];

/** Every right that serving webhooks and migrating stored objects take. */
export function webhookGrantsFor(host: Host, site: Site, issuesCertificates: boolean): Grant[] {
  const reads = host.webhooks.flatMap((webhook) => webhook.reads);
  const grants = reads.map(({ kind, namespaces }): Grant => ({ ...grant(kind, ["get", "list"]), namespaces }));
  if (servesWebhooks(host) && issuesCertificates) {
    // It creates the Secret by an apply, which unlike a POST names it to the authorizer.
    const secret = grant(Secret, [...KEEP, "create"], { name: serviceOf(host, site).name });
    grants.push({ ...secret, namespaces: [site.namespace] });
    for (const { kind, name } of bundleHoldersOf(host, site)) grants.push(grant(kind, KEEP, { name }));
  }
  for (const kind of host.kinds.filter(hasVersions)) {
    const name = crdNameOf(kind);
    grants.push(grant(CustomResourceDefinition, ["get"], { name }));
    if (!reachesAll(kind, site)) continue;
    grants.push(grant(CustomResourceDefinition, ["patch"], { name, subresource: "status" }));
    grants.push(grant(kind, ["get", "list", "patch"]));
    if (kind.definition.managesStatus) grants.push(grant(kind, ["patch"], { subresource: "status" }));
  }
  return grants;
}

function grant(kind: Kind, verbs: readonly string[], { name, subresource }: Record<string, string> = {}): Grant {
  const resources = [subresource ? `${kind.plural}/${subresource}` : kind.plural];
  const rule = { apiGroups: [kind.group], resources, verbs: [...verbs], ...(name && { resourceNames: [name] }) };
  return { rule, clusterScoped: kind.scope === "Cluster" };
}

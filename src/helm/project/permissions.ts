import type { Manifest } from "../../client/manifests.ts";
import type { Permission } from "../../controller/define-controller.ts";
import { isJsonObject } from "../../runtime/json.ts";
import type { Kind } from "../../schema/kind.ts";
import { mergeRules, type PolicyRule } from "../../toolchain/manifests/rules.ts";
import { TRIAL } from "./trials.ts";

const RBAC: string = "rbac.authorization.k8s.io";

/**
 * What it takes to make the chart's roles and bindings, and to answer its lookups. Kubernetes lets an account grant
 * what it holds, so the operator holds that. With `escalate` in its place, any spec could make any role.
 */
export function permissionsFor(objects: readonly Manifest[], lookedUp: readonly Kind[]): Permission[] {
  const rbac = objects.filter(({ apiVersion }) => apiVersion.startsWith(`${RBAC}/`));
  const reads = (scope: string): PolicyRule[] =>
    lookedUp
      .filter((kind) => kind.scope === scope)
      .map(({ group, plural }) => ({ apiGroups: [group], resources: [plural], verbs: ["get", "list"] }));
  const needs = (kind: string): PolicyRule[] => [
    ...rbac.filter((object) => object.kind === kind).flatMap(rulesToMake),
    ...rbac.filter((object) => object.kind === `${kind}Binding`).flatMap((binding) => rulesToBind(binding, rbac)),
  ];
  const everywhere = mergeRules([...needs("ClusterRole"), ...reads("Cluster")]);
  const inNamespaces = mergeRules([...needs("Role"), ...reads("Namespaced")], everywhere);
  return [...inNamespaces, ...everywhere.map((rule) => ({ ...rule, clusterScoped: true }))];
}

function rulesToMake({ rules, aggregationRule }: Manifest): PolicyRule[] {
  const listed = Array.isArray(rules) ? rules.filter(isJsonObject) : [];
  // An operator cannot declare that it holds these.
  if (aggregationRule || listed.some(({ nonResourceURLs }) => nonResourceURLs)) {
    return [{ apiGroups: [RBAC], resources: ["clusterroles"], verbs: ["bind", "escalate"] }];
  }
  return listed.map((rule) => {
    const names = textsIn(rule.resourceNames);
    const resourceNames = names.some((name) => name.includes(TRIAL)) ? undefined : names;
    return {
      apiGroups: textsIn(rule.apiGroups),
      resources: textsIn(rule.resources),
      verbs: textsIn(rule.verbs),
      resourceNames,
    };
  });
}

function rulesToBind({ roleRef }: Manifest, rbac: readonly Manifest[]): PolicyRule[] {
  if (!isJsonObject(roleRef)) return [];
  if (rbac.some(({ kind, metadata }) => kind === roleRef.kind && metadata?.name === roleRef.name)) return [];
  const resources = [roleRef.kind === "Role" ? "roles" : "clusterroles"];
  // A role that is named after the release, and that no trial made, cannot be named here.
  if (String(roleRef.name).includes(TRIAL)) return [];
  return [{ apiGroups: [RBAC], resources, resourceNames: [String(roleRef.name)], verbs: ["bind"] }];
}

function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.map((item) => String(item ?? "")) : [];
}

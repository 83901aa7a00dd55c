import type { Operator } from "../../operator/define-operator.ts";
import type { CustomKind } from "../../schema/define-kind.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { labelsFor, type Manifest } from "./manifest.ts";
import { RBAC_GROUP } from "./rbac.ts";

/**
 * Which built-in roles take them in. None unless asked: whoever writes an object borrows the operator's rights, so
 * installing an operator must not hand those to everyone who has `edit`.
 */
export type Aggregation = "none" | "view" | "edit";

const READ: readonly string[] = ["get", "list", "watch"];

/** The ClusterRoles by which people read, and write, one kind. Like its CRD, they are shared by an operator's copies. */
export function userRolesFor(kind: CustomKind, operator: Operator, aggregation: Aggregation = "none"): Manifest[] {
  const definitions = [kind.definition, ...kind.definition.versions.map((each) => each.kind.definition)];
  const has = {
    status: definitions.some(({ managesStatus }) => managesStatus),
    scale: definitions.some(({ scale }) => scale),
  };
  const rule = (verbs: readonly string[], subresource?: keyof typeof has): object[] => {
    const resources = [subresource ? `${kind.plural}/${subresource}` : kind.plural];
    return !subresource || has[subresource] ? [{ apiGroups: [kind.group], resources, verbs }] : [];
  };
  const role = (suffix: string, into: Aggregation | false, rules: object[]): Manifest => {
    // `view` and `edit` stand for rights within namespaces. Kubernetes passes `view` on to `edit`, and that to `admin`.
    const joins = into && kind.scope === "Namespaced" && { [`${RBAC_GROUP}/aggregate-to-${into}`]: "true" };
    const metadata = { name: `${crdNameOf(kind)}-${suffix}`, labels: { ...labelsFor(operator), ...joins } };
    return { apiVersion: `${RBAC_GROUP}/v1`, kind: "ClusterRole", metadata, rules };
  };
  return [
    role("viewer", aggregation !== "none" && "view", [
      ...rule(READ),
      ...rule(["get"], "status"),
      ...rule(["get"], "scale"),
    ]),
    role("editor", aggregation === "edit" && "edit", [
      ...rule([...READ, "create", "update", "patch", "delete", "deletecollection"]),
      ...rule(["get"], "status"),
      ...rule(["get", "update", "patch"], "scale"),
    ]),
  ];
}

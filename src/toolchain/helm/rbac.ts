import type { Operator } from "../../operator/define-operator.ts";
import type { CustomKind } from "../../schema/define-kind.ts";
import type { Placement } from "../manifests/manifest.ts";
import { accessFor, accountFor, boundRoleFor } from "../manifests/rbac.ts";
import { mergeRules, type PolicyRule } from "../manifests/rules.ts";
import { userRolesFor } from "../manifests/user-roles.ts";
import { CERT_MANAGER, RELEASE_NAMESPACE, releasePlacement, selectorText, WATCHED_NAMESPACE } from "./release.ts";
import { Block, ifSet, when } from "./template.ts";

/** The operator's account, with rights that follow the chart's values as they follow the flags in other formats. */
export function rbacTemplateFor(operator: Operator): unknown[] {
  const account = accountFor(operator, releasePlacement(operator));
  return [
    { ...account, metadata: { ...account.metadata, annotations: ifSet(".Values.serviceAccount.annotations") } },
    ...when("not .Values.watchNamespaces", rolesFor(operator, undefined)),
    ...when(".Values.watchNamespaces", rolesFor(operator, [WATCHED_NAMESPACE])),
  ];
}

function rolesFor(operator: Operator, watchNamespaces: readonly string[] | undefined): unknown[] {
  const accessWith = (more: Partial<Placement>): Map<string | undefined, readonly PolicyRule[]> => {
    const placement = releasePlacement(operator, { watchNamespaces, certManager: true, ...more });
    return new Map(accessFor(operator, placement).map(({ namespace, rules }) => [namespace, rules]));
  };
  const least = accessWith({});
  const issuing = accessWith({ certManager: false });
  const selecting = watchNamespaces ? least : accessWith({ watchNamespaceSelector: {} });
  return [...new Set([least, issuing, selecting].flatMap((each) => [...each.keys()]))].flatMap(
    (namespace): unknown[] => {
      const always = least.get(namespace) ?? [];
      const rules = [
        ...always,
        ...when(`not ${CERT_MANAGER}`, mergeRules(issuing.get(namespace) ?? [], always)),
        ...when(selectorText(operator, "watchNamespaceSelector"), mergeRules(selecting.get(namespace) ?? [], always)),
      ];
      const role = (suffix?: string): unknown[] =>
        boundRoleFor(operator, releasePlacement(operator), { namespace, rules }, suffix);
      // The release's namespace may also be a watched one, or one that a declaration names.
      if (namespace === WATCHED_NAMESPACE) return [new Block("range .Values.watchNamespaces", role(":watched"))];
      return role(namespace === undefined || namespace === RELEASE_NAMESPACE ? "" : ":declared");
    },
  );
}

export function userRolesTemplateFor(operator: Operator, kinds: readonly CustomKind[]): unknown[] {
  const roles = kinds.flatMap((kind) => {
    const [plain, viewed] = [userRolesFor(kind, operator), userRolesFor(kind, operator, "view")];
    return userRolesFor(kind, operator, "edit").map((role, index) => {
      const labels = Object.entries(role.metadata.labels ?? {}).map(([key, value]) => {
        if (plain[index]?.metadata.labels?.[key]) return [key, value];
        const modes = viewed[index]?.metadata.labels?.[key] ? '"view" "edit"' : '"edit"';
        return [key, new Block(`if has .Values.userRoles.aggregate (list ${modes})`, value)];
      });
      return { ...role, metadata: { ...role.metadata, labels: Object.fromEntries(labels) } };
    });
  });
  return when(".Values.userRoles.create", roles);
}

import { expect } from "vitest";
import { ClusterRole, ClusterRoleBinding, CoreEvent, Namespace, RoleBinding } from "../../../kinds/index.ts";
import { ALL_VERBS, clinicTest } from "../clinic.fixture.ts";
import { render } from "../render.ts";

const test = clinicTest();
const FORBIDDEN = ["missing-rbac:forbidden", "pending:missing-rbac < missing-rbac"];

test.concurrent("a refusal in an Event gives the verb, resource, namespace and rule, and stops counting once granted", async ({
  clinic,
}) => {
  await clinic.install({ without: ["children"] });
  await clinic.grant(`${clinic.id}-read`, [{ ...clinic.rules.children, verbs: ["get"] }]);
  await clinic.run();
  await clinic.gadget();
  const report = await clinic.finds(FORBIDDEN);
  expect(report.findings[0].summary).toContain(`may not create configmaps in the namespace ${clinic.namespace}.`);
  expect(report.findings[0].cures[0].text).toContain(
    '{"apiGroups":[""],"resources":["configmaps"],"verbs":["create"]}',
  );
  await clinic.cure(report, "missing-rbac");
  await clinic.finds([]);
});

test.concurrent("an operator that may not write a status is found out, though it says nothing", async ({ clinic }) => {
  await clinic.install({ without: ["status", "events"] });
  await clinic.run();
  await clinic.gadget();
  const report = await clinic.finds(FORBIDDEN);
  expect(report.findings[0].summary).toContain(`gadgets.${clinic.group}/status across the cluster`);
  await clinic.cure(report, "missing-rbac");
  await clinic.finds([]);
});

test.concurrent("an operator that has lost its binding is still found by its name", async ({ clinic }) => {
  await clinic.install();
  await clinic.admin.delete(ClusterRoleBinding, { name: clinic.id });
  await clinic.gadget();
  const { findings } = await clinic.finds(["missing-rbac:forbidden", ...FORBIDDEN]);
  expect(findings[0].summary).toContain(`may not list and watch gadgets.${clinic.group} across the cluster`);
});

test.concurrent("a finalizer whose operator lost its binding with the namespace gets a cure that works there", async ({
  clinic,
}) => {
  const { admin, namespace, id } = clinic;
  await Promise.all([clinic.installCrd(), clinic.deploy({ env: [{ name: "WATCH_NAMESPACE", value: namespace }] })]);
  await clinic.grant(id, Object.values(clinic.rules), namespace);
  const stop = await clinic.run({ watch: namespace });
  const { metadata } = await clinic.gadget();
  await clinic.reconciled();
  await stop();
  await Promise.all([admin.delete(RoleBinding, { namespace, name: id }), admin.delete(clinic.Gadget, metadata)]);
  await admin.delete(Namespace, { name: namespace });
  await clinic.run({ watch: namespace });

  await clinic.cure(
    await clinic.finds(["missing-rbac:forbidden", "stuck-deletion:missing-rbac < missing-rbac"]),
    "missing-rbac",
  );
  await clinic.gone(clinic.Gadget, metadata);
  await clinic.finds([]);
});

test.concurrent("a made-up refusal gets no command that would raise the operator's rights", async ({ clinic }) => {
  const { namespace, deployment } = clinic;
  await clinic.install();
  const user = `system:serviceaccount:${deployment.namespace}:${deployment.name}`;
  const message = `x is forbidden: User "${user}" cannot impersonate resource "users" in API group "" at the cluster scope`;
  await clinic.admin.create(CoreEvent, {
    metadata: { namespace, name: "a" },
    involvedObject: { namespace },
    type: "Warning",
    message,
  });
  const { findings } = await clinic.finds(["missing-rbac:forbidden"]);
  expect(findings[0].cures).toMatchObject([{ commands: [], risk: expect.stringContaining("act as other users") }]);
});

test.concurrent("an operator that is cluster-admin is found, and the cure takes that away", async ({ clinic }) => {
  await Promise.all([clinic.installCrd(), clinic.deploy(), clinic.bind(`${clinic.id}-admin`, "cluster-admin")]);
  const report = await clinic.finds(["broad-rbac:admin"]);
  await clinic.grant(clinic.id, Object.values(clinic.rules));
  await clinic.cure(report, "broad-rbac");
  await clinic.finds([]);
});

test.concurrent("wildcards and ways to escalate are named, and the cure keeps the rest of each rule", async ({
  clinic,
}) => {
  const { id, group } = clinic;
  const rbac = ["rbac.authorization.k8s.io"];
  const limited = { apiGroups: rbac, resources: ["clusterroles"], resourceNames: ["view"], verbs: ["bind"] };
  // The names of roles are free text.
  const odd = `${id} it's $(exit 1) "odd" \u001b[31m`;
  await clinic.install();
  await clinic.grant(`${id}-wide`, [{ apiGroups: [group], resources: ["*"], verbs: ["*"] }]);
  await clinic.grant(odd, [
    { apiGroups: rbac, resources: ["clusterroles"], verbs: ["get", "escalate", "bind"] },
    limited,
    { apiGroups: [""], resources: ["users"], verbs: ["impersonate"] },
    { apiGroups: [""], resources: ["pods", "pods/exec", "serviceaccounts/token"], verbs: ["create"] },
  ]);
  const report = await clinic.finds(["broad-rbac:escalation", "broad-rbac:wildcard"]);
  const text = render(report);
  for (const power of [
    "put any right into a role",
    "bind roles",
    "act as other users",
    "get a token",
    "run commands in any pod",
    "covers all verbs and resources",
  ]) {
    expect(text).toContain(power);
  }
  expect(text).not.toContain("\u001b");

  for (const finding of report.findings) await clinic.cure({ findings: [finding] }, "broad-rbac");
  expect((await clinic.finds([])).notes).toContainEqual(expect.stringContaining("can run pods in every namespace"));
  expect((await clinic.admin.get(ClusterRole, { name: odd })).rules).toEqual([
    { apiGroups: rbac, resources: ["clusterroles"], verbs: ["get"] },
    limited,
    { apiGroups: [""], resources: ["pods"], verbs: ["create"] },
  ]);
  expect((await clinic.admin.get(ClusterRole, { name: `${id}-wide` })).rules).toEqual([
    {
      apiGroups: [group],
      resources: ["gadgets", "gadgets/status", "gadgets/finalizers"],
      verbs: [...ALL_VERBS, "deletecollection"],
    },
  ]);
});

import { expect } from "vitest";
import { Namespace, Pod, ResourceQuota } from "../../../src/kinds/index.ts";
import { clinicTest } from "../../../src/toolchain/doctor/clinic.fixture.ts";
import { gadgetCrd } from "../../../src/toolchain/doctor/foreign-operator.fixture.ts";

const test = clinicTest();
const WAITS = "pending:operator-down < operator-down";
const NOT_WATCHED = ["no-operator:not-watched", "pending:no-operator < no-operator"];

test.concurrent("pods that a quota refuses are named", async ({ clinic }) => {
  const quota = await clinic.admin.create(ResourceQuota, {
    metadata: { namespace: clinic.home, name: "none" },
    spec: { hard: { pods: "0" } },
  });
  await clinic.install();
  const report = await clinic.finds(["operator-down:pods-refused"]);
  expect(report.findings[0].details).toEqual([expect.stringContaining("ResourceQuota")]);
  await clinic.admin.delete(ResourceQuota, quota.metadata);
  await clinic.finds([]);
});

test.concurrent("a container that is killed for memory, or is not ready, is told apart", async ({ clinic }) => {
  await clinic.install();
  const { metadata, status } = await clinic.pod();
  const report = (more) =>
    clinic.admin.patch(
      Pod,
      metadata,
      { merge: { status: { containerStatuses: [{ ...status.containerStatuses[0], ...more }] } } },
      { subresource: "status" },
    );
  await report({ ready: false });
  await clinic.finds(["operator-down:not-ready"]);
  await clinic.finds(["operator-down:starting"], { graceMs: 600_000 });

  // Simulated nodes limit no memory, so this is what a kubelet would report.
  const lastState = { terminated: { exitCode: 137, reason: "OOMKilled" } };
  await report({ ready: false, restartCount: 4, state: { waiting: { reason: "CrashLoopBackOff" } }, lastState });
  expect((await clinic.finds(["operator-down:crash-loop"])).findings[0].summary).toContain("running out of memory");
  await clinic.change({
    template: { spec: { containers: [{ name: "manager", resources: { limits: { memory: "1Gi" } } }] } },
  });
  await clinic.finds([]);
});

test.concurrent("a namespace and an object that lack the labels of the scope get them from the cure", async ({
  clinic,
}) => {
  await clinic.install({
    container: { args: ["--watch-namespace-selector=team=shop", "--watch-selector=shard in (a)"] },
  });
  await clinic.gadget();
  await clinic.cure(await clinic.finds(NOT_WATCHED), "no-operator");
  expect((await clinic.admin.get(Namespace, { name: clinic.namespace })).metadata.labels.team).toBe("shop");
  await clinic.cure(await clinic.finds(NOT_WATCHED), "no-operator");
  await clinic.finds(["pending:unexplained"]);
});

test.concurrent("a leader that stops renewing its Lease is found, though its pod is ready", async ({ clinic }) => {
  await clinic.install();
  const lead = async () =>
    clinic.run({ lease: { namespace: clinic.home, holder: (await clinic.pod()).metadata.name } });
  const hang = await lead();
  await clinic.gadget("before");
  await clinic.reconciled("before");
  // A clock that is an hour ahead makes no Lease stale.
  await clinic.finds([], { clock: { now: () => Date.now() + 3_600_000, monotonic: () => performance.now() } });

  await hang();
  await clinic.gadget();
  const { findings } = await clinic.finds(["operator-down:lease-stale", WAITS]);
  await clinic.shell(findings[0].cures[0].commands[1]);
  await lead();
  await clinic.finds([]);
});

test.concurrent("a namespace that an uninstalled operator's finalizer holds goes when that is removed", async ({
  clinic,
}) => {
  const { admin, namespace } = clinic;
  await clinic.installCrd();
  const { metadata } = await clinic.gadget("a", {}, { finalizers: [`${clinic.group}/cleanup`] });
  await admin.delete(clinic.Gadget, metadata);
  await admin.delete(Namespace, { name: namespace });
  const report = await clinic.finds(["no-operator:not-installed", "stuck-deletion:no-operator < no-operator"]);
  expect(report.findings[1].details).toContain(`That also holds up the deletion of Namespace ${namespace}.`);
  expect(report.findings[1].cures[0].risk).toContain("never runs");

  await clinic.cure(report, "stuck-deletion");
  await clinic.finds([]);
  await clinic.gone(Namespace, { name: namespace });
});

test.concurrent("objects of a kind that never gets a status are a note, until their operator is down", async ({
  clinic,
}) => {
  const crd = gadgetCrd(clinic.group);
  delete crd.spec.versions[0].subresources;
  await Promise.all([clinic.installCrd(crd), clinic.grant(clinic.id, [clinic.rules.own]), clinic.deploy()]);
  await clinic.gadget();
  expect((await clinic.finds([])).notes).toContainEqual(expect.stringContaining("may be normal for that kind"));
  await clinic.change({ replicas: 0 });
  await clinic.finds(["operator-down:scaled-to-zero", WAITS]);
});

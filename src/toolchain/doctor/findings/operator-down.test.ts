import { expect } from "vitest";
import { Deployment, Namespace, Pod, ResourceQuota } from "../../../kinds/index.ts";
import { clinicTest } from "../clinic.fixture.ts";
import { render } from "../render.ts";

const test = clinicTest();
const WAITS = "pending:operator-down < operator-down";

test.concurrent("an object that waits for an operator scaled to zero points at it, and goes on once it is started", async ({
  clinic,
}) => {
  const { admin, Gadget, id, namespace } = clinic;
  await clinic.install();
  const stop = await clinic.run();
  await clinic.gadget("edited");
  await clinic.gadget("settled");
  await Promise.all([clinic.reconciled("edited"), clinic.reconciled("settled")]);
  await clinic.finds([]);

  await stop();
  await clinic.change({ replicas: 0 });
  await admin.patch(Gadget, { namespace, name: "edited" }, { merge: { spec: { size: 2 } } });
  await clinic.gadget("new");
  const report = await clinic.finds(["operator-down:scaled-to-zero", WAITS]);
  expect(report.findings[1].objects).toEqual([`Gadget ${id}/edited`, `Gadget ${id}/new`]);
  expect(render(report)).toMatch(/^error: Deployment .* is scaled to zero.*\n(.+\n)+ {4}so: Gadget .* have waited/m);
  // An object that has only just changed is not yet late.
  await clinic.finds(["operator-down:scaled-to-zero"], { graceMs: 600_000 });

  await clinic.cure(report, "operator-down");
  await clinic.run();
  await clinic.finds([]);
});

test.concurrent("a pod that no node can take is named, and a second one that waits is only a warning", async ({
  clinic,
}) => {
  const nowhere = { nodeSelector: { disk: "none" } };
  await clinic.install({ pod: nowhere });
  await clinic.gadget();
  const report = await clinic.finds(["operator-down:unschedulable", WAITS]);
  expect(report.findings[0].details).toEqual([expect.stringContaining("node selector")]);

  await clinic.change({ template: { spec: { nodeSelector: null } } });
  await clinic.run();
  await clinic.finds([]);

  await clinic.change({ template: { spec: nowhere } });
  expect((await clinic.finds(["operator-down:unschedulable"])).findings[0].severity).toBe("warning");
});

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

test.concurrent("objects of a kind that has no operator say so, until one is installed", async ({ clinic }) => {
  await clinic.installCrd();
  expect((await clinic.finds([])).notes).toContain(`No operator was found for gadgets.${clinic.group}.`);
  await clinic.gadget();
  await clinic.finds(["no-operator:not-installed", "pending:no-operator < no-operator"]);

  await Promise.all([clinic.grant(clinic.id, Object.values(clinic.rules)), clinic.deploy()]);
  // Its pod is ready, and nothing shows why it does not work.
  await clinic.finds(["pending:unexplained"]);
  await clinic.run();
  await clinic.finds([]);
});

const NOT_WATCHED = ["no-operator:not-watched", "pending:no-operator < no-operator"];

test.concurrent.for([
  [
    "WATCH_NAMESPACE",
    () => ({ env: [{ name: "WATCH_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } }] }),
    ({ env }) => env[0].value,
  ],
  ["--watch-namespace", (home) => ({ args: ["--watch-namespace", home] }), ({ args }) => args[1]],
])("a namespace that %s leaves out is named, and the cure adds it", async ([, containerFor, watchOf], { clinic }) => {
  await clinic.install({ container: containerFor(clinic.home) });
  await clinic.run({ watch: clinic.home });
  await clinic.gadget();
  const report = await clinic.finds(NOT_WATCHED);
  expect(report.findings[0].summary).toContain(`does not watch the namespace ${clinic.namespace}`);

  await clinic.cure(report, "no-operator");
  const watch = watchOf((await clinic.admin.get(Deployment, clinic.deployment)).spec.template.spec.containers[0]);
  expect(watch).toBe(`${clinic.home},${clinic.namespace}`);
  await clinic.run({ watch });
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

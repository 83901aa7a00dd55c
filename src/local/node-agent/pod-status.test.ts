import { expect, test } from "vitest";
import { podWith } from "./pod.fixture.ts";
import type { BoundPod, ContainerStatus } from "./pod.ts";
import { podStatusFor } from "./pod-status.ts";

const base = (name: string) => ({ name, image: "", imageID: "", restartCount: 0, ready: false });
const up = (name: string) => ({ ...base(name), ready: true, started: true, state: { running: {} } });
const exited = (name: string, exitCode: number) => ({ ...base(name), state: { terminated: { exitCode } } });
const statusOf = (pod: BoundPod, containers: ContainerStatus[], { stopped = false, now = "then" } = {}) =>
  podStatusFor(pod, { hostIP: "10.244.1.1", podIP: "10.244.1.2", hasSandbox: true, containers, stopped }, now);
const readiness = (status: BoundPod["status"]) => status?.conditions?.find(({ type }) => type === "Ready");

test.for([
  ["Always", [up("a")], "Pending"],
  ["Always", [up("a"), up("b")], "Running"],
  ["Always", [exited("a", 0), exited("b", 0)], "Running"],
  ["OnFailure", [exited("a", 0), exited("b", 1)], "Running"],
  ["OnFailure", [exited("a", 0), exited("b", 0)], "Succeeded"],
  ["Never", [exited("a", 1), up("b")], "Running"],
  ["Never", [exited("a", 1), exited("b", 0)], "Failed"],
] as const)("with restartPolicy %s, containers %j make a pod %s", ([restartPolicy, containers, phase]) => {
  const pod = podWith({ restartPolicy, containers: [{ name: "a" }, { name: "b" }] });
  expect(statusOf(pod, [...containers]).phase).toBe(phase);
});

test("a pod has not ended while its sidecar runs, and the sidecar's exit code does not count", () => {
  const pod = podWith({ restartPolicy: "Never", initContainers: [{ name: "side", restartPolicy: "Always" }] });
  expect(statusOf(pod, [up("side"), exited("main", 0)]).phase).toBe("Running");
  expect(statusOf(pod, [exited("side", 137), exited("main", 0)], { stopped: true }).phase).toBe("Succeeded");
});

test("a condition's time moves only when its status does", () => {
  const first = statusOf(podWith(), [up("main")]);
  expect(statusOf(podWith({}, first), [up("main")], { now: "later" })).toEqual(first);
  const second = statusOf(podWith({}, first), [exited("main", 1)], { now: "later" });
  expect(second.conditions?.filter((each) => each.lastTransitionTime === "later").map(({ type }) => type)).toEqual([
    "Ready",
    "ContainersReady",
  ]);
});

test("a readiness gate holds Ready until another writer's condition, which is kept, is true", () => {
  const spec = { readinessGates: [{ conditionType: "example.com/routed" }] };
  expect(readiness(statusOf(podWith(spec), [up("main")]))?.reason).toBe("ReadinessGatesNotReady");
  const routed = { type: "example.com/routed", status: "True" };
  const status = statusOf(podWith(spec, { conditions: [routed] }), [up("main")]);
  expect(readiness(status)?.status).toBe("True");
  expect(status.conditions).toContainEqual(routed);
});

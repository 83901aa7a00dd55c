import { expect } from "vitest";
import { Pod } from "../../../kinds/index.ts";
import { conditionOf, ended, IDLE, mainOf, program, ready, running, shell, waiting } from "../bench.fixture.ts";
import { testOnRunningPods } from "../run-cluster.fixture.ts";

const test = testOnRunningPods();
const exists = (path: string) => ({ exec: { command: ["test", "-e", path] }, periodSeconds: 1, timeoutSeconds: 20 });
/** Keeps a deleted pod's last status readable. */
const HOLD = { merge: { metadata: { finalizers: ["example.com/hold"] } } };
const RELEASE = { merge: { metadata: { finalizers: null } } };

test.for([
  ["exits with 0", shell("true"), "Succeeded", { exitCode: 0, reason: "Completed" }],
  [
    "leaves a message",
    shell("printf why >/dev/termination-log; exit 3"),
    "Failed",
    { exitCode: 3, reason: "Error", message: "why" },
  ],
  [
    "fails and asks for its log as the message",
    shell("echo last words >/dev/stderr; exit 1", { terminationMessagePolicy: "FallbackToLogsOnError" }),
    "Failed",
    { exitCode: 1, message: "last words\n" },
  ],
  [
    "names no program",
    shell("", { command: ["absent"] }),
    "Failed",
    { exitCode: 128, reason: "StartError", message: "execvp absent: No such file or directory" },
  ],
] as const)(
  "a pod that is never restarted reports a container that %s",
  async ([, container, phase, exit], { bench }) => {
    const pod = await bench.run({ restartPolicy: "Never", containers: [container] }, ended);
    expect(pod.status?.phase).toBe(phase);
    expect(mainOf(pod)).toMatchObject({ restartCount: 0, ready: false, state: { terminated: exit } });
  },
);

test("a crashing container is restarted at once, and then backed off", async ({ bench }) => {
  const pod = await bench.run({ containers: [shell("echo crashed; exit 2")] }, waiting("CrashLoopBackOff"));
  expect(pod.status?.phase).toBe("Running");
  expect(mainOf(pod)?.restartCount).toBeGreaterThan(0);
  expect(mainOf(pod)?.lastState?.terminated?.exitCode).toBe(2);
  await bench.event(/Warning BackOff/);
});

test("OnFailure runs a container until it succeeds, and --previous shows the run before", async ({ bench }) => {
  const script = "if [ -e /dev/shm/tried ]; then echo second; else touch /dev/shm/tried; echo first; exit 1; fi";
  const pod = await bench.run({ restartPolicy: "OnFailure", containers: [shell(script)] }, ended);
  expect([pod.status?.phase, mainOf(pod)?.restartCount]).toEqual(["Succeeded", 1]);
  expect((await bench.kubectl(["logs", "pod"])).stdout).toBe("second\n");
  expect((await bench.kubectl(["logs", "pod", "--previous"])).stdout).toBe("first\n");
});

test("an init container that fails for good fails its pod", async ({ bench }) => {
  const initContainers = [shell("exit 1", { name: "init" })];
  const pod = await bench.run({ restartPolicy: "Never", initContainers, containers: [shell(IDLE)] }, ended);
  expect(pod.status?.phase).toBe("Failed");
  expect(conditionOf(pod, "Initialized")?.reason).toBe("ContainersNotInitialized");
  expect(mainOf(pod)?.containerID).toBeUndefined();
});

test("a sidecar has started before the main container, and is stopped after it", async ({ bench }) => {
  const sidecar = shell("trap 'cat /dev/shm/done; exit' TERM; touch /dev/shm/up; sleep infinity & wait", {
    name: "sidecar",
    restartPolicy: "Always",
    startupProbe: { ...exists("/dev/shm/up"), failureThreshold: 60 },
  });
  const containers = [shell("test -e /dev/shm/up && echo main was done >/dev/shm/done")];
  const pod = await bench.run({ restartPolicy: "Never", initContainers: [sidecar], containers }, ended);
  expect(pod.status?.phase).toBe("Succeeded");
  expect((await bench.kubectl(["logs", "pod", "-c", "sidecar"])).stdout).toBe("main was done\n");
});

test("an unknown image is ErrImagePull until the pod names a known one", async ({ bench }) => {
  await bench.run({ containers: [shell(IDLE, { image: "example.com/unknown:1" })] }, () => true);
  await bench.event(/Warning Failed: Failed to pull image "example.com\/unknown:1"/);
  await bench.podWhen(waiting("ErrImagePull"));
  expect((await bench.kubectl(["logs", "pod"])).stderr).toContain("is waiting to start");
  await bench.kubectl(["set", "image", "pod/pod", "main=node:24"]);
  expect(mainOf(await bench.podWhen(ready))?.restartCount).toBe(0);
});

test("the startup probe comes first, readiness follows its probe, and failed liveness restarts", async ({ bench }) => {
  const container = shell(IDLE, {
    lifecycle: { postStart: { exec: { command: ["touch", "/tmp/alive"] } } },
    startupProbe: { ...exists("/dev/shm/started"), failureThreshold: 600 },
    readinessProbe: { ...exists("/tmp/ready"), failureThreshold: 1 },
    livenessProbe: { ...exists("/tmp/alive"), failureThreshold: 2 },
  });
  expect(mainOf(await bench.run({ containers: [container] }, running))?.started).toBe(false);
  await bench.sh("touch /dev/shm/started /tmp/ready");
  await bench.podWhen(ready);
  await bench.sh("rm /tmp/ready");
  expect(mainOf(await bench.podWhen((pod) => !ready(pod)))).toMatchObject({ started: true, restartCount: 0 });
  await bench.sh("rm /tmp/alive");
  await bench.podWhen((pod) => mainOf(pod)?.restartCount === 1);
  await bench.event(/Killing: Container main failed liveness probe/);
});

test("probes say why they fail", async ({ bench }) => {
  const serve = `http.createServer((request, response) => response.writeHead(...(request.url === "/" ?
    [302, { location: "/moved" }] : [Number(request.headers["x-code"])])).end()).listen(8080)`;
  const httpGet = { port: 8080, httpHeaders: [{ name: "X-Code", value: "503" }] };
  const containers = [
    program(serve, { readinessProbe: { httpGet, periodSeconds: 1 } }),
    shell(IDLE, { name: "open", readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 } }),
    shell(IDLE, { name: "closed", readinessProbe: { tcpSocket: { port: 8081 } } }),
    shell(IDLE, { name: "slow", readinessProbe: { exec: { command: ["sleep", "infinity"] } } }),
  ];
  const unready = "containers with unready status: [main closed slow]";
  await bench.run({ containers }, (pod) => conditionOf(pod, "Ready")?.message === unready);
  await bench.event(/Unhealthy: Readiness probe failed: HTTP probe failed with statuscode: 503/);
  await bench.event(/Unhealthy: Readiness probe failed: connect ECONNREFUSED .*:8081/);
  await bench.event(/Unhealthy: Readiness probe failed: timed out after 1s/);
});

test("deletion runs preStop, then sends SIGTERM, and a shorter grace period brings SIGKILL forward", async ({
  bench,
}) => {
  const { client, at } = bench;
  const script = "trap 'cat /tmp/hook; echo TERM' TERM; touch /tmp/ready; while :; do sleep infinity & wait; done";
  const lifecycle = { preStop: { exec: { command: ["sh", "-c", "echo preStop >/tmp/hook"] } } };
  await bench.run({ containers: [shell(script, { lifecycle, readinessProbe: exists("/tmp/ready") })] });
  await client.patch(Pod, at("pod"), HOLD);
  await client.delete(Pod, at("pod"), { gracePeriodSeconds: 3600 });
  await bench.until(
    "it has had SIGTERM",
    async () => (await bench.kubectl(["logs", "pod"])).stdout === "preStop\nTERM\n",
  );
  expect(running(await bench.podWhen(() => true))).toBeDefined();
  await client.delete(Pod, at("pod"), { gracePeriodSeconds: 1 });
  const pod = await bench.podWhen(ended);
  await client.patch(Pod, at("pod"), RELEASE);
  expect([pod.status?.phase, mainOf(pod)?.state?.terminated?.exitCode]).toEqual(["Failed", 137]);
  await bench.until("the pod has gone", async () => !(await client.find(Pod, at("pod"))));
});

test("a pod fails at its active deadline", async ({ bench }) => {
  const spec = { activeDeadlineSeconds: 1, terminationGracePeriodSeconds: 1, containers: [shell(IDLE)] };
  expect((await bench.run(spec, ended)).status).toMatchObject({ phase: "Failed", reason: "DeadlineExceeded" });
});

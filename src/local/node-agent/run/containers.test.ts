import { existsSync } from "node:fs";
import { expect } from "vitest";
import { ConfigMap, PersistentVolume, PersistentVolumeClaim, Pod, Secret, Service } from "../../../kinds/index.ts";
import { claimOf, IDLE, mainOf, program, ready, shell, waiting } from "../bench.fixture.ts";
import { testOnRunningPods } from "../run-cluster.fixture.ts";

const test = testOnRunningPods();

test("the command is PID 1, as the pod's user, in a read-only image and nothing of the host", async ({ bench }) => {
  const securityContext = { readOnlyRootFilesystem: true, runAsGroup: 7 };
  await bench.run({
    securityContext: { runAsUser: 1000, runAsNonRoot: true },
    containers: [shell(IDLE, { securityContext, workingDir: "/srv/new" })],
  });
  expect(await bench.sh("cat /proc/1/comm; id -u; id -g; pwd; echo $HOME")).toBe("sh\n1000\n7\n/srv/new\n/home/node");
  expect(await bench.sh("touch /tmp/file")).toContain("Read-only file system");
  expect(await bench.sh(`ls ${bench.cluster.dir}`)).toContain("No such file");
});

test("containers share the pod's emptyDir and /dev/shm, but not what they write to their roots", async ({ bench }) => {
  const volumeMounts = [
    { name: "disk", mountPath: "/disk" },
    { name: "memory", mountPath: "/disk/memory" },
  ];
  const write = "for f in /disk/a /disk/memory/b /dev/shm/c /etc/group /etc/new; do echo $f >$f || exit; done";
  await bench.run({
    volumes: [
      { name: "disk", emptyDir: {} },
      { name: "memory", emptyDir: { medium: "Memory", sizeLimit: "1Mi" } },
    ],
    initContainers: [shell(write, { name: "writer", volumeMounts })],
    containers: [shell(IDLE, { volumeMounts })],
  });
  expect(await bench.sh("cat /disk/a /disk/memory/b /dev/shm/c")).toBe("/disk/a\n/disk/memory/b\n/dev/shm/c");
  expect(await bench.sh("head -1 /etc/group; cat /etc/new")).toMatch(/^root:x:0:\n.*No such file/);
  expect(await bench.sh("head -c 2M /dev/zero >/disk/memory/big")).toContain("No space left on device");
});

test("the environment is built from every source, and a missing Secret holds the start until it exists", async ({
  bench,
}) => {
  const { client, at } = bench;
  await client.create(ConfigMap, { metadata: at("settings"), data: { MODE: "fast" } });
  const container = shell("", {
    command: ["sh", "-c", `echo "$0"; ${IDLE}`],
    args: ["$(URL)"],
    resources: { requests: { cpu: "10m" } },
    envFrom: [{ prefix: "APP_", configMapRef: { name: "settings" } }, { secretRef: { name: "no", optional: true } }],
    env: [
      { name: "PASSWORD", valueFrom: { secretKeyRef: { name: "login", key: "password" } } },
      { name: "IP", valueFrom: { fieldRef: { fieldPath: "status.podIP" } } },
      { name: "CPU", valueFrom: { resourceFieldRef: { resource: "requests.cpu", divisor: "1m" } } },
      { name: "URL", value: "$(PASSWORD)@$(IP)/$(APP_MODE)/$(CPU)" },
    ],
  });
  const held = await bench.run({ containers: [container] }, waiting("CreateContainerConfigError"));
  expect(mainOf(held)?.state?.waiting?.message).toBe('secret "login" not found');
  await client.create(Secret, { metadata: at("login"), stringData: { password: "it's" } });
  const url = `it's@${(await bench.podWhen(ready)).status?.podIP}/fast/10`;
  expect(await bench.sh("echo $URL")).toBe(url);
  await bench.until("its argument is logged", async () => (await bench.kubectl(["logs", "pod"])).stdout === `${url}\n`);
});

test("a Secret's files have their modes and follow it, except through a subPath", async ({ bench }) => {
  const { client, at } = bench;
  const spec = {
    securityContext: { fsGroup: 1000 },
    volumes: [
      { name: "keys", secret: { secretName: "keys", defaultMode: 0o400 } },
      { name: "pod", downwardAPI: { items: [{ path: "meta/labels", fieldRef: { fieldPath: "metadata.labels" } }] } },
    ],
    containers: [
      shell(IDLE, {
        volumeMounts: [
          { name: "keys", mountPath: "/keys" },
          { name: "pod", mountPath: "/keys/pod" },
          { name: "keys", mountPath: "/etc/pinned", subPath: "a" },
        ],
      }),
    ],
  };
  await bench.run(spec, waiting("ContainerCreating"));
  await bench.event(/Warning FailedMount: .*secret "keys" not found/);
  await client.create(Secret, { metadata: at("keys"), stringData: { a: "one", b: "two" } });
  await bench.podWhen(ready);
  expect(await bench.sh("readlink /keys/a; stat -Lc %a /keys/a; touch /keys/c")).toMatch(
    /^\.\.data\/a\n440\n.*Read-only/,
  );

  await client.patch(Secret, at("keys"), { merge: { data: { a: btoa("new"), b: null } } });
  await client.patch(Pod, at("pod"), { merge: { metadata: { labels: { role: "primary" } } } });
  await bench.until("the files have changed", async () => {
    const files = await bench.sh("echo /keys/* $(cat /keys/a) $(cat /etc/pinned) $(cat /keys/pod/meta/labels)");
    return files === '/keys/a /keys/pod new one app="pod" role="primary"';
  });
});

test("a pod reaches the API server with its token, and a pod on another node by its DNS names", async ({ bench }) => {
  const { client, at, namespace } = bench;
  const ports = [{ port: 80 }];
  await client.create(Service, { metadata: at("web"), spec: { selector: { app: "server" }, ports } });
  await client.create(Service, {
    metadata: at("peers"),
    spec: { selector: { app: "server" }, ports, clusterIP: "None" },
  });
  const server = program(`http.createServer((_, response) => response.end(os.hostname())).listen(80)`, {
    ports: [{ name: "http", containerPort: 80 }],
    readinessProbe: { httpGet: { port: "http" }, periodSeconds: 1 },
  });
  await Promise.all([
    bench.run({ nodeName: "node-1", hostname: "first", subdomain: "peers", containers: [server] }, ready, "server"),
    bench.run({ nodeName: "node-2", containers: [shell(IDLE)] }),
  ]);
  expect(await bench.sh("hostname -f", "server")).toBe(`first.peers.${namespace}.svc.cluster.local`);
  for (const host of ["web", "first.peers"]) {
    const get = `node -e 'fetch("http://${host}").then((response) => response.text()).then(console.log)'`;
    await bench.until(`${host} answers`, async () => (await bench.sh(get)) === "first");
  }
  const whoAmI = `cd /var/run/secrets/kubernetes.io/serviceaccount; NODE_EXTRA_CA_CERTS=ca.crt node -e '
    const headers = { authorization: "Bearer " + fs.readFileSync("token") };
    fetch(process.argv[1], { headers }).then((response) => response.text()).then(console.log)
  ' https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT/api/v1/pods`;
  expect(await bench.sh(whoAmI)).toContain(`system:serviceaccount:${namespace}:default`);
});

test("a claim's data outlives its pod, is opened to fsGroup, and goes with the claim", async ({ bench }) => {
  const { client, at } = bench;
  const claim = await client.create(PersistentVolumeClaim, { metadata: at("data"), spec: claimOf("1Gi") });
  const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "data" } }];
  const containers = [shell(IDLE, { volumeMounts: [{ name: "data", mountPath: "/data", subPath: "inner" }] })];
  await bench.run({ volumes, containers });
  await bench.sh("umask 077; mkdir /data/db; echo kept >/data/db/file");
  await bench.kubectl(["delete", "pod", "pod"]);
  await bench.run({ volumes, containers, securityContext: { fsGroup: 999 } });
  expect(await bench.sh("cat /data/db/file; stat -c %a /data/db /data/db/file")).toBe("kept\n2770\n660");

  const volume = await client.get(PersistentVolume, { name: `pvc-${claim.metadata.uid}` });
  expect(existsSync(volume.spec?.local?.path ?? "")).toBe(true);
  await client.delete(Pod, at("pod"));
  await client.delete(PersistentVolumeClaim, at("data"));
  await bench.until("the volume has gone", async () => !(await client.find(PersistentVolume, volume.metadata)));
  expect(existsSync(volume.spec?.local?.path ?? "")).toBe(false);
});

test("a subPath that a link leads out of its volume is refused", async ({ bench }) => {
  const pod = await bench.run(
    {
      volumes: [{ name: "v", emptyDir: {} }],
      initContainers: [shell("ln -s .. /v/up", { name: "link", volumeMounts: [{ name: "v", mountPath: "/v" }] })],
      containers: [shell(IDLE, { volumeMounts: [{ name: "v", mountPath: "/v", subPath: "up" }] })],
    },
    waiting("CreateContainerConfigError"),
  );
  expect(mainOf(pod)?.state?.waiting?.message).toBe('subPath "up" leads out of volume "v"');
});

test("an ignored field and an unsupported volume each give a warning", async ({ bench }) => {
  const container = shell(IDLE, {
    resources: { limits: { memory: "1Gi" } },
    volumeMounts: [{ name: "v", mountPath: "/v" }],
  });
  await bench.run(
    { volumes: [{ name: "v", hostPath: { path: "/absent" } }], containers: [container] },
    waiting("ContainerCreating"),
  );
  expect(await bench.event(/Warning FieldNotHonoured/)).toContain("spec.containers{main}.resources.limits");
  expect(await bench.event(/Warning FailedMount/)).toContain("does not support this type of volume");
});

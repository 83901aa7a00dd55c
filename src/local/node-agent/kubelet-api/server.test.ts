import { createHash } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { expect } from "vitest";
import { IDLE, program, shell } from "../bench.fixture.ts";
import { testOnRunningPods } from "../run-cluster.fixture.ts";

const test = testOnRunningPods();
const BULK = Buffer.alloc(4 * 2 ** 20, "every byte counts \xff\x00", "latin1");
const sha256 = (data: Buffer) => createHash("sha256").update(data).digest("hex");

test("kubectl logs takes --tail, --timestamps and --limit-bytes, and follows until the container exits", async ({
  bench,
}) => {
  const script = "mkfifo /tmp/go; seq 3; read -r _ </tmp/go; printf 'no line feed'";
  await bench.run({ restartPolicy: "Never", containers: [shell(script)] });
  const logs = async (...flags: string[]) => (await bench.kubectl(["logs", "pod", ...flags])).stdout;
  await bench.until("it has written", async () => (await logs("--tail=2")) === "2\n3\n");
  expect(await logs("--limit-bytes=3")).toBe("1\n2");
  expect(await logs("--timestamps", "--tail=1")).toMatch(/^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}Z 3\n$/);
  expect(await logs("--since-time=2999-01-01T00:00:00Z")).toBe("");
  expect((await bench.kubectl(["logs", "pod", "--previous"])).stderr).toContain("previous terminated container");

  const lines: string[] = [];
  for await (const line of createInterface(bench.start(["logs", "pod", "--follow", "--tail=1"]).stdout)) {
    if (lines.push(line) === 1) await bench.sh("echo >/tmp/go");
  }
  expect(lines).toEqual(["3", "no line feed"]);
});

test("kubectl exec carries input, both outputs and the exit code", async ({ bench }) => {
  await bench.run({ containers: [shell(IDLE)] });
  const exec = (command: string[], input?: Buffer) => bench.kubectl(["exec", "-i", "pod", "--", ...command], input);
  expect(await exec(["sh", "-c", "echo out; echo err >/dev/stderr; exit 7"])).toEqual({
    code: 7,
    stdout: "out\n",
    stderr: "err\ncommand terminated with exit code 7\n",
  });
  expect((await exec(["sha256sum", "/dev/stdin"], BULK)).stdout).toContain(sha256(BULK));
  expect((await exec(["head", "-c", "5"], BULK)).stdout).toBe("every");
  expect((await exec(["seq", "500000"])).stdout.split("\n")).toHaveLength(500_001);
  expect(await exec(["absent"])).toMatchObject({ code: 127, stderr: expect.stringContaining("No such file") });
});

test("kubectl exec -t gives a terminal of the caller's size", async ({ bench }) => {
  await bench.run({ containers: [shell(IDLE)] });
  const inside = 'until [ "$(stty size)" = "33 77" ]; do sleep 0.1; done; echo sized; exit 3';
  const command = `stty rows 33 cols 77; kubectl -n ${bench.namespace} exec -it pod -- sh -c '${inside}'`;
  const { code, stdout } = await bench.cluster.exec(["script", "-qec", command, "/dev/null"], {
    env: { SHELL: "/bin/sh" },
  });
  expect([code, stdout]).toEqual([3, expect.stringContaining("sized\r\n")]);
});

test("kubectl port-forward reaches the pod's loopback, with several connections and half-closed ones", async ({
  bench,
}) => {
  const echo = `net.createServer({ allowHalfOpen: true }, (socket) => socket.write("hello") && socket.pipe(socket))
    .listen(7000, "127.0.0.1", () => fs.writeFileSync("/tmp/up", ""))`;
  const readinessProbe = { exec: { command: ["test", "-e", "/tmp/up"] }, periodSeconds: 1 };
  await bench.run({ containers: [program(echo, { readinessProbe })] });
  const forward = async (port: number) => {
    const child = bench.start(["port-forward", "--address=127.0.0.1", "pod", `:${port}`]);
    const [line] = await once(child.stdout, "data");
    return { child, local: Number(/:(\d+) ->/.exec(String(line))?.[1]) };
  };

  const { local } = await forward(7000);
  const answers = await Promise.all([1, 2, 3].map(() => buffer(connect(local, "127.0.0.1").end(BULK))));
  expect(answers.map(sha256)).toEqual(Array(3).fill(sha256(Buffer.concat([Buffer.from("hello"), BULK]))));

  const closed = await forward(7001);
  connect(closed.local, "127.0.0.1")
    .on("error", () => {})
    .resume();
  expect(String(await buffer(closed.child.stderr))).toContain("ECONNREFUSED");
});

test("a client without a certificate is not served", async ({ bench }) => {
  const { status } = await bench.run({ containers: [shell(`echo private; ${IDLE}`)] });
  const url = `https://${status?.hostIP}:10250/containerLogs/${bench.namespace}/pod/main`;
  const get = `https.get("${url}", { rejectUnauthorized: false }, ({ statusCode }) => console.log(statusCode))
    .on("error", ({ code }) => console.log(code))`;
  expect(await bench.sh(`node -e '${get}'`)).toMatch(/CERTIFICATE_REQUIRED|ECONNRESET/);
});

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { stopCluster } from "../local/cluster/stop.ts";
import { scratchFolder } from "../local/tools/scratch.fixture.ts";
import { createProgram } from "./program.ts";
import { runProgram } from "./run-program.ts";

// Each run adds a listener, as befits a program that runs once.
process.stdout.setMaxListeners(0);
afterEach(() => void vi.restoreAllMocks());

async function cluster(...args: string[]) {
  const [out, err] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  const code = await runProgram(createProgram(), ["cluster", ...args]);
  const [stdout, stderr] = [out, err].map((spy) => spy.mock.calls.map(([text]) => text).join(""));
  vi.restoreAllMocks();
  return { code, stdout, stderr };
}

test("up and down may each be run twice, and env gives a shell its kubectl", { timeout: 300_000 }, async () => {
  const dir = join(scratchFolder(0o700), "it's $HOME");
  onTestFinished(async () => void (await stopCluster(dir)));
  const up = await cluster("up", "--dir", dir, "--nodes", "2", "--json");
  expect(JSON.parse(up.stdout)).toEqual({
    dir,
    kubeconfig: join(dir, "kubeconfig"),
    pods: "simulated",
    nodes: ["node-1", "node-2"],
  });
  expect(await cluster("up", "--dir", dir)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("already running"),
  });
  expect(await cluster("up", "--dir", dir, "--pods", "run")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--pods simulated --nodes 2"),
  });

  const { stdout: exports } = await cluster("env", "--dir", dir);
  const script =
    "kubectl create namespace new && kubectl run -n new --image x pod && kubectl wait -n new --for condition=Ready pod/pod";
  expect((await promisify(execFile)("sh", ["-c", exports + script])).stdout).toContain("pod/pod condition met");

  expect((await cluster("fault", "--dir", dir, "kill", "node-9")).stderr).toContain(
    "Choose from node-1, node-2, apiserver",
  );
  expect((await cluster("fault", "--dir", dir, "kill", "node-1")).stderr).toContain("--pods run");

  expect(await cluster("down", "--dir", dir)).toMatchObject({ code: 0, stdout: expect.stringContaining("Stopped") });
  expect(await cluster("down", "--dir", dir)).toMatchObject({ code: 0, stdout: expect.stringContaining("No cluster") });
  expect(existsSync(dir)).toBe(false);
});

test.each([
  ["up", "--dir"],
  ["up --dir d --nodes 0", "from 1 to 100"],
  ["up --dir d --pods real", "simulated, run"],
  ["fault --dir d melt node-1", "stall-disk"],
  ["fault --dir d kill node-1 --one-way", "only with partition"],
  ["forward --dir d a/b/c", "[NAMESPACE/]SERVICE[:PORT]"],
])("cluster %s is wrong usage", async (line, hint) => {
  expect(await cluster(...line.split(" "))).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../tools/scratch.fixture.ts";
import { readState } from "./cluster-folder.ts";
import { openCluster, startCluster } from "./index.ts";
import { stopCluster } from "./stop.ts";

function folderWith(files: Record<string, string>) {
  const dir = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
  return dir;
}

test("somebody else's kubeconfig is neither overwritten nor deleted", async () => {
  const dir = folderWith({ kubeconfig: "production" });
  await expect(startCluster({ dir, pods: "simulated" })).rejects.toThrow("is not a local cluster's");
  expect(await stopCluster(dir)).toBe(false);
  expect(readFileSync(join(dir, "kubeconfig"), "utf8")).toBe("production");
});

test("a state file cannot make down delete what the cluster did not make", async () => {
  const work = folderWith({ precious: "" });
  const dir = folderWith({
    "trimtab-cluster.json": JSON.stringify({ version: 1, work, madeDir: true }),
    kubeconfig: work,
    logs: "",
  });
  await stopCluster(dir);
  expect(existsSync(join(work, "precious"))).toBe(true);
  expect(readdirSync(dir)).toEqual(["kubeconfig", "logs"]);
});

test.each([
  ['{"version":2}', "has version 2"],
  ['{"version":1}', "is damaged"],
  ["null", "is damaged"],
  ['{"vers', "is damaged"],
])("the state %s is refused", (state, message) => {
  expect(() => readState(folderWith({ "trimtab-cluster.json": state }))).toThrow(message);
});

test("a state file saved with a BOM and CRLF reads as a clean one", () => {
  const dir = folderWith({ "trimtab-cluster.json": '\uFEFF{"version":1,\r\n"work":"/w"}\r\n' });
  expect(readState(dir)).toEqual({ version: 1, work: "/w", madeDir: false });
});

test("opening a folder with no cluster says how to start one", async () => {
  await expect(openCluster(folderWith({}))).rejects.toThrow("trimtab cluster up --dir");
});

test.each([
  [{ pods: "real" }, 'pods must be "simulated" or "run"'],
  [{ nodes: 0 }, "nodes must be a whole number from 1 to 100"],
  [{ nodes: 1.5 }, "nodes must be a whole number"],
  [{ nodes: 101 }, "nodes must be a whole number"],
  [{ dir: "/dev/null/below" }, "Cannot use /dev/null/below"],
])("%j is refused", async (options, message) => {
  await expect(startCluster({ pods: "simulated", ...options })).rejects.toThrow(message);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { startCluster } from "./index.ts";

test("where pods cannot run, the error says why and gives the steps for an existing cluster", async () => {
  vi.stubEnv("PATH", "/no/apt/here");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(startCluster({ pods: "run" })).rejects.toThrow(
    /^Pods cannot run on this machine: .*apt-get[\s\S]*--pods simulated[\s\S]*kubectl apply --server-side/,
  );
});

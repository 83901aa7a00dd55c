import { beforeAll, vi } from "vitest";
import { sharedCluster } from "../../testing/cluster.ts";
import { testOn } from "./bench.fixture.ts";

/** The `test` of a file whose pods run on the shared cluster. Such tests mostly wait, so many run at once. */
export function testOnRunningPods() {
  vi.setConfig({ testTimeout: 180_000, maxConcurrency: 12 });
  beforeAll(async () => (await sharedCluster({ pods: "run" })).pullImage("node:24"));
  return testOn(() => sharedCluster({ pods: "run" })).concurrent;
}

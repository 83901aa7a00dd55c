import { expect, onTestFinished, test, vi } from "vitest";

/** What another test file would get, with its own copy of the module. */
async function sharedClusterOfAnotherFile() {
  vi.resetModules();
  return (await import("./cluster.ts")).sharedCluster();
}

test("test files share one cluster, which TRIMTAB_TEST_CLUSTER can name", { timeout: 300_000 }, async () => {
  const [one, other] = [await sharedClusterOfAnotherFile(), await sharedClusterOfAnotherFile()];
  expect(other).not.toBe(one);
  expect(other.env).toEqual(one.env);

  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("TRIMTAB_TEST_RUN_FOLDER", undefined);
  vi.stubEnv("TRIMTAB_TEST_CLUSTER", one.dir);
  expect((await sharedClusterOfAnotherFile()).env).toEqual(one.env);
  vi.stubEnv("TRIMTAB_TEST_CLUSTER", "/no/such/folder");
  await expect(sharedClusterOfAnotherFile()).rejects.toThrow("No cluster is running in /no/such/folder");
});

import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Vitest's `globalSetup`, which lets all test files of a run share their clusters. It starts none: the first test that
 * asks for one does, and the teardown stops it.
 *
 * @example
 * export default defineConfig({ test: { globalSetup: ["trimtab/testing/setup"] } });
 */
export default function setup(): () => Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "trimtab-test-"));
  // Workers are started later, and inherit these.
  process.env.TRIMTAB_TEST_RUN_FOLDER = folder;
  process.env.TRIMTAB_TEST_RUN_PID = String(process.pid);
  return async (): Promise<void> => {
    for (const name of readdirSync(folder)) {
      const { stopCluster } = await import("../local/cluster/stop.ts");
      await stopCluster(join(folder, name));
    }
    rmSync(folder, { recursive: true, force: true });
  };
}

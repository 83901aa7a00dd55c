import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Client, connect } from "../../../src/client/index.ts";
import { type LocalCluster, launchCluster } from "../../../src/local/cluster/index.ts";
import { installCrds } from "../../../src/testing/install-crds.ts";
import { bundleInto } from "./bundle.ts";
import { Item } from "./item.ts";

export interface Ground {
  readonly cluster: LocalCluster;
  readonly admin: Client;
  /** The path of the Item operator's bundle. */
  readonly bundle: string;
  /** A temporary folder. */
  readonly dir: string;
}

/** Runs a suite on an API server of its own, and exits with 1 unless the suite gives true. */
export async function runSuite(suite: (ground: Ground) => Promise<boolean>): Promise<never> {
  process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
  const cluster = await launchCluster({ pods: "simulated", apiServerOnly: true });
  const dir = mkdtempSync(join(tmpdir(), "trimtab-long-"));
  process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
  let passed = false;
  try {
    const admin = await connect({ kubeconfig: cluster.kubeconfig, fieldManager: "test" });
    await installCrds(admin, [Item]);
    passed = await suite({ cluster, admin, dir, bundle: await bundleInto(dir) });
  } catch (error) {
    console.error(error);
  }
  await cluster.stop();
  process.exit(passed ? 0 : 1);
}

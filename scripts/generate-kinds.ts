// Rewrites src/kinds/generated from the pinned API server: npx tsx scripts/generate-kinds.ts
import { mkdir, rm, writeFile } from "node:fs/promises";
import { connect } from "../src/client/index.ts";
import { startCluster } from "../src/local/cluster/index.ts";
import { builtInModules } from "../src/toolchain/import/built-in.ts";

const folder: URL = new URL("../src/kinds/generated/", import.meta.url);

const cluster = await startCluster({ pods: "simulated", onProgress: console.error });
try {
  const client = await connect({ kubeconfig: cluster.kubeconfig });
  const files = await builtInModules(client).finally(() => client.close());
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  for (const [name, text] of files) await writeFile(new URL(name, folder), text);
  console.error(`Wrote ${files.size} files to src/kinds/generated`);
} finally {
  await cluster.stop();
}

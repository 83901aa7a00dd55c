// The peer of programs/cache-heap.ts. It drops managedFields too, as a careful user of this client would.
import { AppsV1Api, KubeConfig, makeInformer } from "@kubernetes/client-node";

const config = new KubeConfig();
config.loadFromDefault();
const apps = config.makeApiClient(AppsV1Api);
const list = async () => {
  const answer = await apps.listDeploymentForAllNamespaces();
  for (const { metadata } of answer.items) metadata.managedFields = undefined;
  return answer;
};
const heap = () => {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
};

await apps.listDeploymentForAllNamespaces({ limit: 1 });
const before = heap();
const informer = makeInformer(config, "/apis/apps/v1/deployments", list);
await informer.start();
await new Promise(setImmediate);
console.log(JSON.stringify({ bytes: heap() - before, count: informer.list().length }));
process.exit(0);

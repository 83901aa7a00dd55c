// The least that a WebApp operator on this client holds at rest: its three informers, and no controller.
import { AppsV1Api, CoreV1Api, CustomObjectsApi, KubeConfig, makeInformer } from "@kubernetes/client-node";

const config = new KubeConfig();
config.loadFromDefault();
const labelSelector = "example.com/managed-by=webapp";
const webApps = { group: "example.com", version: "v1alpha1", plural: "webapps" };
const informers = [
  ["/apis/example.com/v1alpha1/webapps", () => config.makeApiClient(CustomObjectsApi).listClusterCustomObject(webApps)],
  [
    "/apis/apps/v1/deployments",
    () => config.makeApiClient(AppsV1Api).listDeploymentForAllNamespaces({ labelSelector }),
    labelSelector,
  ],
  [
    "/api/v1/services",
    () => config.makeApiClient(CoreV1Api).listServiceForAllNamespaces({ labelSelector }),
    labelSelector,
  ],
].map((watched) => makeInformer(config, ...watched));
await Promise.all(informers.map((informer) => informer.start()));
console.error("started");

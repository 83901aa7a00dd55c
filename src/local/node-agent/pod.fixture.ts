import type { BoundPod, PodSpec, PodStatus } from "./pod.ts";

export function podWith(spec: Partial<PodSpec> = {}, status?: PodStatus): BoundPod {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      ...{ namespace: "prod", name: "web-0", uid: "u", resourceVersion: "1", creationTimestamp: "" },
      labels: { tier: "front", app: 'say "hi"' },
    },
    spec: { containers: [{ name: "main" }], ...spec, nodeName: "node-1" },
    status,
  };
}

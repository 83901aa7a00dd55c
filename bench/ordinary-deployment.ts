import { createHash } from "node:crypto";
import type { Applied } from "trimtab/client";
import type { Deployment } from "trimtab/kinds";

/** A service as teams deploy it, with its own name, image, settings and sizes, so that no two are copies. */
export function ordinaryDeployment(index: number): Applied<typeof Deployment> {
  const hash = createHash("sha256").update(String(index)).digest("hex");
  const pick = (at: number, choices: number): number => Number.parseInt(hash.slice(at, at + 2), 16) % choices;
  const name = `service-${hash.slice(0, 8)}-${index}`;
  const labels = { "app.kubernetes.io/name": name, "app.kubernetes.io/part-of": `team-${pick(8, 40)}` };
  const probe = { httpGet: { path: "/healthz", port: "http" }, periodSeconds: 5 + pick(10, 3) * 5 };
  const replicas = 1 + pick(12, 4);
  const time = `${new Date(Date.UTC(2026, 0, 1) + pick(14, 256) * 3_601_000).toISOString().slice(0, 19)}Z`;
  const holds = { status: "True", lastUpdateTime: time, lastTransitionTime: time };
  return {
    metadata: {
      namespace: "default",
      name,
      labels,
      annotations: { "deployment.kubernetes.io/revision": `${pick(16, 99)}` },
    },
    spec: {
      replicas,
      selector: { matchLabels: { "app.kubernetes.io/name": name } },
      template: {
        metadata: { labels },
        spec: {
          containers: [
            {
              name: "app",
              image: `images.example.com/${name}:${hash.slice(20, 32)}`,
              ports: [{ name: "http", containerPort: 8080 + pick(18, 4) }],
              env: [
                { name: "LOG_LEVEL", value: pick(32, 2) ? "info" : "warning" },
                { name: "UPSTREAM_URL", value: `https://${hash.slice(34, 44)}.example.com` },
                { name: "PASSWORD", valueFrom: { secretKeyRef: { name, key: "password" } } },
              ],
              resources: {
                requests: { cpu: `${50 * (1 + pick(44, 10))}m`, memory: `${64 * (1 + pick(46, 8))}Mi` },
                limits: { memory: `${512 * (1 + pick(48, 4))}Mi` },
              },
              readinessProbe: probe,
              livenessProbe: probe,
            },
          ],
        },
      },
    },
    status: {
      observedGeneration: 1,
      replicas,
      updatedReplicas: replicas,
      readyReplicas: replicas,
      availableReplicas: replicas,
      conditions: [
        { type: "Available", ...holds, reason: "MinimumReplicasAvailable", message: "It has minimum availability." },
        {
          type: "Progressing",
          ...holds,
          reason: "NewReplicaSetAvailable",
          message: `"${name}-${hash.slice(50, 60)}" is up.`,
        },
      ],
    },
  };
}

import type { Intent } from "trimtab";
import type { Deployment, EnvVar, PodDisruptionBudget, Service } from "trimtab/kinds";
import { childNames, POSTGRES_PORT, PROBE_PORT, RESTART_ANNOTATION } from "../api/names.ts";
import { POOLER_FOLDER, POOLER_LABEL, type PoolerVariable } from "../api/pooler.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { confined, probe } from "./containers.ts";
import { metadataFor } from "./labels.ts";

export type PoolerSpec = NonNullable<Cluster["spec"]["pooler"]>;

/** The `node` user and group of the operator's image. */
const NODE_ID = 1000;

function selectorFor(cluster: Cluster): Record<string, string> {
  return { [POOLER_LABEL]: cluster.metadata.name };
}

/** The servers' budget has their cluster's name, and another cluster may be called `NAME-pooler`. None has a dot. */
export function poolerBudgetName(cluster: Cluster): string {
  return `${cluster.metadata.name}.pooler`;
}

export function poolerBudgetFor(cluster: Cluster): Intent<typeof PodDisruptionBudget> {
  return {
    metadata: metadataFor(cluster, poolerBudgetName(cluster)),
    spec: {
      maxUnavailable: 1,
      selector: { matchLabels: selectorFor(cluster) },
      unhealthyPodEvictionPolicy: "AlwaysAllow",
    },
  };
}

export function poolerServiceFor(cluster: Cluster): Intent<typeof Service> {
  return {
    metadata: metadataFor(cluster, childNames(cluster.metadata.name).pooler),
    spec: {
      selector: selectorFor(cluster),
      ports: [{ name: "postgres", port: POSTGRES_PORT, targetPort: "postgres", protocol: "TCP" }],
      // A client cancels a query over a second connection, which must reach the pod that has the first.
      sessionAffinity: "ClientIP",
    },
  };
}

export function poolerDeploymentFor(cluster: Cluster, pooler: PoolerSpec, image: string): Intent<typeof Deployment> {
  const { spec, metadata } = cluster;
  const name = childNames(metadata.name).pooler;
  const labelSelector = { matchLabels: selectorFor(cluster) };
  const variables: Record<PoolerVariable, Omit<EnvVar, "name">> = {
    CLUSTER_NAME: { value: metadata.name },
    POD_NAMESPACE: { value: metadata.namespace },
  };
  const restartedAt = metadata.annotations?.[RESTART_ANNOTATION];
  // Not on the pods: a restart replaces them only if a new image has been waiting for it.
  const annotations = restartedAt === undefined ? undefined : { [RESTART_ANNOTATION]: restartedAt };
  return {
    metadata: { ...metadataFor(cluster, name), annotations },
    spec: {
      replicas: spec.hibernate ? 0 : pooler.replicas,
      selector: labelSelector,
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
      template: {
        metadata: {
          labels: {
            ...selectorFor(cluster),
            "app.kubernetes.io/name": "pgbouncer",
            "app.kubernetes.io/instance": metadata.name,
          },
        },
        spec: {
          serviceAccountName: name,
          enableServiceLinks: false,
          terminationGracePeriodSeconds: 30,
          securityContext: {
            runAsNonRoot: true,
            runAsUser: NODE_ID,
            runAsGroup: NODE_ID,
            seccompProfile: { type: "RuntimeDefault" },
          },
          containers: [
            {
              name: "pgbouncer",
              image,
              command: ["tini", "--", "node", "--max-semi-space-size=1", "/app/pooler.mjs"],
              env: Object.entries(variables).map(([variable, source]) => ({ name: variable, ...source })),
              ports: [
                { name: "postgres", containerPort: POSTGRES_PORT },
                { name: "probes", containerPort: PROBE_PORT },
              ],
              readinessProbe: probe("/readyz", { periodSeconds: 1, failureThreshold: 3 }),
              livenessProbe: probe("/livez", { periodSeconds: 10, failureThreshold: 6 }),
              resources: pooler.resources ?? { requests: { cpu: "100m", memory: "128Mi" } },
              securityContext: confined,
              volumeMounts: [{ name: "files", mountPath: POOLER_FOLDER }],
            },
          ],
          volumes: [{ name: "files", emptyDir: { medium: "Memory" } }],
          imagePullSecrets: spec.imagePullSecrets,
          nodeSelector: spec.nodeSelector,
          tolerations: spec.tolerations,
          priorityClassName: spec.priorityClassName,
          affinity: {
            nodeAffinity: spec.affinity?.nodeAffinity,
            podAntiAffinity: {
              preferredDuringSchedulingIgnoredDuringExecution: [
                { weight: 100, podAffinityTerm: { topologyKey: "kubernetes.io/hostname", labelSelector } },
                { weight: 50, podAffinityTerm: { topologyKey: "topology.kubernetes.io/zone", labelSelector } },
              ],
            },
          },
        },
      },
    },
  };
}

import type { Intent } from "trimtab";
import type { Job } from "trimtab/kinds";
import type { DrillVariable } from "../api/environment.ts";
import { childNames, DATA_VOLUME, DRILL_ANNOTATION, GROUP } from "../api/names.ts";
import { PATHS } from "../api/paths.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { type DrillTask, formatTask } from "../protocol/drill.ts";
import { REPOSITORY_KEY } from "../protocol/repository.ts";
import { metadataFor } from "./labels.ts";
import { agentCommand, podTemplateFor } from "./pod-template.ts";
import { claimSpecFor } from "./workload.ts";

/** A pod that never gets a node or a volume must not hold up all later drills. */
const DEADLINE_SECONDS: number = 24 * 3600;

/** A pod like a server's, on a volume that goes with it. It lacks the label by which Services select servers. */
export function drillJobFor(cluster: Cluster, agentImage: string, id: string, task: DrillTask): Intent<typeof Job> {
  const names = childNames(cluster.metadata.name);
  const server = podTemplateFor({ ...cluster, spec: { ...cluster.spec, restore: undefined } }, { agentImage }).spec;
  const claim = { spec: claimSpecFor(cluster, cluster.spec.storageSize) };
  return {
    metadata: { ...metadataFor(cluster, names.drill), annotations: { [DRILL_ANNOTATION]: id } },
    spec: {
      backoffLimit: 0,
      activeDeadlineSeconds: DEADLINE_SECONDS,
      template: {
        metadata: { labels: { [`${GROUP}/drill`]: cluster.metadata.name } },
        spec: {
          ...server,
          restartPolicy: "Never",
          automountServiceAccountToken: false,
          terminationGracePeriodSeconds: 10,
          affinity: { nodeAffinity: server?.affinity?.nodeAffinity },
          topologySpreadConstraints: undefined,
          containers: (server?.containers ?? []).map(
            ({ image, env = [], resources, securityContext, volumeMounts = [] }) => ({
              name: "drill",
              image,
              command: agentCommand("drill"),
              env: [...env, { name: "DRILL_TASK" satisfies DrillVariable, value: formatTask(task) }],
              resources,
              securityContext,
              volumeMounts: [
                ...volumeMounts.map((mount) =>
                  mount.mountPath.startsWith(PATHS.repositories) ? { ...mount, readOnly: true } : mount,
                ),
                { name: "secret", mountPath: PATHS.secret, readOnly: true },
              ],
            }),
          ),
          volumes: [
            ...(server?.volumes ?? []),
            { name: DATA_VOLUME, ephemeral: { volumeClaimTemplate: claim } },
            {
              name: "secret",
              secret: { secretName: names.internal, items: [{ key: REPOSITORY_KEY, path: REPOSITORY_KEY }] },
            },
          ],
        },
      },
    },
  };
}

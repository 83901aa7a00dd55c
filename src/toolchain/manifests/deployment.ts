import type { Deployment } from "../../kinds/index.ts";
import type { Operator } from "../../operator/define-operator.ts";
import type { Intent } from "../../schema/kind.ts";
import type { Manifest, Placement } from "./manifest.ts";

/** The conventional "nonroot" user of container images. */
export const OPERATOR_UID: number = 65532;

/** The operator's Deployment, whose pod meets the `restricted` Pod Security level. */
export function deploymentFor(operator: Operator, placement: Placement, image: string): Manifest {
  const labels = { "app.kubernetes.io/name": operator.name };
  const args = placement.watchNamespaces?.map((namespace) => `--watch-namespace=${namespace}`);
  const spec: Intent<typeof Deployment>["spec"] = {
    replicas: 1,
    // Nothing elects a leader, so the old pod has to be gone before the new one starts.
    strategy: { type: "Recreate" },
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: {
        serviceAccountName: operator.name,
        enableServiceLinks: false,
        securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
        containers: [
          {
            name: "operator",
            image,
            ...(args && { args }),
            env: [
              { name: "POD_NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
              { name: "POD_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
              { name: "OPERATOR_IMAGE", value: image },
            ],
            resources: operator.resources ?? { requests: { cpu: "10m", memory: "96Mi" }, limits: { memory: "512Mi" } },
            terminationMessagePolicy: "FallbackToLogsOnError",
            securityContext: {
              allowPrivilegeEscalation: false,
              readOnlyRootFilesystem: true,
              capabilities: { drop: ["ALL"] },
            },
            volumeMounts: [{ name: "tmp", mountPath: "/tmp" }],
          },
        ],
        volumes: [{ name: "tmp", emptyDir: {} }],
      },
    },
  };
  const metadata = { name: operator.name, namespace: placement.namespace, labels };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata, spec };
}

/** The image of an operator that names none. A bare name would be looked up on Docker Hub, where it is someone else's. */
export function placeholderImageFor({ name }: Operator): string {
  return `localhost/${name}:dev`;
}

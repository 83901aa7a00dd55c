import type { Operator } from "../../operator/define-operator.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { HOST_LABEL, servesWebhooks } from "../../webhook/site.ts";
import type { Output } from "../output-folder.ts";
import { budgetsFor, deploymentFor, metricsServiceFor } from "./deployment.ts";
import type { Manifest } from "./manifest.ts";
import { type GenerateOptions, ownNamespaceOf, planFor } from "./plan.ts";
import { rbacFor } from "./rbac.ts";
import { userRolesFor } from "./user-roles.ts";
import { certificatesFor, installedCrdFor, webhookManifestsFor } from "./webhooks.ts";
import { GENERATE, yamlFile } from "./yaml-file.ts";

export type { GenerateOptions };

export interface Installation extends Output {
  readonly namespace: string;
  readonly image: string;
}

/** Everything that installs an operator, as a folder for `kubectl apply --server-side -k`. */
export function installationFor(operator: Operator, options: GenerateOptions, settleSeconds?: number): Installation {
  const { placement, image, replicas, kinds, warnings } = planFor(operator, options);
  const resources: [string, readonly object[]][] = [
    ...kinds.map((kind): [string, object[]] => [
      `crds/${crdNameOf(kind)}.yaml`,
      [installedCrdFor(kind, operator, placement)],
    ]),
    ["namespace.yaml", namespaceFor(operator, placement.namespace)],
    ["rbac.yaml", rbacFor(operator, placement)],
    ["user-roles.yaml", kinds.flatMap((kind) => userRolesFor(kind, operator, options.aggregateRoles))],
    [
      "deployment.yaml",
      [
        deploymentFor(operator, placement, { image, replicas, settleSeconds }),
        ...budgetsFor(operator, placement, replicas),
      ],
    ],
    ["metrics.yaml", [metricsServiceFor(operator, placement)]],
    ["certificates.yaml", certificatesFor(operator, placement)],
    ["webhooks.yaml", webhookManifestsFor(operator, placement)],
  ];
  const documents = new Map(resources.filter(([, objects]) => objects.length > 0));
  documents.set("kustomization.yaml", [
    {
      apiVersion: "kustomize.config.k8s.io/v1beta1",
      kind: "Kustomization",
      resources: [...documents.keys()],
      configurations: ["kustomize-config.yaml"],
    },
  ]);
  // An overlay that replaces the image then replaces OPERATOR_IMAGE too.
  documents.set("kustomize-config.yaml", [
    { images: [{ kind: "Deployment", path: "spec/template/spec/containers[]/env[]/value" }] },
  ]);
  const files = new Map([...documents].map(([path, objects]) => [path, yamlFile(path, objects)]));
  return { command: GENERATE, files, subfolders: ["crds"], warnings, namespace: placement.namespace, image };
}

function namespaceFor(operator: Operator, name: string): Manifest[] {
  // These always exist, and `kubectl delete -k` must not try to remove them.
  if (["default", "kube-system", "kube-public", "kube-node-lease"].includes(name)) return [];
  // A namespace that the user picked may hold other workloads, whose rules are not ours to tighten.
  const labels = {
    ...(name === ownNamespaceOf(operator) && { "pod-security.kubernetes.io/enforce": "restricted" }),
    ...(servesWebhooks(operator) && { [HOST_LABEL]: "true" }),
  };
  return [
    { apiVersion: "v1", kind: "Namespace", metadata: { name, ...(Object.keys(labels).length > 0 && { labels }) } },
  ];
}

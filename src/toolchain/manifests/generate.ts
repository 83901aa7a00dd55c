import { stringify } from "yaml";
import type { Operator } from "../../operator/define-operator.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { HOST_LABEL, servesWebhooks } from "../../webhook/site.ts";
import { markFor, type Output } from "../output-folder.ts";
import { budgetsFor, deploymentFor, metricsServiceFor, placeholderImageFor } from "./deployment.ts";
import type { Manifest, Placement } from "./manifest.ts";
import { rbacFor, rbacWarningsFor } from "./rbac.ts";
import { certificatesFor, installedCrdFor, webhookManifestsFor, webhookWarningsFor } from "./webhooks.ts";

const COMMAND: string = "trimtab generate";

export interface GenerateOptions
  extends Pick<Placement, "watchNamespaces" | "watchNamespaceSelector" | "watchSelector" | "certManager"> {
  readonly image?: string | undefined;
  readonly namespace?: string | undefined;
  readonly replicas?: number | undefined;
}

export interface Installation extends Output {
  readonly namespace: string;
  readonly image: string;
}

/** Everything that installs an operator, as a folder for `kubectl apply --server-side -k`. */
export function installationFor(operator: Operator, options: GenerateOptions, settleSeconds?: number): Installation {
  const placement: Placement = {
    namespace: options.namespace ?? ownNamespaceOf(operator),
    watchNamespaces: options.watchNamespaces && [...new Set(options.watchNamespaces)].sort(),
    watchNamespaceSelector: options.watchNamespaceSelector,
    watchSelector: options.watchSelector,
    certManager: options.certManager,
    // Named outright, so that the pods before and after a change of scope wait for each other.
    lease: operator.name,
  };
  if (placement.watchNamespaces && placement.watchNamespaceSelector !== undefined) {
    throw new TypeError("Give either watchNamespaces or a watchNamespaceSelector, not both");
  }
  const { replicas = servesWebhooks(operator) ? 2 : 1 } = options;
  const named = options.image ?? operator.image;
  const image = named ?? placeholderImageFor(operator);
  const warnings = [
    ...rbacWarningsFor(operator, placement),
    ...webhookWarningsFor(operator, placement, ownNamespaceOf(operator)),
  ];
  if (!named) warnings.push(`The Deployment uses the image ${image}. Name yours with --image or in defineOperator.`);

  const crdNames = operator.kinds.map(crdNameOf);
  const twice = crdNames.find((name, index) => crdNames.indexOf(name) !== index);
  if (twice) throw new Error(`${twice} comes from two calls of defineKind. Define it once, and import that.`);

  const resources: [string, readonly object[]][] = [
    ...operator.kinds.map((kind): [string, object[]] => [
      `crds/${crdNameOf(kind)}.yaml`,
      [installedCrdFor(kind, operator, placement)],
    ]),
    ["namespace.yaml", namespaceFor(operator, placement.namespace)],
    ["rbac.yaml", rbacFor(operator, placement)],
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
  return { command: COMMAND, files, subfolders: ["crds"], warnings, namespace: placement.namespace, image };
}

function ownNamespaceOf({ name }: Operator): string {
  return `${name}-system`;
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

function yamlFile(path: string, objects: readonly object[]): string {
  // kubectl reads YAML 1.1, where a bare `on` or `no` is a boolean.
  const texts = objects.map((each) =>
    stringify(each, { compat: "yaml-1.1", aliasDuplicateObjects: false, lineWidth: 0 }),
  );
  return `# ${markFor(COMMAND, path)}\n${texts.join("---\n")}`;
}

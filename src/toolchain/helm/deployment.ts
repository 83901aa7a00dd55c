import type { Operator } from "../../operator/define-operator.ts";
import { sameJson } from "../../runtime/json.ts";
import { budgetsFor, deploymentFor, type OperatorDeployment } from "../manifests/deployment.ts";
import { CERT_MANAGER, include, releasePlacement, selectorText } from "./release.ts";
import { Block, ifSet, itemsOf, json, when } from "./template.ts";

/** The Deployment and its disruption budget, with the chart's values in their places. */
export function deploymentTemplateFor(operator: Operator): unknown[] {
  const made = (certManager: boolean): OperatorDeployment =>
    deploymentFor(operator, releasePlacement(operator, { certManager }), { image: "", replicas: 1 });
  const [deployment, managed] = [made(false), made(true).spec.template.spec];
  const { metadata, spec: pod } = deployment.spec.template;
  const [[container], [managedContainer]] = [pod.containers, managed.containers];
  const image = json(include(operator, "image", ".Values.image"));
  const flag = (name: string, pipeline: string): Block => new Block(`with ${pipeline}`, [json(`print "--${name}=" .`)]);
  // Ours come last, so that no value can take a pod out of its Deployment.
  const labels = `mergeOverwrite (dict) (default dict .Values.podLabels) (${dictOf(metadata?.labels)})`;
  const spec = {
    ...deployment.spec,
    replicas: json(".Values.replicaCount"),
    minReadySeconds: ifSet(".Values.minReadySeconds"),
    template: {
      metadata: { labels: json(labels), annotations: ifSet(".Values.podAnnotations") },
      spec: {
        ...pod,
        imagePullSecrets: ifSet(".Values.imagePullSecrets"),
        priorityClassName: ifSet(".Values.priorityClassName"),
        nodeSelector: ifSet(".Values.nodeSelector"),
        tolerations: ifSet(".Values.tolerations"),
        affinity: ifSet(".Values.affinity"),
        topologySpreadConstraints: [
          itemsOf(".Values.topologySpreadConstraints"),
          ...when("not .Values.topologySpreadConstraints", pod.topologySpreadConstraints ?? []),
        ],
        containers: [
          {
            ...container,
            image,
            imagePullPolicy: ifSet(".Values.image.pullPolicy"),
            args: [
              ...eitherWay(container.args, managedContainer.args),
              flag("watch-namespace", 'join "," .Values.watchNamespaces'),
              flag("watch-namespace-selector", selectorText(operator, "watchNamespaceSelector")),
              flag("watch-selector", selectorText(operator, "watchSelector")),
              flag("log-level", ".Values.logLevel"),
              itemsOf(".Values.extraArgs"),
            ],
            env: [
              ...(container.env ?? []).map((each) =>
                each.name === "OPERATOR_IMAGE" ? { ...each, value: image } : each,
              ),
              itemsOf(".Values.extraEnv"),
            ],
            resources: ifSet(".Values.resources"),
            volumeMounts: [
              ...eitherWay(container.volumeMounts, managedContainer.volumeMounts),
              itemsOf(".Values.extraVolumeMounts"),
            ],
          },
        ],
        volumes: [...eitherWay(pod.volumes, managed.volumes), itemsOf(".Values.extraVolumes")],
      },
    },
  };
  const budgets = budgetsFor(operator, releasePlacement(operator), 2);
  return [{ ...deployment, spec }, ...when("gt (int .Values.replicaCount) 1", budgets)];
}

/** A list, and what cert-manager adds to it. */
function eitherWay(plain: readonly unknown[] = [], managed: readonly unknown[] = []): unknown[] {
  const added = managed.filter((item) => !plain.some((each) => sameJson(each, item)));
  return [...plain, ...when(CERT_MANAGER, added)];
}

function dictOf(map: Readonly<Record<string, string>> = {}): string {
  return ["dict", ...Object.entries(map).flatMap((pair) => pair.map((text) => JSON.stringify(text)))].join(" ");
}

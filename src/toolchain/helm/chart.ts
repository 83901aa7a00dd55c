import { gzipSync } from "node:zlib";
import type { Operator } from "../../operator/define-operator.ts";
import type { CustomKind } from "../../schema/define-kind.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { isForeign } from "../../webhook/configurations.ts";
import { HOST_LABEL } from "../../webhook/site.ts";
import { metricsServiceFor } from "../manifests/deployment.ts";
import { type GenerateOptions, planFor } from "../manifests/plan.ts";
import { certificatesFor, installedCrdFor } from "../manifests/webhooks.ts";
import { GENERATE, yamlFile } from "../manifests/yaml-file.ts";
import { markFor, type Output } from "../output-folder.ts";
import { REFERENCE_FILE } from "../reference/page.ts";
import { deploymentTemplateFor } from "./deployment.ts";
import { rbacTemplateFor, userRolesTemplateFor } from "./rbac.ts";
import {
  CERT_MANAGER,
  inRelease,
  namedTemplateLines,
  releasePlacement,
  selectorText,
  withCertManager,
} from "./release.ts";
import { documentLines, templateFile, when } from "./template.ts";
import { valuesFilesFor } from "./values.ts";
import { webhooksTemplateFor } from "./webhooks.ts";

/** Helm keeps each revision in a Secret. */
const RELEASE_LIMIT: number = 2 ** 20;

/** A Helm chart, whose default values are the options. */
export function chartFor(
  operator: Operator,
  version: string,
  options: GenerateOptions,
): Pick<Output, "files" | "warnings"> {
  const plan = planFor(operator, options);
  const placement = releasePlacement(operator, { certManager: true });
  const documents: Record<string, unknown[]> = {
    "rbac.yaml": rbacTemplateFor(operator),
    "user-roles.yaml": userRolesTemplateFor(operator, plan.kinds),
    "deployment.yaml": deploymentTemplateFor(operator),
    "metrics.yaml": [metricsServiceFor(operator, placement)],
    "certificates.yaml": when(CERT_MANAGER, certificatesFor(operator, placement)),
    "webhooks.yaml": webhooksTemplateFor(operator),
  };
  const templates: (readonly [string, string[]])[] = [
    ...plan.kinds.map((kind) => [`crds/${crdNameOf(kind)}.yaml`, crdLines(kind, operator)] as const),
    ...Object.entries(documents).map(([name, each]) => [name, documentLines(each.map(inRelease))] as const),
    ["_names.tpl", namedTemplateLines(operator)],
    ["NOTES.txt", noteLines(operator)],
  ];
  const { name, description = `The ${name} operator` } = operator;
  const chart = { apiVersion: "v2", type: "application", name, description, version, appVersion: version };
  const files = new Map([
    ["Chart.yaml", yamlFile("Chart.yaml", [chart])],
    [".helmignore", `# ${markFor(GENERATE, ".helmignore")}\n/${REFERENCE_FILE}\n.git/\n*.tgz\n`],
    ...valuesFilesFor(operator, plan, options.aggregateRoles),
    ...templates
      .filter(([, lines]) => lines.length > 0)
      .map(([path, lines]) => [`templates/${path}`, templateFile(`templates/${path}`, lines)] as const),
  ]);
  return { files, warnings: [...plan.warnings, ...sizeWarningsFor([...files.values()])] };
}

/** Helm never upgrades what is in `crds/`, so they are templates. Deleting one would delete every object of its kind. */
function crdLines(kind: CustomKind, operator: Operator): string[] {
  const crd = installedCrdFor(kind, operator, releasePlacement(operator, { certManager: true }));
  const injected = Object.entries(crd.metadata.annotations ?? {});
  const annotations = {
    "helm.sh/resource-policy": "keep",
    ...Object.fromEntries(injected.map(([key, value]) => [key, withCertManager(inRelease(value))])),
  };
  const spec = { ...crd.spec, conversion: inRelease(crd.spec.conversion) };
  return documentLines(when(".Values.crds.install", [{ ...crd, metadata: { ...crd.metadata, annotations }, spec }]));
}

function noteLines(operator: Operator): string[] {
  const lines = [
    `{{- if and .Values.watchNamespaces (${selectorText(operator, "watchNamespaceSelector")}) }}`,
    '{{- fail "Give either watchNamespaces or watchNamespaceSelector, not both" }}',
    "{{- end }}",
    "Follow the operator with:",
    `  kubectl logs --namespace {{ .Release.Namespace }} --follow deployment/${operator.name}`,
  ];
  if (!operator.webhooks.some(({ kind }) => isForeign(operator, kind))) return lines;
  return [
    ...lines,
    "",
    "Its webhooks leave out {{ .Release.Namespace }} for kinds that it does not define, so run nothing else there.",
    "To have the webhooks of other Trimtab operators leave it out too:",
    `  kubectl label namespace {{ .Release.Namespace }} ${HOST_LABEL}=true`,
  ];
}

/** A revision holds the chart's files in base64 and what they render to, all compressed and in base64 again. */
function sizeWarningsFor(texts: readonly string[]): string[] {
  const revision = JSON.stringify([texts.map((text) => Buffer.from(text).toString("base64")), texts]);
  const bytes = (gzipSync(revision).length * 4) / 3;
  if (bytes < 0.9 * RELEASE_LIMIT) return [];
  return [
    `A release of this chart takes about ${Math.round(bytes / 1024)} KiB, and Helm can store 1,024. ` +
      "Shorten the descriptions in the CRDs, or use another format.",
  ];
}

import type { Operator } from "../../operator/define-operator.ts";
import type { JsonObject } from "../../runtime/json.ts";
import { crdFor } from "../../schema/crd/index.ts";
import type { CustomKind } from "../../schema/define-kind.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { hasVersions } from "../../schema/versions.ts";
import { CONVERSION_PATH } from "../../webhook/site.ts";
import { budgetsFor, metricsServiceFor } from "../manifests/deployment.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { type GenerateOptions, type Plan, planFor } from "../manifests/plan.ts";
import { rbacWarningsFor } from "../manifests/rbac.ts";
import { userRolesFor } from "../manifests/user-roles.ts";
import { GENERATE, yamlFile } from "../manifests/yaml-file.ts";
import { markFor, type Output } from "../output-folder.ts";
import { precedes } from "../packaging/version.ts";
import { installModesFor } from "./install-modes.ts";
import { installStrategyFor } from "./install-strategy.ts";
import { listingFor } from "./listing.ts";
import { servedVersionsOf } from "./samples.ts";
import { webhookDefinitionsFor } from "./webhooks.ts";

export interface BundleOptions {
  /** The version that this one upgrades from. */
  readonly replaces?: string | undefined;
  /** The first is the default. */
  readonly channels?: readonly string[] | undefined;
  readonly samples?: readonly JsonObject[] | undefined;
}

const MIN_KUBERNETES: string = "1.30.0";

/** A bundle for the Operator Lifecycle Manager, in its `registry+v1` format. */
export function bundleFor(
  operator: Operator,
  version: string,
  options: GenerateOptions & BundleOptions,
): Pick<Output, "files" | "warnings"> {
  const plan = planFor(operator, options);
  const { placement, kinds, replicas } = plan;
  const { csv, warnings } = serviceVersionFor(operator, version, plan, options);
  const others = [
    metricsServiceFor(operator, placement),
    ...budgetsFor(operator, placement, replicas),
    ...kinds.flatMap((kind) => userRolesFor(kind, operator)),
  ];
  const [channel = "stable", ...more] = new Set(options.channels);
  const annotations = Object.entries({
    "mediatype.v1": "registry+v1",
    "manifests.v1": "manifests/",
    "metadata.v1": "metadata/",
    "package.v1": operator.name,
    "channels.v1": [channel, ...more].join(),
    "channel.default.v1": channel,
  }).map(([key, value]) => [`operators.operatorframework.io.bundle.${key}`, value]);
  // OLM reads one object from each file.
  const objects: (readonly [string, object])[] = [
    [`manifests/${operator.name}.clusterserviceversion.yaml`, csv],
    ...kinds.map((kind) => [`manifests/${crdNameOf(kind)}.yaml`, bundledCrdFor(kind, operator, plan)] as const),
    ...others.map(
      (each) => [`manifests/${each.metadata.name}.${each.kind.toLowerCase()}.yaml`, unplaced(each)] as const,
    ),
    ["metadata/annotations.yaml", { annotations: Object.fromEntries(annotations) }],
  ];
  const dockerfile = [
    `# ${markFor(GENERATE, "bundle.Dockerfile")}`,
    "FROM scratch",
    ...annotations.map(([key, value]) => `LABEL ${key}=${value}`),
    "COPY manifests /manifests/",
    "COPY metadata /metadata/",
  ];
  const files = new Map(objects.map(([path, object]) => [path, yamlFile(path, [object])]));
  files.set("bundle.Dockerfile", `${dockerfile.join("\n")}\n`);
  // The OperatorGroup decides how far its rights reach, and not a flag.
  const moot = rbacWarningsFor(operator, placement);
  return { files, warnings: [...plan.warnings.filter((warning) => !moot.includes(warning)), ...warnings] };
}

function serviceVersionFor(
  operator: Operator,
  version: string,
  plan: Plan,
  { replaces, samples = [] }: BundleOptions,
): { readonly csv: object; readonly warnings: string[] } {
  const { placement, kinds, image } = plan;
  if (replaces && !precedes(replaces, version)) {
    throw new Error(`${version} cannot replace ${replaces}: an upgrade leads to a higher version.`);
  }
  const listing = listingFor(operator);
  const { install, warnings } = installStrategyFor(operator, plan);
  const webhooks = webhookDefinitionsFor(operator, kinds, placement);
  const owned = kinds.flatMap(servedVersionsOf).map((each) => ({
    name: crdNameOf(each),
    version: each.version,
    kind: each.kind,
    displayName: each.kind,
    description: each.definition.description ?? `A ${each.kind} of ${each.apiVersion}.`,
  }));
  const annotations = {
    ...listing.annotations,
    containerImage: image,
    "operatorframework.io/suggested-namespace": placement.namespace,
    "alm-examples": JSON.stringify(samples, null, 2),
  };
  const csv = {
    apiVersion: "operators.coreos.com/v1alpha1",
    kind: "ClusterServiceVersion",
    metadata: { name: releaseNameOf(operator, version), annotations },
    spec: {
      ...listing.spec,
      version,
      replaces: replaces && releaseNameOf(operator, replaces),
      minKubeVersion: MIN_KUBERNETES,
      installModes: installModesFor(operator),
      customresourcedefinitions: { owned },
      install,
      webhookdefinitions: webhooks.length > 0 ? webhooks : undefined,
      relatedImages: [{ name: "operator", image }],
    },
  };
  const bare = kinds.map(({ kind }) => kind).filter((kind) => !samples.some((sample) => sample.kind === kind));
  const noSample = `A console has no sample of ${bare.join(" or ")} to offer. Put one in samples/, or name it with --samples.`;
  return { csv, warnings: bare.length > 0 ? [...warnings, noSample] : warnings };
}

function releaseNameOf({ name }: Operator, version: string): string {
  const release = `${name}.v${version}`;
  if (release.length <= 63) return release;
  throw new Error(
    `OLM takes names of at most 63 characters, and ${release} has ${release.length}. Shorten the version.`,
  );
}

/**
 * An upgrade replaces the CRD some time before OLM fills in its own Service and authority. Without a conversion in
 * between, the API server would relabel objects in place of converting them, and lose their fields.
 */
function bundledCrdFor(kind: CustomKind, { name }: Operator, { placement }: Plan): object {
  const crd = crdFor(kind);
  if (!hasVersions(kind)) return crd;
  const service = { namespace: placement.namespace, name: `${name}-service`, path: CONVERSION_PATH, port: 443 };
  const conversion = { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig: { service } } };
  return { ...crd, spec: { ...crd.spec, conversion } };
}

function unplaced(manifest: Manifest): object {
  return { ...manifest, metadata: { ...manifest.metadata, namespace: undefined } };
}

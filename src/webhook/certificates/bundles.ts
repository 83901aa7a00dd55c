import type { JsonPatchOperation } from "../../client/options.ts";
import { CustomResourceDefinition, type WebhookClientConfig } from "../../kinds/index.ts";
import { sameJson } from "../../runtime/json.ts";
import { crdNameOf, type Kind } from "../../schema/kind.ts";
import type { KubernetesObject } from "../../schema/object.ts";
import { hasVersions } from "../../schema/versions.ts";
import { CONFIGURATION_KINDS } from "../configurations.ts";
import { atVersionOf } from "../json-patch.ts";
import { configurationNameOf, type Host, type Site } from "../site.ts";

/** An object that tells the API server whom to trust. */
export interface BundleHolder {
  readonly kind: Kind;
  readonly name: string;
}

interface Caller {
  readonly clientConfig?: WebhookClientConfig;
}

/** A webhook configuration or a CRD. */
export interface Holding {
  readonly metadata: { readonly resourceVersion: string };
  readonly webhooks?: readonly Caller[];
  readonly spec?: { readonly conversion?: { readonly webhook?: Caller } };
}

export function bundleHoldersOf(host: Host, site: Site): BundleHolder[] {
  const name = configurationNameOf(host, site);
  const configurations = host.webhooks.length > 0 ? CONFIGURATION_KINDS.map(([, kind]) => ({ kind, name })) : [];
  const crds = host.kinds
    .filter(hasVersions)
    .map((each) => ({ kind: CustomResourceDefinition, name: crdNameOf(each) }));
  return [...configurations, ...crds];
}

/** Sets the bundle wherever the object calls us. A CRD may call another copy of the operator. Empty if all is well. */
export function bundlePatch(
  { metadata, webhooks = [], spec }: Holding,
  bundle: string,
  callsUs: (config: WebhookClientConfig) => boolean,
): JsonPatchOperation[] {
  const callers = new Map(webhooks.map((each, index) => [`/webhooks/${index}`, each.clientConfig]));
  callers.set("/spec/conversion/webhook", spec?.conversion?.webhook?.clientConfig);
  const changes = [...callers]
    .filter(([, config]) => config && callsUs(config) && config.caBundle !== bundle)
    .map(([path]): JsonPatchOperation => ({ op: "add", path: `${path}/clientConfig/caBundle`, value: bundle }));
  return changes.length > 0 ? [atVersionOf(metadata), ...changes] : [];
}

/**
 * The patch that gives up our ownership of a CRD's bundle. While we own it, an apply that drops `spec.conversion`
 * leaves the bundle behind and is refused.
 */
export function disowning({ kind, metadata }: KubernetesObject): JsonPatchOperation[] {
  const index = (metadata.managedFields ?? []).findIndex(({ operation, fieldsV1 }) => {
    return operation === "Update" && sameJson(fieldsV1, BUNDLE_FIELD);
  });
  if (kind !== "CustomResourceDefinition" || index < 0) return [];
  return [atVersionOf(metadata), { op: "remove", path: `/metadata/managedFields/${index}` }];
}

const BUNDLE_FIELD: object = {
  "f:spec": { "f:conversion": { "f:webhook": { "f:clientConfig": { "f:caBundle": {} } } } },
};

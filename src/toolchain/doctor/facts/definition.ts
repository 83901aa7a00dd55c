import type { CustomResourceDefinition, WebhookClientConfig } from "../../../kinds/index.ts";
import { type Kind, kindAt, type Live } from "../../../schema/kind.ts";
import { sampleOf } from "./sample.ts";

/** What the doctor keeps of a CRD. */
export interface Definition {
  /** `webapps.example.com`. */
  readonly name: string;
  /** At the stored version if that is served, since reading it needs no conversion. */
  readonly kind: Kind;
  readonly otherVersions: readonly string[];
  /** Its kind, plural, singular and short names, in lower case. */
  readonly aliases: readonly string[];
  readonly hasStatus: boolean;
  /** Its status has fields too. Scaffolds give the subresource to kinds that never use it. */
  readonly reportsStatus: boolean;
  readonly deleting: boolean;
  readonly conversion: WebhookClientConfig | undefined;
  /** The least object that its schema may accept. */
  readonly sample: unknown;
}

/** Gives nothing for a CRD that serves no version. */
export function definitionOf({ metadata, spec }: Live<typeof CustomResourceDefinition>): Definition | undefined {
  const served = spec.versions.filter(({ served }) => served);
  const version = served.find(({ storage }) => storage) ?? served[0];
  if (!version) return undefined;
  const { kind, plural, singular = kind, shortNames = [] } = spec.names;
  const schema = version.schema?.openAPIV3Schema;
  const hasStatus = version.subresources?.status !== undefined;
  return {
    name: metadata.name,
    kind: kindAt(`${spec.group}/${version.name}`, kind, plural, spec.scope === "Cluster" ? "Cluster" : "Namespaced"),
    otherVersions: served.filter((each) => each !== version).map(({ name }) => name),
    aliases: [kind, plural, singular, ...shortNames].map((alias) => alias.toLowerCase()),
    hasStatus,
    reportsStatus: hasStatus && Object.keys(schema?.properties?.status?.properties ?? {}).length > 0,
    deleting: metadata.deletionTimestamp !== undefined,
    conversion: spec.conversion?.webhook?.clientConfig,
    sample: sampleOf(schema),
  };
}

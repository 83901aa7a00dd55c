import type { Manifest } from "../client/manifests.ts";
import type { Permission } from "../controller/define-controller.ts";
import { CustomResourceDefinition } from "../kinds/index.ts";
import type { ReleaseContext } from "./release.ts";

export function crdNamesOf(crds: readonly Manifest[]): string[] {
  return crds.map(({ metadata }) => String(metadata?.name));
}

/** An apply names what it creates, so unlike a POST it can be allowed for some names only. */
export function crdPermissions(crds: readonly Manifest[]): Permission[] {
  if (crds.length === 0) return [];
  const { group, plural } = CustomResourceDefinition;
  const verbs = ["get", "create", "patch"];
  return [{ apiGroups: [group], resources: [plural], resourceNames: crdNamesOf(crds), verbs, clusterScoped: true }];
}

/** As Helm does with `crds/`: what is missing is made, and nothing is ever changed or deleted. */
export async function installMissing({ client }: ReleaseContext, crds: readonly Manifest[]): Promise<void> {
  for (const { spec, metadata: { name = "", labels, annotations } = {} } of crds) {
    if (await client.find(CustomResourceDefinition, { name }, { metadataOnly: true })) continue;
    await client.apply(CustomResourceDefinition, { metadata: { name, labels, annotations }, spec } as never);
  }
}

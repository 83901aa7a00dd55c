import { ApiError, type Applied, type Client } from "../client/index.ts";
import { CustomResourceDefinition } from "../kinds/index.ts";
import { crdFor } from "../schema/crd/index.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import type { Kind } from "../schema/kind.ts";
import { until } from "./until.ts";

export type CrdToApply = Applied<typeof CustomResourceDefinition>;

/** Test files may race: all apply the same thing, as one manager. */
export async function applyShared<K extends Kind>(client: Client, kind: K, object: Applied<K>): Promise<void> {
  const apply = (): Promise<unknown> => client.apply(kind, object, { fieldManager: "trimtab-testing", force: true });
  await apply().catch((error: unknown) => {
    if (error instanceof ApiError && error.code === 409) return apply();
    throw error;
  });
}

/** Applies the CRDs, and waits until their kinds are served. */
export async function installDefinitions(
  client: Client,
  kinds: readonly Kind[],
  crds: readonly CrdToApply[],
): Promise<void> {
  for (const crd of crds) await applyShared(client, CustomResourceDefinition, crd);
  for (const kind of kinds) {
    // kubectl needs discovery, which can lag behind the kind's own endpoint.
    await until(
      `${kind.kind} is served`,
      async () => (await client.discover(kind.apiVersion, kind.kind)) && client.list(kind, { metadataOnly: true }),
    );
  }
}

/** Installs the kinds and waits until they are served. */
export async function installCrds(client: Client, kinds: readonly CustomKind[]): Promise<void> {
  await installDefinitions(client, kinds, kinds.map(crdFor));
}

import type { Client } from "../client/index.ts";
import { ApiError } from "../client/index.ts";
import { CustomResourceDefinition } from "../kinds/index.ts";
import { crdFor } from "../schema/crd/index.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import { until } from "./until.ts";

/** Installs the kinds and waits until they are served. Test files may race: all apply the same thing, as one manager. */
export async function installCrds(client: Client, kinds: readonly CustomKind[]): Promise<void> {
  for (const kind of kinds) {
    const apply = (): Promise<unknown> =>
      client.apply(CustomResourceDefinition, crdFor(kind), { fieldManager: "trimtab-testing", force: true });
    await apply().catch((error: unknown) => {
      if (error instanceof ApiError && error.code === 409) return apply();
      throw error;
    });
  }
  for (const kind of kinds) {
    // kubectl needs discovery, which can lag behind the kind's own endpoint.
    await until(
      `${kind.kind} is served`,
      async () => (await client.discover(kind.apiVersion, kind.kind)) && client.list(kind, { metadataOnly: true }),
    );
  }
}

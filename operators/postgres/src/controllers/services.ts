import type { Context, Intent } from "trimtab";
import { Service } from "trimtab/kinds";
import { childNames, POSTGRES_PORT, ROLE_LABEL } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import { rerouting } from "../protocol/routing.ts";
import { metadataFor, selectorFor } from "./labels.ts";

/** @param standbyReady whether a standby serves. Without one, reads go to any pod that does. */
export async function applyServices(
  cluster: Cluster,
  record: ClusterRecord | undefined,
  standbyReady: boolean,
  ctx: Context<typeof PostgresCluster, { owns: [typeof Service] }>,
): Promise<void> {
  const names = childNames(cluster.metadata.name);
  const all = selectorFor(cluster);
  const service = (name: string, spec: Intent<typeof Service>["spec"]): Intent<typeof Service> => ({
    metadata: metadataFor(cluster, name),
    spec: { ports: [{ name: "postgres", port: POSTGRES_PORT, targetPort: "postgres", protocol: "TCP" }], ...spec },
  });
  await ctx.apply(
    Service,
    service(names.headless, { clusterIP: "None", publishNotReadyAddresses: true, selector: all }),
  );
  await ctx.apply(
    Service,
    service(names.readOnly, { selector: standbyReady ? { ...all, [ROLE_LABEL]: "standby" } : all }),
  );

  // The selector is no part of the applied intent. Whoever knows the latest term moves it, by compare-and-swap.
  const readWrite = await ctx.apply(Service, service(names.readWrite, {}));
  const merge = record && rerouting(cluster.metadata.name, record, readWrite);
  if (merge) await ctx.patch(Service, readWrite, { merge }, { ifUnchanged: true });
}

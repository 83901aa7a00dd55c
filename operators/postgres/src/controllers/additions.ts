import type { Context, Live } from "trimtab";
import { type PodTemplateSpec, StatefulSet } from "trimtab/kinds";
import { OPERATOR_NAME } from "../api/names.ts";
import type { PostgresCluster } from "../api/postgres-cluster.ts";

type Workload = Live<typeof StatefulSet>;
type Fields = { readonly [key: string]: Fields | undefined };

/** Cached versions of an object share their unchanged parts, so a pod spec is looked into once. */
const clean: WeakSet<object> = new WeakSet();

/**
 * An apply leaves the fields that others add. In a pod spec those would be rolled out to the database, so they are
 * taken out again. Annotations stay: `kubectl rollout restart` works by one.
 */
export async function withoutAdditions(
  live: Workload,
  template: PodTemplateSpec,
  ctx: Context<typeof PostgresCluster, { owns: [typeof StatefulSet] }>,
): Promise<Workload> {
  const podSpec = live.spec.template.spec;
  if (clean.has(podSpec)) return live;
  const { managedFields = [] } = (await ctx.client.get(StatefulSet, live.metadata, { metadataOnly: true })).metadata;
  const others = managedFields.filter(({ manager }) => manager !== OPERATOR_NAME);
  const isEdited = others.some(
    ({ fieldsV1 }) => (fieldsV1 as Fields | undefined)?.["f:spec"]?.["f:template"]?.["f:spec"],
  );
  const json = [{ op: "replace", path: "/spec/template/spec", value: template.spec }] as const;
  const result = isEdited ? await ctx.patch(StatefulSet, live, { json }) : live;
  clean.add(result.spec.template.spec);
  return result;
}

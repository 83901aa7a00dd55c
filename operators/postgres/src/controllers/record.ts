import { type Context, messageOf } from "trimtab";
import { Lease } from "trimtab/kinds";
import { childNames } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { RECORD_MISSING, rebuildRecord } from "../protocol/rebuild.ts";
import { type ClusterRecord, recordAnnotations, recordIn } from "../protocol/record.ts";
import type { Problem } from "../protocol/report.ts";
import { metadataFor } from "./labels.ts";
import type { Seat } from "./members.ts";

export type RecordContext = Context<typeof PostgresCluster, { owns: [typeof Lease] }>;

/** Replaces the record that `next` follows. If an agent has changed that meanwhile, the pass fails and runs again. */
export async function swapRecord(cluster: Cluster, next: ClusterRecord, ctx: RecordContext): Promise<void> {
  const lease = await ctx.get(Lease, childNames(cluster.metadata.name).record);
  if (!lease || recordIn(lease.metadata.annotations).serial !== next.serial - 1)
    throw new Error("The record has changed");
  await ctx.patch(
    Lease,
    lease,
    { merge: { metadata: { annotations: recordAnnotations(next) } } },
    { ifUnchanged: true },
  );
}

/**
 * Gives the record, or says why there is none.
 *
 * @param pods how many pods run while there is no record
 */
export async function ensureRecord(
  cluster: Cluster,
  seats: readonly Seat[],
  pods: number,
  ctx: RecordContext,
): Promise<{ record?: ClusterRecord; problem?: Problem }> {
  const name = childNames(cluster.metadata.name).record;
  let lease = await ctx.get(Lease, name);
  if (!lease) {
    const witnesses = seats.flatMap(({ name, claim, pod, report }, ordinal) =>
      claim ? [{ name, expected: ordinal < pods, address: pod?.status?.podIP, report }] : [],
    );
    const rebuilt = rebuildRecord(witnesses, cluster.status?.systemId);
    if ("missing" in rebuilt) {
      const message = `Lease ${name} is missing, and no new database is made. Rebuilding it waits for ${rebuilt.missing}`;
      return { problem: { reason: RECORD_MISSING, message } };
    }
    const metadata = { ...metadataFor(cluster, name), annotations: recordAnnotations(rebuilt.record) };
    lease = await ctx.ensure(Lease, name, () => ({ metadata }), { retain: true });
    if (rebuilt.record.system) {
      ctx.event("RecordRebuilt", `Lease ${name} was missing, and is rebuilt from the volumes`, { type: "Warning" });
    }
  }
  try {
    return { record: recordIn(lease.metadata.annotations) };
  } catch (error) {
    const message = `Lease ${name}: ${messageOf(error)}. Delete the Lease to have it rebuilt from the volumes`;
    return { problem: { reason: "RecordUnreadable", message } };
  }
}

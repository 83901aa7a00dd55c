import { type Context, messageOf } from "trimtab";
import { Lease } from "trimtab/kinds";
import { childNames } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { RECORD_MISSING, rebuildRecord } from "../protocol/rebuild.ts";
import { type ClusterRecord, recordAnnotations, recordIn } from "../protocol/record.ts";
import type { Problem } from "../protocol/report.ts";
import { metadataFor } from "./labels.ts";
import type { Seat } from "./members.ts";

/**
 * Gives the record, or says why there is none. The controller only ever creates it: every change is an agent's.
 *
 * @param pods how many pods run while there is no record
 */
export async function ensureRecord(
  cluster: Cluster,
  seats: readonly Seat[],
  pods: number,
  ctx: Context<typeof PostgresCluster, { owns: [typeof Lease] }>,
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

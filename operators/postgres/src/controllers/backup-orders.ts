import type { Context } from "trimtab";
import { Pod } from "trimtab/kinds";
import { ORDER_ANNOTATION } from "../api/names.ts";
import { isWithAgent, PostgresBackup } from "../api/postgres-backup.ts";
import type { PostgresCluster } from "../api/postgres-cluster.ts";
import type { Seat } from "./members.ts";

/** Takes back each order whose backup has ended, has moved to another pod, or has been deleted. */
export async function clearOrders(
  seats: readonly Seat[],
  ctx: Context<typeof PostgresCluster, { reads: [typeof PostgresBackup]; writes: [typeof Pod] }>,
): Promise<void> {
  for (const { pod } of seats) {
    const order = pod?.metadata.annotations?.[ORDER_ANNOTATION];
    if (!pod || order === undefined) continue;
    const backup = (await ctx.list(PostgresBackup)).find(({ metadata }) => order.includes(metadata.uid));
    if (backup && isWithAgent(backup) && backup.status?.podUid === pod.metadata.uid) continue;
    const merge = { metadata: { annotations: { [ORDER_ANNOTATION]: null } } };
    await ctx.patch(Pod, pod, { merge }, { ifUnchanged: true });
  }
}

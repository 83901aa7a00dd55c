import { hasReason } from "../client/errors.ts";
import { allOf } from "../schema/selector.ts";
import type { Pass } from "./pass.ts";
import type { PrimaryWriter } from "./primary.ts";
import { statusOf } from "./triggers.ts";

/**
 * A copy of the operator that takes only some objects watches only the children that carry its label. So before its
 * first pass over an object that another copy had, it relabels that object's children, and notes on it that it has.
 */
export async function joinShard(pass: Pass, primary: PrimaryWriter): Promise<void> {
  const { object, home } = pass;
  const { controller, ownership, shard } = pass.station;
  const noted = object.metadata.annotations?.[ownership.shardKey];
  if (controller.owns.length === 0 || noted === shard?.id) return;
  const isNew = controller.managesStatus && noted === undefined && statusOf(object).observedGeneration === undefined;
  if (shard && !isNew) await relabelChildren(pass, shard.id);
  await primary.annotate(home, ownership.shardKey, () => shard?.id);
}

async function relabelChildren(pass: Pass, shard: string): Promise<void> {
  const { client, cache, watches } = pass.home;
  const { ownership } = pass.station;
  const selector = allOf(ownership.managedBy, `${ownership.shardLabel}!=${shard}`);
  for (const { source } of watches.all.filter(({ role }) => role === "owns")) {
    if (!(await source.installed(pass.home, pass.object.metadata.namespace))) continue;
    for (const namespace of source.namespaces) {
      const { items } = await client.list(source.kind, { namespace, selector, metadataOnly: true });
      for (const { metadata } of items.filter((child) => ownership.ownerKeyOf(child) === pass.key)) {
        const merge = { metadata: { uid: metadata.uid, labels: { [ownership.shardLabel]: shard } } };
        await cache
          .write(source.kind, metadata, pass.author(false), () => client.patch(source.kind, metadata, { merge }))
          .catch((error: unknown) => (hasReason(error, "NotFound") ? undefined : Promise.reject(error)));
      }
    }
  }
}

import type { Source } from "../cache/source.ts";
import { hasReason } from "../client/errors.ts";
import { Multimap } from "../runtime/multimap.ts";
import type { ObjectName } from "../schema/object.ts";
import { allOf } from "../schema/selector.ts";
import type { Pass } from "./pass.ts";
import type { PrimaryWriter } from "./primary.ts";
import { statusOf } from "./triggers.ts";

type StraysByOwner = Multimap<string, ObjectName & { readonly uid: string }>;

/** The last list of one kind's children that lack our label. It is held weakly, as it is of use only for a moment. */
export interface Strays {
  readonly askedAt: number;
  readonly byOwner: WeakRef<Promise<StraysByOwner>>;
}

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
  const labels = { [pass.station.ownership.shardLabel]: shard };
  for (const { source } of watches.all.filter(({ role }) => role === "owns")) {
    if (!(await source.installed(pass.home, pass.object.metadata.namespace))) continue;
    for (const child of (await straysOf(pass, source, shard)).get(pass.key)) {
      const merge = { metadata: { uid: child.uid, labels } };
      await cache
        .write(source.kind, child, pass.author(false), () => client.patch(source.kind, child, { merge }))
        .catch((error: unknown) => (hasReason(error, "NotFound") ? undefined : Promise.reject(error)));
    }
  }
}

/** One list serves every object that had arrived before it was asked for, so a mass move costs few. */
function straysOf({ station, dueAt }: Pass, source: Source, shard: string): Promise<StraysByOwner> {
  const { client, ownership, strays, clock } = station;
  const last = strays.get(source);
  const known = last && last.askedAt >= dueAt ? last.byOwner.deref() : undefined;
  if (known) return known;
  const list = async (): Promise<StraysByOwner> => {
    const byOwner: StraysByOwner = new Multimap();
    const selector = allOf(ownership.managedBy, `${ownership.shardLabel}!=${shard}`);
    for (const namespace of source.namespaces) {
      for await (const { items } of client.pages(source.kind, { namespace, selector, metadataOnly: true })) {
        for (const child of items) {
          const { namespace, name, uid } = child.metadata;
          byOwner.add(ownership.ownerKeyOf(child) ?? "", { namespace, name, uid });
        }
      }
    }
    return byOwner;
  };
  const byOwner = list();
  strays.set(source, { askedAt: clock.monotonic(), byOwner: new WeakRef(byOwner) });
  return byOwner;
}

import { type Kind, kindId } from "../schema/kind.ts";
import { type KubernetesObject, keyOf, type ObjectName } from "../schema/object.ts";
import { explainLoop } from "./loop-report.ts";
import type { Author, Site } from "./pass.ts";
import { describe } from "./targets.ts";

/** Every write of a pass that returns an object goes this way: through the cache, and past the watch for loops. */
export async function writeObject(
  site: Site,
  kind: Kind,
  name: ObjectName,
  author: Author | undefined,
  send: () => Promise<KubernetesObject>,
): Promise<KubernetesObject> {
  const { pass, cache, client } = site;
  const { cause, key, object } = pass;
  const { loops, operator, ownership, events, meters } = pass.station;
  const target = `${site.id}${kindId(kind)} ${keyOf(name)}`;
  const answersTarget = "kind" in cause && cause.kind === kind.kind && keyOf(cause) === keyOf(name);
  // A pass may save its status at every step of a long job. Only writing again in the next pass is a loop.
  const delayMs = pass.written.has(target)
    ? undefined
    : loops.count(key, object.metadata.generation, target, answersTarget);
  pass.written.add(target);
  const before = delayMs === undefined ? undefined : await client.find(kind, name);
  const after = await cache.write(kind, name, author, send);
  const { uid, generation } = after.metadata;
  if (uid === object.metadata.uid && !author?.quiet) loops.ownGeneration(key, generation);
  if (delayMs === undefined) return after;

  const isOurs = (manager: string): boolean => manager === operator.name || manager === pass.fieldManager;
  const message = `${describe(kind, name)} is rewritten again and again: ${explainLoop(before, after, isOurs, ownership.appliedKey)}`;
  pass.log.warn(message, { nextPassInSeconds: delayMs / 1000 });
  events.record(object, { type: "Warning", reason: "WriteLoop", message });
  meters.looped();
  return after;
}

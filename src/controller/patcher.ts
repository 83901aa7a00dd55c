import { appliedFields } from "../cache/slim.ts";
import { hasReason } from "../client/errors.ts";
import type { Patch } from "../client/options.ts";
import type { JsonObject } from "../runtime/json.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import type { KubernetesObject } from "../schema/object.ts";
import { type Body, digestOf, normalized, ownable } from "./child-body.ts";
import type { DeleteOptions } from "./context.ts";
import { holdsExactly, ownsAll } from "./field-set.ts";
import { StaleViewError } from "./outcome.ts";
import type { Pass, Site } from "./pass.ts";
import { isPreconditionFailure } from "./preconditions.ts";
import { covering, declared, describe } from "./targets.ts";
import { writeObject } from "./write.ts";

/** Writes to objects that a pass has in hand. Each write carries the object's UID. */
export class Patcher {
  readonly #site: Site;
  readonly #pass: Pass;

  constructor(site: Site) {
    this.#site = site;
    this.#pass = site.pass;
  }

  async patch(
    kind: Kind,
    object: KubernetesObject,
    patch: Patch,
    { ifUnchanged = false }: { readonly ifUnchanged?: boolean } = {},
  ): Promise<KubernetesObject> {
    const { client } = this.#site;
    this.#assertWritable(kind, object);
    const { uid, resourceVersion } = object.metadata;
    const guarded = withMetadata(patch, ifUnchanged ? { uid, resourceVersion } : { uid });
    const send = (): Promise<KubernetesObject> => client.patch(kind, object.metadata, guarded);
    const patched = writeObject(this.#site, kind, object.metadata, this.#pass.author(false), send);
    return this.#pass.saw(kind, await patched.catch(rethrow(kind, object)));
  }

  async delete(kind: Kind, object: KubernetesObject, options?: DeleteOptions): Promise<void> {
    this.#assertWritable(kind, object);
    await deleteObject(this.#site, kind, object, options);
  }

  async applyFields(
    kind: Kind,
    object: KubernetesObject,
    fields: Body,
    subresource?: "status",
  ): Promise<KubernetesObject> {
    const pass = this.#pass;
    const site = this.#site;
    const { memory, fieldManager } = pass;
    const { client, cache } = site;
    const { namespace, name, uid } = object.metadata;
    const watches = covering(declared(site.watches, kind, ["writes"]), kind, namespace);
    if (subresource && !watches.some(({ declaration }) => declaration.status)) {
      throw new TypeError(`ctx.applyStatus needs "writes: [{ kind: ${kind.kind}, status: true }]"`);
    }
    const body = pass.saw(kind, normalized(kind, fields, { namespace, name }));
    const id = `${kindId(kind)} ${uid} ${subresource ?? ""}`;
    const digest = digestOf(body, pass.object);
    const cached = await watches[0].source.get(site, object.metadata);
    const known = (cached?.metadata.uid === uid && (await cache.whole(client, kind, cached))) || object;
    const isInPlace = (live: KubernetesObject): boolean => {
      const owned = appliedFields(live, fieldManager, subresource);
      if (!owned) return Object.values(ownable(body)).every((value) => value === undefined);
      return ownsAll(owned, ownable(body), live) && holdsExactly(owned, ownable(body), live);
    };
    const remembered = memory.applied?.get(id) === digest;
    const stillOwned = remembered && ownsAll(appliedFields(known, fieldManager, subresource), ownable(body), known);
    if (known.metadata.uid === uid && (stillOwned || isInPlace(known))) return known;
    // If this write's outcome is unknown, so is what the object holds.
    memory.applied?.delete(id);

    const send = (resourceVersion: string | undefined): Promise<KubernetesObject> => {
      const metadata = { ...body.metadata, uid, resourceVersion };
      // Only the version proves that the change which comes back is ours alone, and so no news to this pass.
      const author = resourceVersion === undefined ? undefined : pass.author(true);
      return writeObject(site, kind, object.metadata, author, () =>
        client.apply(kind, { ...body, metadata } as never, { fieldManager, force: true, subresource }),
      );
    };
    const applied = await send(known.metadata.resourceVersion)
      .catch((error: unknown) => (hasReason(error, "Conflict") ? send(undefined) : Promise.reject(error)))
      .catch(async (error: unknown) => {
        const lacksStatus =
          hasReason(error, "NotFound") && (await cache.live(client, kind, object.metadata))?.metadata.uid === uid;
        if (lacksStatus) throw new Error(`${kindId(kind)} has no status subresource`, { cause: error });
        return rethrow(kind, object)(error);
      });
    if (isInPlace(applied)) return applied;
    memory.applied = (memory.applied ?? new Map<string, string>()).set(id, digest);
    return applied;
  }

  #assertWritable(kind: Kind, object: KubernetesObject): void {
    const { watches } = this.#site;
    const { ownership } = this.#pass.station;
    const writable = covering(declared(watches, kind, ["owns", "writes"]), kind, object.metadata.namespace);
    if (writable.some(({ role }) => role === "writes")) return;
    if (ownership.claimOn(object, this.#pass.object).type === "ours") return;
    throw new TypeError(
      `Add ${kindId(kind)} to writes: ${describe(kind, object.metadata)} is not a child of this object`,
    );
  }
}

export async function deleteObject(
  { cache, client }: Site,
  kind: Kind,
  object: KubernetesObject,
  { propagationPolicy = "Background", gracePeriodSeconds, ifUnchanged = false }: DeleteOptions = {},
): Promise<void> {
  const { uid, resourceVersion } = object.metadata;
  const options = {
    uid,
    resourceVersion: ifUnchanged ? resourceVersion : undefined,
    propagationPolicy,
    gracePeriodSeconds,
  };
  await cache
    .delete(kind, object, () => client.delete(kind, object.metadata, options))
    .catch((error: unknown) => {
      // Without a version, a conflict can only mean that the name is a successor's by now.
      const isGone = hasReason(error, "NotFound") || (hasReason(error, "Conflict") && !ifUnchanged);
      if (!isGone) rethrow(kind, object)(error);
    });
}

function rethrow(kind: Kind, object: KubernetesObject): (error: unknown) => never {
  return (error: unknown): never => {
    if (!isPreconditionFailure(error) && !hasReason(error, "NotFound")) throw error;
    throw new StaleViewError(`${describe(kind, object.metadata)} changed or went since it was read`, { cause: error });
  };
}

function withMetadata(patch: Patch, fields: Readonly<Record<string, string>>): Patch {
  const guarded = (body: Body): JsonObject => ({ ...body, metadata: { ...body.metadata, ...fields } });
  if (patch.merge) return { merge: guarded(patch.merge as Body) };
  if (patch.strategic) return { strategic: guarded(patch.strategic as Body) };
  const guards = Object.entries(fields).map(([field, value]) => ({
    op: "replace" as const,
    path: `/metadata/${field}`,
    value,
  }));
  return { json: [...guards, ...patch.json] };
}

import { createHash } from "node:crypto";
import { appliedFields } from "../cache/slim.ts";
import { hasReason } from "../client/errors.ts";
import type { Patch } from "../client/options.ts";
import type { JsonObject } from "../runtime/json.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { type KubernetesObject, keyOf } from "../schema/object.ts";
import { type Body, digestOf, normalized, ownable } from "./child-body.ts";
import type { DeleteOptions } from "./context.ts";
import { holdsExactly, ownsAll } from "./field-set.ts";
import { StaleViewError } from "./outcome.ts";
import type { Pass } from "./pass.ts";
import { isPreconditionFailure } from "./preconditions.ts";
import { covering, declared, describe } from "./targets.ts";

const MANAGER_LENGTH: number = 128;

/** Writes to objects that a pass has in hand. Each write carries the object's UID. */
export class Patcher {
  readonly #pass: Pass;

  constructor(pass: Pass) {
    this.#pass = pass;
  }

  async patch(
    kind: Kind,
    object: KubernetesObject,
    patch: Patch,
    { ifUnchanged = false }: { readonly ifUnchanged?: boolean } = {},
  ): Promise<KubernetesObject> {
    const { station, client } = this.#pass;
    this.#assertWritable(kind, object);
    const { uid, resourceVersion } = object.metadata;
    const guarded = withMetadata(patch, ifUnchanged ? { uid, resourceVersion } : { uid });
    const send = (): Promise<KubernetesObject> => client.patch(kind, object.metadata, guarded);
    return station.cache.write(kind, object.metadata, this.#pass.author(false), send).catch(rethrow(kind, object));
  }

  async delete(kind: Kind, object: KubernetesObject, options?: DeleteOptions): Promise<void> {
    this.#assertWritable(kind, object);
    await deleteObject(this.#pass, kind, object, options);
  }

  async applyFields(
    kind: Kind,
    object: KubernetesObject,
    fields: Body,
    subresource?: "status",
  ): Promise<KubernetesObject> {
    const pass = this.#pass;
    const { station, client, memory } = pass;
    const { namespace, name, uid } = object.metadata;
    const watches = covering(declared(station.watches, kind, ["writes"]), kind, namespace);
    if (subresource && !watches.some(({ declaration }) => declaration.status)) {
      throw new TypeError(`ctx.applyStatus needs "writes: [{ kind: ${kind.kind}, status: true }]"`);
    }
    const body = normalized(kind, fields, { namespace, name });
    const fieldManager = managerFor(pass);
    const id = `${kindId(kind)} ${uid} ${subresource ?? ""}`;
    const digest = digestOf(body, pass.object);
    const cached = await watches[0].source.get(pass, object.metadata);
    const known = (cached?.metadata.uid === uid && (await station.cache.whole(client, kind, cached))) || object;
    const isInPlace = (live: KubernetesObject): boolean => {
      const owned = appliedFields(live, fieldManager, subresource);
      return ownsAll(owned, ownable(body), live) && holdsExactly(owned, ownable(body), live);
    };
    const remembered = memory.applied?.get(id) === digest;
    const stillOwned = remembered && ownsAll(appliedFields(known, fieldManager, subresource), ownable(body), known);
    if (known.metadata.uid === uid && (stillOwned || isInPlace(known))) return known;

    const send = (resourceVersion: string | undefined): Promise<KubernetesObject> => {
      const metadata = { ...body.metadata, uid, resourceVersion };
      // Only the version proves that the change which comes back is ours alone, and so no news to this pass.
      const author = resourceVersion === undefined ? undefined : pass.author(true);
      return station.cache.write(kind, object.metadata, author, () =>
        client.apply(kind, { ...body, metadata } as never, { fieldManager, force: true, subresource }),
      );
    };
    const applied = await send(known.metadata.resourceVersion)
      .catch((error: unknown) => (hasReason(error, "Conflict") ? send(undefined) : Promise.reject(error)))
      .catch(rethrow(kind, object));
    if (isInPlace(applied)) memory.applied?.delete(id);
    else memory.applied = (memory.applied ?? new Map<string, string>()).set(id, digest);
    return applied;
  }

  #assertWritable(kind: Kind, object: KubernetesObject): void {
    const { watches, ownership } = this.#pass.station;
    const writable = covering(declared(watches, kind, ["owns", "writes"]), kind, object.metadata.namespace);
    if (writable.some(({ role }) => role === "writes")) return;
    if (ownership.claimOn(object, this.#pass.object).type === "ours") return;
    throw new TypeError(
      `Add ${kindId(kind)} to writes: ${describe(kind, object.metadata)} is not a child of this object`,
    );
  }
}

export async function deleteObject(
  { station, client }: Pass,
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
  await station.cache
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

/** Each reconciled object applies under a name of its own, so that two of them never remove each other's fields. */
function managerFor({ station, object }: Pass): string {
  const name = `${station.operator.name}/${station.controller.name}/${keyOf(object.metadata)}`;
  if (name.length <= MANAGER_LENGTH) return name;
  return `${name.slice(0, MANAGER_LENGTH - 17)}~${createHash("sha256").update(name).digest("hex").slice(0, 16)}`;
}

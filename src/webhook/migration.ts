import type { Client } from "../client/client.ts";
import { hasReason } from "../client/errors.ts";
import { CustomResourceDefinition } from "../kinds/index.ts";
import { type BackoffPolicy, backoffMs } from "../runtime/backoff.ts";
import { type Clock, sleep } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Logger } from "../runtime/log.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import { crdNameOf } from "../schema/kind.ts";
import { type KubernetesObject, keyOf } from "../schema/object.ts";
import { atVersionOf } from "./json-patch.ts";
import { reachesAll, type Site } from "./site.ts";

export interface MigrationOptions {
  /** Its writes stop with the leader's term. */
  readonly client: Client;
  readonly site: Site;
  /** How long every API server may take to see that the storage version has changed. */
  readonly propagationMs: number;
  readonly signal: AbortSignal;
  readonly log: Logger;
  readonly clock: Clock;
}

const TRIES: number = 5;
const RETRY: BackoffPolicy = { firstMs: 500, capMs: 300_000, jitter: 0.2 };

/**
 * Brings every object of a kind to its storage version, and then says so in the CRD. It keeps no state: a leader that
 * dies leaves `storedVersions` as it was, and the next begins again. Returns when it is done or the signal aborts.
 */
export async function migrate(kind: CustomKind, options: MigrationOptions): Promise<void> {
  const { signal, clock } = options;
  const log = options.log.child({ crd: crdNameOf(kind) });
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      return await attempt(kind, { ...options, log, client: options.client.with({ signal }) });
    } catch (error) {
      if (!signal.aborted) log.warn("cannot migrate the stored objects yet", { cause: messageOf(error) });
      await sleep(clock, backoffMs(RETRY, failures), signal).catch(() => {});
    }
  }
}

async function attempt(kind: CustomKind, options: MigrationOptions): Promise<void> {
  const { client, site, propagationMs, signal, log, clock } = options;
  const name = { name: crdNameOf(kind) };
  const before = await client.get(CustomResourceDefinition, name);
  const storage = before.spec.versions.find((each) => each.storage)?.name;
  if (storage !== kind.version) {
    throw new Error(`the CRD stores ${storage} and this operator ${kind.version}, so one of them is out of date`);
  }
  const old = (before.status?.storedVersions ?? []).filter((version) => version !== storage);
  const served = before.spec.versions.filter((each) => each.served).map((each) => `${kind.group}/${each.name}`);
  if (old.length === 0 && served.length === before.spec.versions.length) return;
  if (!reachesAll(kind, site)) {
    return log.warn("objects may refer to old versions, and a copy for some namespaces cannot migrate them", {
      old,
    });
  }

  // An API server that has yet to see the CRD would store an object at the old version after we had rewritten it.
  await sleep(clock, propagationMs, signal);
  // One at a time, the work can outlast a list's snapshot, so the list is read first.
  const { items } = await client.list(kind);
  const failures: unknown[] = [];
  for (const object of items) {
    signal.throwIfAborted();
    try {
      if (old.length > 0) assertWhole(kind, object);
      await renameOwners(client, kind, object, served);
      if (old.length > 0) await rewrite(client, kind, object);
    } catch (error) {
      if (!hasReason(error, "NotFound")) failures.push(error);
    }
  }
  if (failures.length > 0) throw new Error(`${failures.length} of ${items.length} failed`, { cause: failures[0] });
  if (old.length === 0) return log.info("no object refers to a version that is not served");

  const { uid, generation, resourceVersion } = (await client.get(CustomResourceDefinition, name)).metadata;
  // A roll-back in between may have stored objects at the old version again.
  if (uid !== before.metadata.uid || generation !== before.metadata.generation) throw new Error("the CRD has changed");
  const merge = { metadata: { resourceVersion }, status: { storedVersions: [storage] } };
  await client.patch(CustomResourceDefinition, name, { merge }, { subresource: "status" });
  log.info("migrated the stored objects", { from: old, to: storage, objects: items.length });
}

/** The old bytes are all that there is to mend such an object from, so they are not replaced. */
function assertWhole(kind: CustomKind, object: KubernetesObject): void {
  const [issue] =
    kind.definition.spec.safeParse((object as { readonly spec?: unknown }).spec ?? {}).error?.issues ?? [];
  if (!issue) return;
  const field = ["spec", ...issue.path].join(".");
  throw new Error(`${keyOf(object.metadata)} is not valid at ${kind.version} (${field}: ${issue.message}). Correct it`);
}

/**
 * An empty patch cannot undo anyone's write, and the server stores the result only if its bytes differ.
 * Through the status it passes no admission webhook.
 */
function rewrite(client: Client, kind: CustomKind, { metadata }: KubernetesObject): Promise<unknown> {
  return client.patch(
    kind,
    metadata,
    { merge: {} },
    { subresource: kind.definition.managesStatus ? "status" : undefined },
  );
}

/**
 * Server-side apply fails on an object whose `managedFields` name a version that the CRD no longer has. Moved to the
 * storage version, a manager keeps the fields that have the same path there.
 */
async function renameOwners(
  client: Client,
  kind: CustomKind,
  listed: KubernetesObject,
  served: readonly string[],
): Promise<void> {
  for (let { metadata } = listed, tries = 1; ; tries++) {
    const changes = (metadata.managedFields ?? []).flatMap(({ apiVersion = kind.apiVersion }, index) => {
      const change = {
        op: "replace",
        path: `/metadata/managedFields/${index}/apiVersion`,
        value: kind.apiVersion,
      } as const;
      return served.includes(apiVersion) ? [] : [change];
    });
    if (changes.length === 0) return;
    try {
      return void (await client.patch(kind, metadata, { json: [atVersionOf(metadata), ...changes] }));
    } catch (error) {
      // An index that is out of range by now is Invalid.
      if (!hasReason(error, "Conflict", "Invalid") || tries >= TRIES) throw error;
      ({ metadata } = await client.get(kind, metadata, { metadataOnly: true }));
    }
  }
}

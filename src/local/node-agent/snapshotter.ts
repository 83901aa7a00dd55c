import { Informer } from "../../cache/informer.ts";
import { type Client, hasReason } from "../../client/index.ts";
import { CustomResourceDefinition, PersistentVolume, PersistentVolumeClaim } from "../../kinds/index.ts";
import { messageOf } from "../../runtime/errors.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { keyOf, parseKey } from "../../schema/object.ts";
import type { Agent } from "./agent.ts";
import type { NodeIdentity } from "./config.ts";
import { timestamp } from "./pod.ts";
import { RETRY_MS, retryingQueue } from "./retrying-queue.ts";
import {
  type Snapshot,
  type SnapshotReferences,
  type SnapshotSource,
  sourceOfSnapshot,
  VolumeSnapshot,
  VolumeSnapshotClass,
} from "./snapshot-plan.ts";

/** Where the whole cluster keeps the copies behind its snapshots, each under an id. */
export interface SnapshotStore {
  /** Copies one of this node's volumes, and gives the moment that the copy shows. */
  take(volume: string, id: string): Promise<number>;
  /** Makes one of this node's volumes equal to a copy. */
  fill(volume: string, id: string): Promise<void>;
  ids(): Promise<string[]>;
  remove(id: string): Promise<void>;
}

/** Serves VolumeSnapshots for as long as that kind is installed. Until then it only waits for the CRD. */
export function startSnapshotter(agent: Agent, nodes: readonly NodeIdentity[], store: SnapshotStore): void {
  const { client, clock, log, signal } = agent;
  const fieldSelector = `metadata.name=${crdNameOf(VolumeSnapshot)}`;
  const crds = new Informer(client, CustomResourceDefinition, { fieldSelector, metadataOnly: true, log, clock });
  let serving: AbortController | undefined;
  crds.subscribe(({ current }) => {
    if (!current) {
      serving?.abort();
      serving = undefined;
    } else if (!serving) {
      serving = new AbortController();
      serve({ ...agent, signal: AbortSignal.any([signal, serving.signal]) }, nodes, store);
    }
  });
  void crds.start(signal);
}

function serve(agent: Agent, nodes: readonly NodeIdentity[], store: SnapshotStore): void {
  const { client, clock, log, signal } = agent;
  const snapshots = new Informer(client, VolumeSnapshot, { log, clock });

  async function fail(snapshot: Snapshot, message: string): Promise<void> {
    queue.addAfter(keyOf(snapshot.metadata), RETRY_MS);
    if (snapshot.status?.error?.message === message) return;
    const status = { readyToUse: false, error: { message, time: timestamp(clock.now()) } };
    await client.update(VolumeSnapshot, { ...snapshot, status }, { subresource: "status" });
  }

  async function take(snapshot: Snapshot, { volume, size }: SnapshotSource): Promise<void> {
    const { metadata } = snapshot;
    let moment: number;
    try {
      moment = await store.take(volume, metadata.uid);
    } catch (error) {
      return await fail(snapshot, `Cannot copy ${volume}: ${messageOf(error)}`);
    }
    const status = { readyToUse: true, creationTime: timestamp(moment), restoreSize: size, error: null };
    const merge = { metadata: { uid: metadata.uid }, status };
    await client.patch(VolumeSnapshot, metadata, { merge }, { subresource: "status" });
  }

  // One at a time, so that a copy that ends does not wake the processes that another has stopped.
  const queue = retryingQueue(agent, "take a snapshot", 1, async (key) => {
    if (snapshots.get(parseKey(key))?.status?.readyToUse) return;
    // The cache may not show this node's own last write yet, and a snapshot that is ready must never be taken again.
    const snapshot = await client.find(VolumeSnapshot, parseKey(key));
    if (!snapshot || snapshot.status?.readyToUse || snapshot.metadata.deletionTimestamp) return;
    const source = sourceOfSnapshot(snapshot, await referencesOf(client, snapshot));
    if ("refusal" in source) {
      // The first node speaks for a snapshot that belongs to none.
      if (nodes.some(({ index }) => index === 1)) await fail(snapshot, source.refusal);
      else queue.addAfter(key, RETRY_MS);
    } else if (nodes.some(({ name }) => name === source.node)) {
      // It may be deleted while it is copied.
      await take(snapshot, source).finally(() => sweeps.add(""));
    }
  });

  const sweeps = retryingQueue(agent, "free snapshots", 1, async () => {
    // In this order, a copy that another node has just begun is never taken for an orphan.
    const ids = await store.ids();
    if (ids.length === 0) return;
    const wanted = await snapshotIds(client);
    for (const id of ids) if (!wanted.includes(id)) await store.remove(id);
  });

  snapshots.subscribe(({ old, current }) => {
    if (old && old.metadata.uid !== current?.metadata.uid) sweeps.add("");
    if (current) queue.add(keyOf(current.metadata));
  });
  // It fails only if the kind is removed before it has been listed.
  snapshots.start(signal).then(
    () => sweeps.add(""),
    () => {},
  );
}

async function snapshotIds(client: Client): Promise<string[]> {
  try {
    return (await client.list(VolumeSnapshot, { metadataOnly: true })).items.map(({ metadata }) => metadata.uid);
  } catch (error) {
    // The kind has been removed, and its objects with it.
    if (hasReason(error, "NotFound")) return [];
    throw error;
  }
}

/** Read from the server: a cache that lags would report an error for a claim that has just been bound. */
async function referencesOf(client: Client, { metadata, spec }: Snapshot): Promise<SnapshotReferences> {
  const [className, name] = [spec.volumeSnapshotClassName, spec.source.persistentVolumeClaimName];
  const { namespace } = metadata;
  const snapshotClass = className ? await client.find(VolumeSnapshotClass, { name: className }) : undefined;
  const claim = name ? await client.find(PersistentVolumeClaim, { namespace, name }) : undefined;
  const volumeName = claim?.spec?.volumeName;
  const volume = volumeName ? await client.find(PersistentVolume, { name: volumeName }) : undefined;
  return { snapshotClass, claim, volume };
}

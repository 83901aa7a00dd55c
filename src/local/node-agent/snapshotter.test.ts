import { expect } from "vitest";
import { PersistentVolumeClaim, StorageClass } from "../../kinds/index.ts";
import { sharedCluster } from "../../testing/cluster.ts";
import { installVolumeSnapshots } from "../../testing/volume-snapshots.ts";
import { claimOf, testOn } from "./bench.fixture.ts";
import { VolumeSnapshot, VolumeSnapshotClass } from "./snapshot-plan.ts";

const test = testOn(sharedCluster).concurrent;
const source = { persistentVolumeClaimName: "data" };
const dataSource = { apiGroup: VolumeSnapshot.group, kind: "VolumeSnapshot", name: "copy" };

test("a snapshot says what it waits for, and a claim waits for the snapshot", async ({ bench }) => {
  const { client, at, until, namespace: name } = bench;
  const status = async () => (await client.get(VolumeSnapshot, at("copy"))).status;
  const says = (text) => until(`it says "${text}"`, async () => (await status())?.error?.message.includes(text));
  const claim = (claimName, size, more = {}) =>
    client.create(PersistentVolumeClaim, {
      metadata: at(claimName),
      spec: { ...claimOf(size), storageClassName: name, ...more },
    });
  await installVolumeSnapshots(client);
  await client.create(VolumeSnapshot, { metadata: at("copy"), spec: { source, volumeSnapshotClassName: name } });
  await says(`VolumeSnapshotClass ${name} does not exist`);
  await client.create(VolumeSnapshotClass, { metadata: { name }, driver: "other.example", deletionPolicy: "Delete" });
  await says("has driver other.example");
  await client.patch(VolumeSnapshotClass, { name }, { merge: { driver: "trimtab.local/node" } });
  await says("PersistentVolumeClaim data does not exist");
  await claim("data", "2Gi", { storageClassName: "standard" });
  await says("PersistentVolumeClaim data is not bound");

  await client.create(StorageClass, { metadata: { name }, provisioner: "trimtab.local/node" });
  await claim("restored", "2Gi", { dataSource });
  await claim("small", "1Gi", { dataSource });
  await claim("clone", "2Gi", { dataSource: { kind: "PersistentVolumeClaim", name: "data" } });
  await bench.event(/ProvisioningFailed: VolumeSnapshot copy is not ready/);
  await bench.event(/ProvisioningFailed: .* only from a VolumeSnapshot/);

  const annotations = { "volume.kubernetes.io/selected-node": "node-2" };
  await client.patch(PersistentVolumeClaim, at("data"), { merge: { metadata: { annotations } } });
  await until("it is ready", async () => (await status())?.readyToUse);
  expect(await status()).toEqual({ readyToUse: true, restoreSize: "2Gi", creationTime: expect.stringMatching(/Z$/) });
  await until(
    "the claim has a volume",
    async () => (await client.get(PersistentVolumeClaim, at("restored"))).spec.volumeName,
  );
  await bench.event(/ProvisioningFailed: VolumeSnapshot copy needs a claim of at least 2Gi/);
  await Promise.all([client.delete(StorageClass, { name }), client.delete(VolumeSnapshotClass, { name })]);
});

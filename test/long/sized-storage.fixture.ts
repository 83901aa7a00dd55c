import { sharedCluster } from "trimtab/testing";
import { beforeAll, expect } from "vitest";
import { Shell } from "../../operators/postgres/src/walkthrough/shell.ts";

/** Gives the name of a StorageClass whose volumes have the size of their claims, and can grow. */
export function sizedStorage(): string {
  const sized = {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name: "sized" },
    provisioner: "trimtab.local/node",
    parameters: { enforceSize: "true" },
    volumeBindingMode: "WaitForFirstConsumer",
    allowVolumeExpansion: true,
  };
  beforeAll(async () => {
    const shell = new Shell(await sharedCluster({ pods: "run" }), "default");
    expect((await shell.tryKubectl(["apply", "--filename=-"], JSON.stringify(sized))).stderr).toBe("");
  });
  return sized.metadata.name;
}

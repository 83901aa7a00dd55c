import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PersistentVolume, PersistentVolumeClaim, StorageClass } from "../../../src/kinds/index.ts";
import { claimOf, IDLE, program, ready, shell } from "../../../src/local/node-agent/bench.fixture.ts";
import { testOnRunningPods } from "../../../src/local/node-agent/run-cluster.fixture.ts";
import { VolumeSnapshot } from "../../../src/local/node-agent/snapshot-plan.ts";
import { installVolumeSnapshots } from "../../../src/testing/volume-snapshots.ts";

const test = testOnRunningPods();
const volumeMounts = [{ name: "data", mountPath: "/data" }];

/** Writes the number of the round to 100 files in turn, so at any one moment they hold at most two numbers. */
const ROUNDS = `
const fs = require("fs");
const files = Array.from({ length: 100 }, (_, at) => fs.openSync("/data/n" + String(at).padStart(2, "0"), "w"));
let round = 0;
setInterval(() => { round++; for (const file of files) fs.writeSync(file, round + "\\n", 0); }, 1);`;

test.for([
  ["folder", "sized"],
  ["sized", "folder"],
])(
  "a snapshot of a busy %s volume shows one moment, and fills a %s one on another node",
  async ([from, to], { bench }) => {
    const { client, at, until, namespace } = bench;
    const start = async (name, node, type, container, more = {}) => {
      const spec = { ...claimOf("16Mi"), storageClassName: type === "sized" ? namespace : "standard", ...more };
      await client.create(PersistentVolumeClaim, { metadata: at(name), spec });
      const volumes = [{ name: "data", persistentVolumeClaim: { claimName: name } }];
      await bench.run(
        { nodeSelector: { "kubernetes.io/hostname": node }, containers: [container], volumes },
        ready,
        name,
      );
    };
    await installVolumeSnapshots(client);
    await client.create(StorageClass, {
      metadata: { name: namespace },
      provisioner: "trimtab.local/node",
      parameters: { enforceSize: "true" },
      volumeBindingMode: "WaitForFirstConsumer",
    });
    await start("source", "node-2", from, program(ROUNDS, { volumeMounts }));
    await until("it writes", async () => Number(await bench.sh("cat /data/n99", "source")) > 1);
    const session = bench.sh(
      "mkdir -m 750 /data/d; ln -s ../n00 /data/d/link; until [ -e /data/go ]; do sleep 0.1; done; echo on",
      "source",
    );
    await until("the session runs", async () => (await bench.sh("ls /data/d", "source")) === "link");

    const spec = { source: { persistentVolumeClaimName: "source" } };
    const { metadata } = await client.create(VolumeSnapshot, { metadata: at("copy"), spec });
    const dataSource = { apiGroup: VolumeSnapshot.group, kind: "VolumeSnapshot", name: "copy" };
    await start("restored", "node-3", to, shell(IDLE, { volumeMounts }), { dataSource });
    const rounds = (await bench.sh("cat /data/n*", "restored")).split("\n").map(Number);
    expect(rounds).toHaveLength(100);
    expect(rounds).toEqual(rounds.toSorted((a, b) => b - a));
    expect(rounds[0] - rounds[99]).toBeLessThanOrEqual(1);
    expect(await bench.sh("stat -c %a /data/d; readlink /data/d/link", "restored")).toBe("750\n../n00");

    await until("the source writes on", async () => Number(await bench.sh("cat /data/n99", "source")) > rounds[0]);
    await bench.sh("touch /data/go", "source");
    expect(await session).toBe("on");

    const { volumeName } = (await client.get(PersistentVolumeClaim, at("source"))).spec;
    const { path } = (await client.get(PersistentVolume, { name: volumeName })).spec.local;
    const copy = join(path, "../../../snapshots", metadata.uid);
    expect(existsSync(copy)).toBe(true);
    await Promise.all([client.delete(VolumeSnapshot, at("copy")), client.delete(StorageClass, { name: namespace })]);
    await until("the copy is freed", () => !existsSync(copy));
  },
);

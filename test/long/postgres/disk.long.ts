import { sharedCluster } from "trimtab/testing";
import { beforeAll, expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { Shell } from "../../../operators/postgres/src/walkthrough/shell.ts";

const MEMBERS = ["db-0", "db-1", "db-2"];
const SEGMENT_MIB = 16;

beforeAll(async () => {
  const sized = {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name: "sized" },
    provisioner: "trimtab.local/node",
    parameters: { enforceSize: "true" },
    volumeBindingMode: "WaitForFirstConsumer",
    allowVolumeExpansion: true,
  };
  const shell = new Shell(await sharedCluster({ pods: "run" }), "default");
  expect((await shell.tryKubectl(["apply", "--filename=-"], JSON.stringify(sized))).stderr).toBe("");
});
const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi", storageClass: "sized" });
const clients = ledger(db);

const bash = (pod: string, script: string) =>
  db.shell.kubectl("exec", pod, "--container=postgres", "--", "bash", "-c", script);
const mebibytes = async (pod: string, what: "size" | "avail") =>
  Number(await bash(pod, `df --block-size=1M --output=${what} /pgdata | tail -1`));
const logs = async () => (await Promise.all(MEMBERS.map((pod) => db.log(pod)))).join("\n");
const restarts = () => db.shell.field("pods", ".items[*].status.containerStatuses[*].restartCount");

test("full volumes are reported with their cure, and the database is back once they have grown", SLOW, async () => {
  await clients.intact();
  const [pods, { term }] = [await db.pods(), await db.record()];
  for (const pod of MEMBERS) {
    await bash(pod, `head -c ${(await mebibytes(pod, "avail")) - 4 * SEGMENT_MIB}M /dev/zero >/pgdata/ballast`);
  }
  // This takes much WAL and no table space. A table that cannot grow fails one statement, but WAL stops the server.
  const write = "select pg_logical_emit_message(true, 'test', repeat('x', 1 << 20)) from generate_series(1, 200)";
  await expect(db.shell.psql(await db.uri(), write)).rejects.toThrow(/No space left|connection/);
  await db.until("the status names the cure", async () => {
    const { conditions } = (await db.get("pgc/db")).status;
    const ready = conditions.find(({ type }) => type === "Ready");
    return ready.status === "False" && ready.message.includes("storageSize");
  });

  await db.change({ storageSize: "2Gi" });
  await clients.intact();
  expect((await db.ready()).storageSize).toBe("2Gi");
  for (const pod of MEMBERS) expect(await mebibytes(pod, "size")).toBe(2048);
  expect([await db.pods(), await restarts()]).toEqual([pods, "0 0 0"]);
  expect(await logs()).not.toContain("next step: clone");
  // Each member may have had its turn as the primary before its own volume filled.
  expect((await db.record()).term - term).toBeLessThanOrEqual(MEMBERS.length + 1);
});

test("the slot of a broken standby cannot fill the primary's volume", SLOW, async () => {
  for (const pod of MEMBERS) await bash(pod, "rm -f /pgdata/ballast");
  await clients.intact();
  const [{ term }, { primary, standbys }] = [await db.record(), await db.roles()];
  const [broken, sound] = standbys;
  const fullBefore = (await logs()).split("No space left").length;
  const mend = await db.takeDown(broken);

  const position = async () => Number(await db.shell.psqlIn(primary, "select (pg_current_wal_lsn() - '0/0') / 2 ^ 20"));
  const goal = (await position()) + 1.25 * (await mebibytes(primary, "size"));
  // A switch fills the rest of its segment. Each insert waits for the sound standby, which so keeps up.
  const segments = `for i in $(seq 8); do psql -qAt app -c "insert into log default values" -c "select pg_switch_wal()"; done`;
  while ((await position()) < goal) await bash(primary, segments);

  await clients.flows();
  expect((await db.record()).term).toBe(term);
  expect(await db.log(primary)).toMatch(/invalidating .*slot "trimtab_/);
  await mend();
  await clients.intact();
  expect((await logs()).split("No space left").length).toBe(fullBefore);
  expect(await db.log(broken)).toContain("next step: clone");
  expect(await db.log(sound)).not.toContain("next step: clone");
});

import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { sizedStorage } from "../sized-storage.fixture.ts";

const MEMBERS = ["db-0", "db-1", "db-2"];
const LEFT_MIB = 24;

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi", storageClass: sizedStorage() });
const clients = ledger(db);

const bash = (pod: string, script: string) =>
  db.shell.kubectl("exec", pod, "--container=postgres", "--", "bash", "-c", script);
const mebibytes = async (pod: string, what: "size" | "avail") =>
  Number(await bash(pod, `df --block-size=1M --output=${what} /pgdata | tail -1`));
const restarts = () => db.shell.field("pods", ".items[*].status.containerStatuses[*].restartCount");

/** How often each member's log has said this. */
const timesLogged = (text: string) =>
  Promise.all(MEMBERS.map(async (pod) => (await db.log(pod)).split(text).length - 1));

/** A table that cannot grow fails one statement, but WAL stops the server. */
async function writeWalUntilItFails(pod: string) {
  const write = "select pg_logical_emit_message(true, 'test', repeat('x', 1 << 20)) from generate_series(1, 1000)";
  await expect(db.shell.psqlIn(pod, write)).rejects.toThrow(/No space left|connection/);
}

test("a primary with no byte left is replaced, says why, and follows again once it has room", SLOW, async () => {
  await clients.intact();
  const [{ primary }, clones] = [await db.roles(), await timesLogged("next step: clone")];
  await bash(primary, "cat /dev/zero >/pgdata/ballast || true");
  await writeWalUntilItFails(primary);
  await clients.flows();
  expect((await db.roles()).primary).not.toBe(primary);
  expect((await db.condition("Stalled", "VolumeFull")).message).toContain(`data-${primary}`);

  await bash(primary, "rm /pgdata/ballast");
  await clients.intact();
  expect(await timesLogged("next step: clone")).toEqual(clones);
});

test("full volumes are reported with their cure, and the database is back once they have grown", SLOW, async () => {
  const [pods, { term }, clones] = [await db.pods(), await db.record(), await timesLogged("next step: clone")];
  let crashes = 0;
  // A server that restarts can free some old WAL, and so become the primary for one more round.
  await db.until("every member has voted, and none has the room to take the term", async () => {
    const { primary, members } = (await db.get("pgc/db")).status;
    for (const pod of MEMBERS) {
      const spare = (await mebibytes(pod, "avail")) - LEFT_MIB;
      if (spare > 0) await bash(pod, `head -c ${spare}M /dev/zero >>/pgdata/ballast`);
    }
    if (members.some(({ state }) => state === "Serving")) {
      crashes++;
      await writeWalUntilItFails(primary);
    }
    return members.every(({ state }) => state === "Fenced");
  });
  expect((await db.condition("Stalled", "VolumeFull")).message).toContain("Raise spec.storageSize");

  await db.change({ storageSize: "2Gi" });
  await clients.intact();
  expect((await db.ready()).storageSize).toBe("2Gi");
  for (const pod of MEMBERS) expect(await mebibytes(pod, "size")).toBe(2048);
  expect([await db.pods(), await restarts()]).toEqual([pods, "0 0 0"]);
  expect(await timesLogged("next step: clone")).toEqual(clones);
  expect((await db.record()).term).toBeLessThanOrEqual(term + crashes);
});

test("the slot of a broken standby cannot fill the primary's volume", SLOW, async () => {
  for (const pod of MEMBERS) await bash(pod, "rm -f /pgdata/ballast");
  await clients.intact();
  const [{ term }, { primary, standbys }] = [await db.record(), await db.roles()];
  const [broken] = standbys;
  const [failures, clones] = [await timesLogged("No space left"), await timesLogged("next step: clone")];
  const mend = await db.takeDown(broken);

  const position = async () => Number(await db.shell.psqlIn(primary, "select (pg_current_wal_lsn() - '0/0') / 2 ^ 20"));
  const goal = (await position()) + 1.25 * (await mebibytes(primary, "size"));
  // A switch fills the rest of its segment. Each insert waits for the sound standby, which so keeps up.
  const segments = `for i in $(seq 8); do psql -qAt app -c "insert into log default values" -c "select pg_switch_wal()"; done`;
  while ((await position()) < goal) await bash(primary, segments);

  await clients.flows();
  expect((await db.record()).term).toBe(term);
  expect(await db.log(primary)).toMatch(/invalidating .*slot \\"trimtab_/);
  await mend();
  await clients.intact();
  expect(await timesLogged("No space left")).toEqual(failures);
  expect(await timesLogged("next step: clone")).toEqual(
    clones.map((count, at) => count + Number(MEMBERS[at] === broken)),
  );
});

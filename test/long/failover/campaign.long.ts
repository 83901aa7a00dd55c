import fc from "fast-check";
import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const db = database({ replicas: 3, version: "16", storageSize: "1Gi" }, { ownCluster: true });
const clients = ledger(db);

const blow = fc.record({
  fault: fc.constantFrom("kill", "pause", "partition", "one-way partition", "stall-disk", "wipe"),
  victim: fc.constantFrom("primary", "primary", "standby"),
  alsoDown: fc.constantFrom("nothing", "nothing", "nothing", "operator", "apiserver"),
});
const { CAMPAIGN_FAULTS = "200", CAMPAIGN_SEED = "0" } = process.env;
const blows = fc.sample(blow, { seed: Number(CAMPAIGN_SEED), numRuns: Number(CAMPAIGN_FAULTS), unbiased: true });

test.for(blows)(
  "%$: $fault of the node of a $victim, with $alsoDown down",
  SLOW,
  async ({ fault, victim, alsoDown }) => {
    const { cluster } = db.shell;
    await clients.flows();
    const { primary, standbys } = await db.roles();
    const node = await db.nodeOf(victim === "primary" ? primary : standbys[0]);
    if (alsoDown === "operator") await db.scaleOperator(0);
    if (alsoDown === "apiserver") await cluster.fault("kill", "apiserver");
    if (fault === "one-way partition") await cluster.fault("partition", node, { oneWay: true });
    else await cluster.fault(fault, node);
    if (alsoDown === "apiserver") await cluster.fault("heal", "apiserver");
    // Commits never stop for a standby, so its fault is kept up for long enough to be noticed.
    for (let batch = victim === "primary" ? 1 : 20; batch > 0; batch--) await clients.flows();

    await cluster.fault("heal", node);
    if (alsoDown === "operator") await db.scaleOperator(1);
    await clients.intact();
  },
);

test("the ledger is not empty", () => {
  console.log(`None of ${clients.acknowledged} acknowledged commits was lost.`);
  expect(clients.acknowledged).toBeGreaterThan(10 * blows.length);
});

test("the same ledger does show a loss when an asynchronous standby is made the primary", SLOW, async () => {
  await db.change({ replication: { mode: "Asynchronous" } });
  expect(await db.ready()).toMatchObject({ copies: 1 });
  const { primary, standbys } = await db.roles();
  const resumptions = await Promise.all(standbys.map((pod) => db.takeDown(pod)));
  await clients.flows();
  const node = await db.nodeOf(primary);
  await db.shell.cluster.fault("kill", node);
  for (const resume of resumptions) await resume();
  // The operator may have been on that node.
  await db.shell.cluster.fault("wipe", node);
  await db.shell.cluster.fault("heal", node);

  // No agent would elect one of them.
  await db.until("a loss is accepted", async () => {
    return (await db.request("promote-accepting-data-loss", standbys[0])).accepted;
  });
  const lost = await clients.lost();
  console.log(`The asynchronous cluster lost ${lost.length} acknowledged commits.`);
  expect(lost.length).toBeGreaterThan(0);
});

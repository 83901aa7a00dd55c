import { defineController, defineOperator } from "trimtab";
import { operatorTest } from "trimtab/testing";
import { expect, test as plainTest } from "vitest";
import { REQUEST_ANNOTATION, RESTART_ANNOTATION } from "../api/names.ts";
import { PostgresCluster } from "../api/postgres-cluster.ts";
import { parseRequest } from "../protocol/request.ts";
import { runProgram } from "./program.ts";

async function pgc(args: string[], signal = new AbortController().signal) {
  const said = { out: "", err: "" };
  const code = await runProgram(args, { out: (text) => (said.out += text), err: (text) => (said.err += text), signal });
  return { code, ...said };
}

plainTest.each(["status", "psql", "switchover", "restart", "hibernate", "promote"])("%s has help", async (name) => {
  const { code, out } = await pgc([name, "--help"]);
  expect([code, out]).toEqual([0, expect.stringContaining(`Usage: kubectl pgc ${name}`)]);
  expect(out).toContain("--namespace");
});

plainTest.each([
  ["stats db", "Did you mean status?"],
  ["status", "missing required argument 'cluster'"],
  ["status db --jsno", "Did you mean --json?"],
  ["status db --namespase x", "Did you mean --namespace?"],
  ["status pgc/db", "only lower-case letters"],
  ["status db --context=", "must not be empty"],
  ["restart db --timeout 30", "such as 90s"],
  ["restart db --timeout 0s", "above zero"],
  ["switchover db other-1", "is not a member of db"],
  ["psql db -c select", "after --"],
  ["promote db db-1", "are lost"],
])("%s is wrong usage", async (line, message) => {
  expect(await pgc(line.split(" "))).toEqual({ code: 2, out: "", err: expect.stringContaining(message) });
});

// The operator is here only to install the kind. It is stopped, and each test writes the status that it needs.
const idle = defineController(PostgresCluster, { reconcile() {} });
const test = operatorTest(defineOperator({ name: "postgres-plugin", controllers: [idle] })).extend({
  db: async ({ client, cluster, namespace, operator, until }, use) => {
    await operator.stop();
    const name = { namespace, name: "db" };
    await client.create(PostgresCluster, { metadata: name, spec: { replicas: 2, version: "16.2" } });
    const annotations = async () => (await client.get(PostgresCluster, name)).metadata.annotations ?? {};
    await use({
      annotations,
      run: (line, signal) => pgc([`--kubeconfig=${cluster.kubeconfig}`, "-n", namespace, ...line.split(" ")], signal),
      request: () => until("there is a request", async () => parseRequest((await annotations())[REQUEST_ANNOTATION])),
      setStatus: (status) => client.patch(PostgresCluster, name, { merge: { status } }, { subresource: "status" }),
    });
  },
});

const condition = (type, status, reason, message = "") => ({
  ...{ type, status, reason, message },
  lastTransitionTime: "2020-01-01T00:00:00Z",
});
const ledBy = (primary, term) => ({
  ...{ observedGeneration: 1, primary, term, copies: 2, version: "16.2" },
  conditions: [condition("Ready", "True", "Reconciled")],
  members: ["db-0", "db-1"].map((name) =>
    name === primary
      ? { name, role: "Primary", state: "Serving", ready: true, synchronous: false }
      : { name, role: "Standby", state: "Streaming", ready: true, synchronous: true, lagMiB: 32, message: "\x1b[2J" },
  ),
});
const failure = (message) => ({ code: 1, out: "", err: expect.stringMatching(message) });

test("status reads a cluster with and without a status, and names one that is missing", async ({ db, namespace }) => {
  expect((await db.run("status db")).out).toContain("no. The operator has not taken up");
  expect(await db.run("status bd")).toEqual(failure(/^error: There is no PostgresCluster bd in .* It has db\.\n$/));
  expect(await db.run("status db --context nowhere")).toEqual(failure(/^error: .*nowhere.*\n$/));
  expect(await db.run("psql db")).toEqual(failure("has no primary now"));
  expect(await db.run("switchover db")).toEqual(failure("has no database yet"));

  const status = ledBy("db-0", 3);
  status.conditions.push(condition("UpdatePending", "True", "OperatorUpgraded", "Restart it"));
  await db.setStatus(status);
  expect((await db.run("status db")).out).toBe(`Cluster:        ${namespace}/db
Ready:          yes
UpdatePending:  OperatorUpgraded: Restart it
Primary:        db-0
Term:           3
Copies:         2 of each commit
Version:        16.2

MEMBER  ROLE            STATE      READY  LAG      NODE  MESSAGE
db-0    Primary         Serving    yes    -        -
db-1    Standby (sync)  Streaming  yes    32+ MiB  -     \\u001b[2J
`);
  expect(JSON.parse((await db.run("status db --json")).out)).toMatchObject({ ready: true, members: status.members });
});

test("a request is withdrawn after a time-out, an interruption, a refusal and a wrong winner", async ({ db }) => {
  await db.setStatus(ledBy("db-0", 3));
  expect(await db.run("switchover db --timeout 100ms")).toEqual(failure(/Not done after 100ms.* withdrawn/));
  expect(await db.annotations()).toEqual({});

  const interruption = new AbortController();
  const interrupted = db.run("promote db db-1 --accept-data-loss", interruption.signal);
  expect(await db.request()).toMatchObject({ action: "promote-accepting-data-loss", member: "db-1", term: 3 });
  expect(await db.run("switchover db")).toEqual(failure("Another request"));
  interruption.abort();
  expect(await interrupted).toEqual(failure(/Interrupted.* withdrawn/));
  expect(await db.annotations()).toEqual({});

  const refused = db.run("switchover db");
  await db.setStatus({ request: { id: (await db.request()).id, accepted: false, message: "No standby\x07" } });
  expect(await refused).toEqual(failure(/error: The operator refuses: No standby\\u0007\n$/));
  expect(await db.annotations()).toEqual({});

  const overtaken = db.run("switchover db db-1");
  await db.setStatus({ ...ledBy("db-0", 4), request: { id: (await db.request()).id, accepted: true, message: "" } });
  expect(await overtaken).toEqual(failure("db-0 has become the primary, not db-1"));
  expect(await db.annotations()).toEqual({});
});

test("a change fails with the reason of a stall, but not with one from before it", async ({ db }) => {
  await db.setStatus({ observedGeneration: 1, conditions: [condition("Stalled", "True", "WrongImage", "Mend it")] });
  expect(await db.run("restart db")).toEqual(failure("stalled. WrongImage: Mend it"));
  expect(Object.keys(await db.annotations())).toEqual([RESTART_ANNOTATION]);
  expect(await db.run("hibernate db --timeout 100ms")).toEqual(failure(/Not done after.* stays true/));
  expect(await db.run("restart db")).toEqual(failure("hibernate db --wake"));
  const woken = await db.run("hibernate db --wake --no-wait --json");
  expect(JSON.parse(woken.out)).toEqual({ name: "db", hibernate: false, done: false });
});

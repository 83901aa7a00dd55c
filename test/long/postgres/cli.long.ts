import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { REQUEST_ANNOTATION } from "../../../operators/postgres/src/api/names.ts";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const db = database({ replicas: 3, version: "16.2", storageSize: "1Gi" }, { ownCluster: true });
const clients = ledger(db);

const bin = mkdtempSync(join(tmpdir(), "trimtab-plugin-"));
symlinkSync(resolve("bin/kubectl-pgc.js"), join(bin, "kubectl-pgc"));
afterAll(() => rmSync(bin, { recursive: true }));

/** Without KUBECONFIG, so that the plugin must hand its flags on to the kubectl that it runs. */
function start(program: string, args: string[], input = "") {
  const { kubeconfig, env: cluster } = db.shell.cluster;
  const env = { PATH: [bin, cluster.PATH, process.env.PATH].join(delimiter), HOME: bin, CONFIG: kubeconfig };
  let child: ReturnType<typeof execFile>;
  const ended = new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
    child = execFile(program, args, { env }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
  return Object.assign(ended, { child });
}

const place = () => ["--kubeconfig", db.shell.cluster.kubeconfig, "-n", db.shell.namespace];
const pgc = ([command, ...args]: string[], input?: string) =>
  start("kubectl", ["pgc", command, "db", ...place(), ...args], input);

async function succeed(...args: string[]) {
  const { code, stdout, stderr } = await pgc(args);
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

const json = async (...args: string[]) => JSON.parse(await succeed(...args, "--json"));
const request = async () => (await db.get("pgc/db")).metadata.annotations?.[REQUEST_ANNOTATION];

test("status shows each member with its role and node", SLOW, async () => {
  await clients.intact();
  const { primary, standbys } = await db.roles();
  const text = await succeed("status");
  expect(text).toMatch(new RegExp(`^${primary} +Primary +Serving +yes +- +${await db.nodeOf(primary)}$`, "m"));
  for (const pod of standbys) expect(text).toMatch(new RegExp(`^${pod} +Standby \\(sync\\) +Streaming +yes`, "m"));
  expect(await json("status")).toMatchObject({ ready: true, primary, copies: 2, version: "16.2" });
});

test("psql reaches the primary or a member, and passes on arguments, input and its exit code", SLOW, async () => {
  const { standbys } = await db.roles();
  const where = ["--", "-Atc", "select pg_is_in_recovery(), current_database()"];
  expect(await succeed("psql", ...where)).toBe("f|postgres");
  expect(await succeed("psql", "--member", standbys[0], "-d", "app", ...where)).toBe("t|app");
  expect(await pgc(["psql", "--", "-At"], "select '$HOME; *'")).toEqual({ code: 0, stdout: "$HOME; *\n", stderr: "" });
  expect((await pgc(["psql", "-d", "dbname=app", ...where])).stderr).toContain('database "dbname=app" does not exist');
  expect((await pgc(["psql", "--", "--set=ON_ERROR_STOP=1"], "select 1/0;")).code).toBe(3);

  const line = `kubectl pgc psql db --kubeconfig "$CONFIG" -n ${db.shell.namespace} -- -c '\\! test -t 1 && echo terminal || echo pipe'`;
  expect((await start("script", ["--quiet", "--command", line, "/dev/null"])).stdout).toContain("terminal");
  expect((await start("sh", ["-c", line])).stdout).toBe("pipe\n");
});

test("switchover moves the primary, to a named standby or to any, and loses nothing", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  expect(await pgc(["switchover", primary])).toMatchObject({ code: 1, stderr: expect.stringContaining("refuses") });
  expect(await json("switchover", standbys[1])).toMatchObject({ done: true, primary: standbys[1] });
  expect((await db.roles()).primary).toBe(standbys[1]);
  await clients.intact();

  await succeed("switchover", "--no-wait");
  expect(await request()).toBeUndefined();
  await db.until("another member is the primary", async () => (await db.roles()).primary !== standbys[1]);
  await clients.intact();
});

test("a request that is interrupted while the operator is down is withdrawn", SLOW, async () => {
  await db.scaleOperator(0);
  const waiting = pgc(["switchover"]);
  await db.until("the request is made", request);
  waiting.child.kill("SIGINT");
  expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringContaining("withdrawn") });
  expect(await request()).toBeUndefined();
  await db.scaleOperator(1);
});

test("restart returns when every pod is new and the cluster is Ready", SLOW, async () => {
  const before = (await db.pods()).split(" ");
  await succeed("restart");
  expect((await db.pods()).split(" ").filter((uid) => !before.includes(uid))).toHaveLength(3);
  expect((await json("status")).ready).toBe(true);
  await clients.intact();
});

test("hibernate returns when the pods are gone, and --wake when they serve the same data", SLOW, async () => {
  await succeed("hibernate");
  expect(await db.pods()).toBe("");
  expect((await json("status")).reason).toMatch(/^Hibernated/);
  await succeed("hibernate", "--wake");
  expect((await json("status")).ready).toBe(true);
  await clients.intact();
});

test("promote is refused while there is a primary, and revives a cluster that has lost two volumes", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  const [lost, survivor] = standbys;
  expect((await pgc(["promote", survivor, "--accept-data-loss"])).stderr).toContain("refuses");
  await db.sql("insert into log (note) values ('kept')");
  await db.until("the survivor has the row", async () =>
    (await succeed("psql", "-m", survivor, "-d", "app", "--", "-Atc", "select note from log")).includes("kept"),
  );

  const nodes = [await db.nodeOf(primary), await db.nodeOf(lost)];
  expect(nodes).not.toContain(await db.nodeOf(survivor));
  // Both are off before either is wiped, so that no election falls between.
  for (const fault of ["kill", "wipe", "heal"] as const) {
    for (const node of nodes.toReversed()) await db.shell.cluster.fault(fault, node);
  }
  await db.until("the survivor says that it cannot elect", async () =>
    (await json("status")).members.some(({ name, message }) => name === survivor && message?.includes("loses nothing")),
  );

  expect((await pgc(["promote"])).code).toBe(2);
  const { code, stdout, stderr } = await pgc(["promote", "--accept-data-loss"]);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(new RegExp(`^${survivor} +\\d+ +[0-9A-F/]+ +furthest$`, "m"));
  expect(stdout).toContain(`${survivor} is the primary`);
  expect(await request()).toBeUndefined();
  await clients.flows();
  expect(await db.sql("select note from log")).toBe("kept");
  expect((await db.ready()).copies).toBe(2);
});

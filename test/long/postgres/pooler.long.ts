import { randomUUID } from "node:crypto";
import type { TLSSocket } from "node:tls";
import pg from "pg";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { POOLER_FOLDER } from "../../../operators/postgres/src/api/pooler.ts";
import { stockImage } from "../../../operators/postgres/src/api/versions.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const db = database(
  { replicas: 3, version: "16.2", storageSize: "1Gi", pooler: { poolSize: 3 } },
  { ownCluster: true },
);
const POOLERS = "--selector=db.example.com/pooler";
const exec = (...command: string[]) => db.shell.tryKubectl(["exec", "bench", "--", ...command]);
const fault = (...args: Parameters<typeof db.shell.cluster.fault>) => db.shell.cluster.fault(...args);
const poolers = async (field: string) => (await db.shell.field("pods", `.items[*]${field}`, POOLERS)).split(" ");
const uriAt = async (host = "db-pooler") =>
  (await db.uri()).replace(/@[^:]+:/, `@${host.replace("db-pooler", `db-pooler.${db.shell.namespace}.svc`)}:`);
const poolerLogs = () => db.shell.kubectl("logs", POOLERS, "--prefix", "--tail=30");

beforeAll(async () => {
  const securityContext = {
    runAsNonRoot: true,
    runAsUser: 999,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ["ALL"] },
    seccompProfile: { type: "RuntimeDefault" },
  };
  const containers = [{ name: "bench", image: stockImage("16.2"), command: ["sleep", "3600"], securityContext }];
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "bench" }, spec: { containers } };
  expect((await db.shell.tryKubectl(["create", "--filename=-"], JSON.stringify(pod))).stderr).toBe("");
  await db.sql("select 1", "pooler");
  await db.until(
    "pgbench has its tables",
    async () => (await exec("pgbench", "--initialize", await uriAt())).code === 0,
  );
});

/** A client outside the cluster that verifies the pooler's certificate. */
async function connect(login: pg.ClientConfig = {}) {
  const { shell } = db;
  const forward = await shell.cluster.forward({ namespace: shell.namespace, service: "db-pooler" });
  const [password, ca] = [await shell.secret("db-app", "password"), await shell.secret("db-app", "ca.crt")];
  const ssl = { ca, servername: `db-pooler.${shell.namespace}.svc` };
  const client = new pg.Client({
    host: "127.0.0.1",
    port: forward.port,
    user: "app",
    database: "app",
    password,
    ssl,
    ...login,
  });
  onTestFinished(async () => {
    await client.end();
    await forward.close();
  });
  await client.on("error", () => {}).connect();
  return client;
}

/** Runs pgbench in three ways, through the Service and each pod, from before the change until after it. */
async function underPgbench(change: () => Promise<unknown>) {
  const [first, second] = await poolers(".status.podIP");
  // A thread of pgbench blocks while it prepares, so clients that share one could wait for each other's servers.
  const loads = [
    [await uriAt(), "--protocol=prepared", "--client=4", "--jobs=4", "--rate=100"],
    [await uriAt(first), "--protocol=simple", "--client=2", "--rate=10", "--connect"],
    [await uriAt(second), "--protocol=extended", "--client=4", "--rate=50"],
  ];
  const history = async () => Number(await db.sql("select count(*) from pgbench_history", "pooler"));
  const flows = async () => {
    const before = await history();
    await db.until("pgbench commits", async () => ended || (await history()) > before + 100);
  };
  const start = await history();
  const stop = `/tmp/pgbench-${randomUUID()}`;
  // The alarm is how pgbench's own time limit ends it, with a summary.
  const script = `pgbench --no-vacuum --time=380 "$@" & while kill -0 $! && [ ! -e "$0" ]; do sleep 0.2; done; kill -ALRM $!; wait $!`;
  let ended = false;
  const runs = loads.map(([uri, ...flags]) =>
    exec("bash", "-c", script, stop, ...flags, uri).finally(() => (ended = true)),
  );
  try {
    await flows();
    await change();
    await flows();
  } finally {
    await exec("touch", stop);
    await Promise.allSettled(runs);
  }

  const logs = await poolerLogs();
  let processed = 0;
  for (const { code, stdout, stderr } of await Promise.all(runs)) {
    expect({ code, stderr }, logs).toEqual({ code: 0, stderr: "" });
    expect(stdout).toContain("number of failed transactions: 0 ");
    processed += Number(/actually processed: (\d+)/.exec(stdout)?.[1]);
  }
  expect(await history()).toBe(start + processed);
}

test("the pooler admits ordinary roles over TLS, and no others", SLOW, async () => {
  const { primary } = await db.roles();
  const roles = {
    boss: "login superuser",
    copier: "login replication",
    shut: "nologin",
    late: "login valid until '2001-01-01'",
  };
  const made = Object.entries({ ...roles, plain: "login" }).map(
    ([name, as]) => `create role ${name} ${as} password 'known'`,
  );
  await db.shell.psqlIn(primary, made.join(";"));

  const plain = await connect({ user: "plain", password: "known" });
  const { rows } = await plain.query("select current_user, ssl from pg_stat_ssl where pid = pg_backend_pid()");
  expect(rows).toEqual([{ current_user: "plain", ssl: true }]);
  for (const user of [...Object.keys(roles), "nobody"]) {
    await expect(connect({ user, password: "known" }), user).rejects.toThrow("SASL authentication failed");
  }
  await expect(connect({ ssl: false })).rejects.toThrow("SSL required");
  const inPostgres = await connect({ database: "postgres" });
  await expect(inPostgres.query("select trimtab.pooler_login('plain')")).rejects.toThrow("permission denied");
});

test("a query is cancelled through the Service", SLOW, async () => {
  const query = exec("bash", "-c", 'echo $$ >/tmp/psql; exec psql "$0" -c "select pg_sleep(100)"', await uriAt());
  await db.answers(
    (await db.roles()).primary,
    "select count(*) from pg_stat_activity where wait_event = 'PgSleep'",
    "1",
  );
  await exec("bash", "-c", "kill -INT $(cat /tmp/psql)");
  expect((await query).stderr).toContain("canceling statement due to user request");
});

test("a switchover, on request or by deleting the pod, fails no transaction", SLOW, async () => {
  await underPgbench(async () => {
    for (const cause of [() => db.switchOver(), (pod) => db.shell.kubectl("delete", `pod/${pod}`)]) {
      const { primary } = await db.roles();
      await cause(primary);
      await db.until("another is the primary", async () => ![primary, undefined].includes((await db.ready()).primary));
    }
  });
});

test("a minor upgrade fails no transaction", SLOW, async () => {
  await underPgbench(async () => {
    await db.change({ version: "16" });
    await db.until("every server is upgraded", async () => {
      const { metadata, status } = await db.get("pgc/db");
      const ready = status.conditions.find(({ type }) => type === "Ready");
      return status.observedGeneration === metadata.generation && ready.status === "True" && status.version !== "16.2";
    });
  });
});

test("a restart of the primary in its pod fails no transaction", SLOW, async () => {
  await underPgbench(async () => {
    await db.change({ parameters: { max_connections: 90 } });
    await db.until("it has restarted", async () => (await db.sql("show max_connections", "pooler")) === "90");
  });
});

test("new settings and a new certificate are loaded with no client the wiser", SLOW, async () => {
  const before = await poolers(".metadata.uid");
  const shown = async () => ((await connect()).connection.stream as TLSSocket).getPeerCertificate().serialNumber;
  const serial = await shown();
  await underPgbench(async () => {
    await db.change({ pooler: { poolSize: 7 } });
    await db.shell.kubectl("delete", "secret/db-pooler");
    await db.until("the certificate is new", async () => (await shown()) !== serial);
  });
  const clients = await Promise.all(Array.from({ length: 7 }, () => connect()));
  await Promise.all(clients.map((client) => client.query("begin")));
  expect(await poolers(".metadata.uid")).toEqual(before);
});

test("a session that never ends holds a switchover up only for a while", SLOW, async () => {
  const mode = (pod: string) =>
    db.shell.kubectl("exec", pod, "--", "grep", "pool_mode", `${POOLER_FOLDER}/pgbouncer.ini`);
  const changeTo = async (wanted: string) => {
    await db.change({ pooler: { mode: wanted } });
    for (const pod of await poolers(".metadata.name")) {
      await db.until(`${pod} is in ${wanted} mode`, async () => (await mode(pod)).includes(wanted.toLowerCase()));
    }
  };
  await changeTo("Session");
  const { primary } = await db.ready();
  const session = await connect();
  await session.query("create temporary table mine ()");
  await db.switchOver();
  await db.until("another is the primary", async () => ![primary, undefined].includes((await db.ready()).primary));
  expect(await db.log(primary)).toContain("poolers still run transactions");
  await expect(session.query("table mine")).rejects.toThrow();
  expect((await (await connect()).query("select pg_is_in_recovery()")).rows).toEqual([{ pg_is_in_recovery: false }]);
  await changeTo("Transaction");
});

test("in Session mode each client gets a clean session, which acts as a rotated login's role", SLOW, async () => {
  await db.change({ pooler: { mode: "Session" }, roles: [{ name: "shop" }] });
  const { primary } = await db.ready();
  await db.shell.psqlIn(
    primary,
    "create role second login password 'x' in role shop; alter role second set role = shop",
  );
  const [ip] = await poolers(".status.podIP");
  const uri = (await uriAt(ip)).replace(/\/\/[^@]+@/, "//second:x@");
  const sql = "select pg_backend_pid(), current_user, current_setting('work_mem'), to_regclass('mine') is null";
  const soil = ["-c", "set work_mem = '9MB'; create temporary table mine ()"];
  const visit = async () => (await exec("psql", "-qAt", uri, "-c", sql, ...soil)).stdout.trim();
  await db.until("a session leaves nothing behind", async () => /shop\|4MB\|t$/.test(await visit()));
  const seen = [await visit(), await visit(), await visit(), await visit()];
  expect(new Set(seen).size).toBeLessThan(seen.length);
  for (const each of seen) expect(each).toMatch(/^\d+\|shop\|4MB\|t$/);
  await db.change({ pooler: { mode: "Transaction" } });
  await db.ready();
});

test("a pooler that does not hear the leader leaves the Service, until it does", SLOW, async () => {
  const { primary, standbys } = await db.roles();
  const resumptions = [await db.takeDown(standbys[0]), await db.takeDown(primary)];
  const allAre = (ready: string) =>
    db.until(`the poolers' readiness is ${ready}`, async () =>
      (await poolers(".status.containerStatuses[0].ready")).every((each) => each === ready),
    );
  await allAre("false");
  for (const resume of resumptions) await resume();
  await allAre("true");
  await db.ready();
});

test("a major upgrade fails no transaction", SLOW, async () => {
  await underPgbench(async () => {
    await db.change({ version: "17" });
    await db.until("it is upgraded", async () => (await db.ready()).major === 17);
  });
  const uri = await uriAt();
  expect((await exec("psql", uri, "-c", "\\echo :SERVER_VERSION_NAME")).stdout).toMatch(/^17\./);
});

test("a failover ends the transactions on the lost primary, and keeps the other clients", SLOW, async () => {
  await db.ready();
  const node = await db.nodeOf((await db.roles()).primary);
  const [names, nodes] = [await poolers(".metadata.name"), await poolers(".spec.nodeName")];
  // The clients' pooler must outlive the node.
  await db.shell.kubectl("cordon", node);
  for (const name of names.filter((_, index) => nodes[index] === node)) await db.shell.kubectl("delete", `pod/${name}`);
  await db.shell.kubectl("uncordon", node);
  const [idle, busy] = [await connect(), await connect()];
  await busy.query("begin; insert into log (note) values ('cut short')");

  await fault("kill", node);
  await expect(busy.query("commit")).rejects.toThrow("admin forced disconnect");
  const { rows } = await idle.query("insert into log (note) values ('after') returning (select count(*) from log)");
  expect(rows).toEqual([{ count: "0" }]);
  await fault("heal", node);
  await db.until("the node's member is back", async () => (await db.ready()).readyReplicas === 3);
});

test("clients are served while the API server is away", SLOW, async () => {
  const uri = await uriAt((await poolers(".status.podIP"))[0]);
  await fault("kill", "apiserver");
  try {
    for (let login = 0; login < 30; login++) expect(await db.shell.psql(uri, "select 1 from pg_sleep(0.1)")).toBe("1");
  } finally {
    await fault("heal", "apiserver");
  }
});

test("a pooler that is removed lets a transaction end, and leaves nothing behind", SLOW, async () => {
  const client = await connect();
  await client.query("begin; insert into log (note) values ('last')");
  await db.change({ pooler: null });
  await db.until("PgBouncer is shutting down", async () => (await poolerLogs()).includes("got SIGINT"));
  expect((await client.query("commit")).command).toBe("COMMIT");
  const kinds = "deployments,pods,services,secrets,configmaps,serviceaccounts,roles,rolebindings,pdb";
  await db.until(
    "all of it is gone",
    async () => !(await db.shell.kubectl("get", kinds, "--output=name")).includes("pooler"),
  );
});

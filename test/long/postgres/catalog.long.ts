import { X509Certificate } from "node:crypto";
import pg from "pg";
import { expect, test } from "vitest";
import { ledger } from "../../../operators/postgres/src/clients.fixture.ts";
import { hostsOf, tlsFor } from "../../../operators/postgres/src/controllers/certificates.ts";
import { roleSecretName } from "../../../operators/postgres/src/controllers/role-secrets.ts";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";

const DAY_MS = 86_400_000;
const ODD = `O'Neil "é"; --\\`;
const roles = [
  { name: "shop", memberOf: ["readers"], rotateEvery: "30d" },
  { name: "readers", login: false },
  { name: ODD, connectionLimit: 7 },
];
const databases = [
  { name: "shop", owner: "shop", extensions: [{ name: "hstore", version: "1.7" }] },
  { name: ODD, owner: ODD },
  { name: "app", extensions: [{ name: "amcheck", schema: "tools" }] },
];
const db = database(
  { replicas: 3, version: "16.2", storageSize: "1Gi", parameters: { log_statement: "ddl" }, roles, databases },
  { ownCluster: true },
);
const clients = ledger(db);

const uriOf = (role) => db.shell.secret(roleSecretName("db", role), "uri");
const psql = (uri, sql) => db.shell.psql(uri, sql);
const asSuperuser = async (sql) => db.shell.psqlIn((await db.roles()).primary, sql);
const secrets = async () => (await db.shell.field("secrets", ".items[*].metadata.name")).split(" ");
const refused = (uri) =>
  db.until("the login is refused", async () => /authentication failed/.test(await psql(uri, "select").catch(String)));
const notReady = (reason, message) =>
  db.until(`the reason is ${reason}`, async () => {
    const ready = (await db.get("pgc/db")).status.conditions.find(({ type }) => type === "Ready");
    return ready.reason === reason && message.test(ready.message);
  });

/** Makes the last rotation older than its period, and gives the next login. */
async function rotate() {
  const before = await uriOf("shop");
  const keyrings = (await db.shell.secret("db-internal", "keyrings.json")).replace(/"since":\d+/g, '"since":0');
  await db.patch("secret/db-internal", { stringData: { "keyrings.json": keyrings } });
  return db.until("the Secret has a new login", async () => (await uriOf("shop")) !== before && uriOf("shop"));
}

test("what is declared exists once the cluster is Ready, under its exact name", SLOW, async () => {
  const who = "select current_user, current_database(), pg_has_role('readers', 'usage')";
  expect(await psql(await uriOf("shop"), who)).toBe("shop|shop|t");
  expect(await psql(await uriOf(ODD), who)).toBe(`${ODD}|${ODD}|f`);
  expect(await db.sql("select extnamespace::regnamespace from pg_extension where extname = 'amcheck'")).toBe("tools");
  await psql(await uriOf("shop"), "create table stock as select 'a=>1'::hstore as item");
});

test("a rotated login works as soon as it is published, and the one before for a period", SLOW, async () => {
  const first = await uriOf("shop");
  const second = await rotate();
  await psql(second, "create table later as select * from stock");
  expect(await psql(second, "select session_user, current_user")).toBe("shop~alt|shop");
  expect(await psql(first, "select item -> 'a' from later")).toBe("1");
  const third = await rotate();
  for (const uri of [third, second]) await psql(uri, "alter table later owner to shop");
  await expect(psql(first, "select")).rejects.toThrow(/password authentication failed/);

  await db.shell.kubectl("delete", "secret/db-role-shop");
  expect(await db.until("the Secret is back", () => uriOf("shop"))).toBe(third);
});

test("a referenced password follows its Secret, and a bad entry holds up no other", SLOW, async () => {
  const uri = (password) => uriOf("shop").then((it) => it.replace(/\/\/.*@/, `//report:${password}@`));
  const report = { name: "report", passwordSecret: { name: "mine", key: "pw" } };
  const extensions = [{ name: "missing" }, { name: "hstore", version: "1.8" }];
  await db.change({ roles: [...roles, report], databases: [{ name: "shop", extensions }] });
  await notReady("CatalogFailing", /extension "missing" in database "shop": the image does not have it/);
  expect(await psql(await uriOf("shop"), "select extversion from pg_extension where extname = 'hstore'")).toBe("1.8");
  await db.change({ databases: null });
  await notReady("PasswordMissing", /Role report: Secret mine does not exist/);

  await db.shell.kubectl("create", "secret", "generic", "mine", "--from-literal=pw=hush-one");
  await db.until("the password works", async () => psql(await uri("hush-one"), "select 1"));
  await db.patch("secret/mine", { stringData: { pw: "hush-two\n" } });
  await notReady("PasswordUnusable", /no line break at its end/);
  expect(await psql(await uri("hush-one"), "select 1")).toBe("1");
  await db.patch("secret/mine", { stringData: { pw: "hush-two" } });
  await refused(await uri("hush-one"));
  expect(await psql(await uri("hush-two"), "select 1")).toBe("1");

  const log = await db.log((await db.roles()).primary);
  expect(log).toContain("create table later");
  expect(log).not.toMatch(/hush|SCRAM-SHA-256\$/);
  expect(await db.shell.secret("db-internal", "catalog.json")).not.toContain("hush");
});

test("a renewed certificate ends no session, restarts nothing and starts no election", SLOW, async () => {
  await clients.intact();
  const { cluster, namespace } = db.shell;
  const [password, ca] = [await db.shell.secret("db-app", "password"), await db.shell.secret("db-app", "ca.crt")];
  const forwards = await Promise.all(
    ["db-rw", "db-ro"].map((service) => cluster.forward({ namespace, service, port: 5432 })),
  );
  const connect = async ({ port }) => {
    let serial: string;
    const ssl = {
      ca,
      checkServerIdentity: (_, cert) => {
        serial = cert.serialNumber;
      },
    };
    const client = new pg.Client({ host: "127.0.0.1", port, user: "app", database: "app", password, ssl });
    await client.on("error", () => {}).connect();
    return { client, serial };
  };
  const processes = `select pg_postmaster_start_time(), string_agg(pid::text, ' ' order by pid) from pg_stat_activity
    where backend_type in ('walsender', 'walreceiver')`;
  const state = async () => [
    await db.record(),
    await db.pods(),
    ...(await Promise.all(["db-0", "db-1", "db-2"].map((pod) => db.shell.psqlIn(pod, processes)))),
  ];
  const before = await state();
  const held = await Promise.all(forwards.map(connect));

  const authority = { cert: ca, key: await db.shell.secret("db-ca", "ca.key") };
  const due = await tlsFor({}, authority, hostsOf("db", namespace), new Date(Date.now() - 300 * DAY_MS));
  await db.patch("secret/db-internal", { stringData: due });
  const renewed = await db.until("the certificate is renewed", async () => {
    const cert = await db.shell.secret("db-internal", "tls.crt");
    return cert !== due["tls.crt"] && new X509Certificate(cert).serialNumber;
  });
  for (const forward of forwards) {
    await db.until("a new connection gets it", async () => {
      const { client, serial } = await connect(forward);
      await client.end();
      return serial === renewed;
    });
  }
  await clients.intact();
  for (const { client, serial } of held) {
    expect(serial).not.toBe(renewed);
    expect((await client.query("select 1 as one")).rows).toEqual([{ one: 1 }]);
    await client.end();
  }
  expect(await state()).toEqual(before);
  await Promise.all(forwards.map((forward) => forward.close()));
});

test("a new primary undoes changes made by hand, and keeps every verifier", SLOW, async () => {
  const verifiers = "select rolpassword from pg_authid where rolname ~ '^(shop|report)' order by rolname";
  const before = await asSuperuser(verifiers);
  await asSuperuser("alter role shop superuser password null; revoke readers from shop");
  const { primary } = await db.roles();
  await db.shell.kubectl("delete", `pod/${primary}`);
  await clients.intact();
  expect((await db.roles()).primary).not.toBe(primary);
  expect(await asSuperuser(verifiers)).toBe(before);
  const standing = "select current_setting('is_superuser'), pg_has_role('readers', 'usage')";
  expect(await psql(await uriOf("shop"), standing)).toBe("off|t");
});

test("removing an entry drops nothing, and Absent drops only what it names", SLOW, async () => {
  const uri = await uriOf("shop");
  await db.change({ roles: null, databases: null });
  await db.ready();
  expect(await psql(await uriOf("shop"), "select item -> 'a' from stock")).toBe("1");

  await db.change({ roles: [{ name: "shop", state: "Absent" }] });
  await notReady("CatalogFailing", /role "shop" cannot be dropped because some objects depend on it/);
  await expect(psql(uri, "select")).rejects.toThrow(/not permitted to log in/);
  await db.change({ databases: [{ name: "shop", state: "Absent" }] });
  await db.ready();
  const left = "select array(select rolname from pg_roles union all select datname from pg_database)";
  expect(await asSuperuser(left)).not.toContain("shop");
  expect(await psql(await uriOf(ODD), "select 1")).toBe("1");
  expect(await secrets()).not.toContain("db-role-shop");
  await clients.intact();
});

test("deletionPolicy Delete takes the generated Secrets, and leaves a referenced one", SLOW, async () => {
  await clients.stop();
  await db.change({ deletionPolicy: "Delete" });
  await db.shell.kubectl("delete", "pgc/db");
  expect(await secrets()).toEqual(["mine"]);
});

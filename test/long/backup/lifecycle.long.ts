import { expect, test } from "vitest";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { archived, remove, SMALL, withCopy } from "./archive.fixture.ts";
import { create, ObjectStore, secret } from "./object-store.ts";

const store = new ObjectStore();
const base = { ...SMALL, replicas: 3, storageSize: "2Gi", parameters: { archive_timeout: "3s" } };
const db = database(async (shell) => {
  await store.start(shell);
  return base;
});
const NOTES = "select string_agg(note, ' ' order by id) from log";
const note = (text: string) => db.sql(`insert into log (note) values ('${text}')`);
const backupWith = (changes: object = {}) => ({ repository: store.repository, ...changes });

test("backups begin on a running cluster, and each mistake on the way is named while it serves", SLOW, async () => {
  const { s3 } = store.repository;
  await db.change({ backup: backupWith({ repository: { s3: { ...s3, credentialsSecret: { name: "typo" } } } }) });
  expect((await db.condition("Archiving", "SecretUnusable", "False")).message).toBe("Secret typo does not exist");
  await db.ready();

  const fails = (pattern: RegExp) =>
    db.until(`Archiving says ${pattern}`, async () =>
      pattern.test((await db.condition("Archiving", undefined, "False")).message),
    );
  await create(db.shell, secret("typo", { AWS_ACCESS_KEY_ID: "tester", AWS_SECRET_ACCESS_KEY: "not-the-secret" }));
  await fails(/refuses the credentials/);
  await db.change({ backup: { repository: { s3: { ...s3, bucket: "missing" } } } });
  await fails(/NoSuchBucket/);
  await db.change({ backup: { repository: { s3: { credentialsSecret: null, workloadIdentity: true } } } });
  await fails(/no web identity token/);
  // No archive has been made, so no WAL is held back for one.
  const { primary } = await db.roles();
  await db.shell.psqlIn(primary, "select pg_switch_wal()");
  await db.answers(primary, "select count(*) from pg_ls_archive_statusdir() where name like '%.ready'", "0");

  await note("first");
  await db.change({ backup: backupWith({ schedules: [{ type: "Full", schedule: "every night" }] }) });
  expect((await db.condition("Stalled", "ScheduleInvalid")).message).toContain("five fields");
  await db.change({ backup: { schedules: [] } });
  await archived(db);
  await db.condition("Archiving");
  await db.ready();
  const logs = await Promise.all(["db-0", "db-1", "db-2"].map((pod) => db.log(pod)));
  for (const word of [store.secretKey, store.passphrase.slice(0, 32), "not-the-secret"]) {
    expect(
      logs.join() + (await db.shell.kubectl("get", "pgc,pgb,pods,events,configmaps", "--output=json")),
    ).not.toContain(word);
  }
});

test("the plugin restores to a position and to a named backup, into new clusters", SLOW, async () => {
  const { label } = await db.pgcJson("backup", "--type=Differential");
  expect(label).toMatch(/D$/);
  await note("second");
  const lsn = await db.sql("select pg_current_wal_insert_lsn()");
  await note("third");
  await archived(db);

  await db.pgcJson("restore", "--into=named", `--backup=${label}`);
  const named = db.sibling("named");
  expect([await named.sql(NOTES), (await named.status()).copies]).toEqual(["first", 2]);
  const [own, its] = [await archived(db), await archived(named)];
  expect(its.archive).not.toBe(own.archive);
  await remove(named);
  const restore = { repository: store.repository, cluster: "db", lsn };
  expect(await withCopy(db, "position", { restore }, (copy) => copy.sql(NOTES))).toBe("first second");
});

test("a restore in place needs confirming, keeps the data while it fails, and can be undone", SLOW, async () => {
  const time = new Date().toISOString();
  await note("mistake");
  const [{ archive }, { systemId }] = [await archived(db), await db.status()];
  expect((await db.pgc("restore", `--time=${time}`)).stderr).toContain(`--replaces ${systemId}`);
  await db.change({ restore: { time } });
  expect((await db.condition("Stalled", "RestoreUnconfirmed")).message).toContain(systemId);

  await expect(db.change({ restore: { time: time.slice(0, 19) } })).rejects.toThrow("write a time with its zone");
  await db.change({ restore: { time: "2999-01-01T00:00:00Z", replaces: systemId } });
  expect((await db.condition("Stalled", "RestoreTimeInvalid")).message).toContain("future");
  const early = await db.pgc("restore", "--time=2026-05-28T12:00:00Z", `--replaces=${systemId}`);
  expect([early.code, early.stderr]).toEqual([1, expect.stringContaining("is before the earliest point")]);
  expect(await db.sql(NOTES)).toBe("first second third mistake");

  const restored = await db.pgcJson("restore", `--time=${time}`, `--replaces=${systemId}`);
  expect(await db.ready()).toMatchObject({ copies: 2, readyReplicas: 3, systemId: restored.systemId });
  expect([await db.sql(NOTES), await db.sql(NOTES, "ro")]).toEqual(["first second third", "first second third"]);
  expect((await archived(db)).archive).not.toBe(archive);

  await db.pgcJson("restore", `--archive=${archive}`, `--replaces=${restored.systemId}`);
  expect(await db.sql(NOTES)).toBe("first second third mistake");
  await db.change({ restore: null });
});

test("after a switchover and a major upgrade, standbys and backups work", SLOW, async () => {
  const { archive } = await archived(db);
  await db.pgcJson("switchover");
  await db.change({ version: "17" });
  await db.until("the data is of 17", async () => (await db.status()).major === 17);
  expect(await db.ready()).toMatchObject({ copies: 2, readyReplicas: 3 });
  await note("upgraded");
  expect((await archived(db)).archive).not.toBe(archive);
  await db.pgcJson("drill");

  const old = await db.pgc("restore", `--archive=${archive}`, `--replaces=${(await db.status()).systemId}`);
  expect(old.stderr).toContain("is of PostgreSQL 16");
  await db.change({ restore: null });
  await db.ready();
});

test(
  "a deleted cluster comes back under its name from its last backup, and the old archive is untouched",
  SLOW,
  async () => {
    await db.change({ backup: { beforeDeletion: true } });
    const { archive } = await archived(db);
    await note("last");
    await remove(db);
    expect(await db.shell.field("pvc", ".items[*].metadata.name", "--selector=db.example.com/cluster=db")).toBe("");
    const last = await db
      .get("pgb")
      .then(({ items }) => items.find(({ metadata }) => metadata.name.includes("-last-")));
    expect(last.status).toMatchObject({ phase: "Succeeded", archive });
    const digest = await store.digestOf(archive);

    await db.create({ ...base, replicas: 1, version: "17", backup: backupWith(), restore: {} });
    await db.ready();
    expect(await db.sql(NOTES)).toBe("first second third mistake upgraded last");
    expect((await archived(db)).archive).not.toBe(archive);
    expect(await store.digestOf(archive)).toBe(digest);
  },
);

test("another namespace's backup is restored only with its credentials", SLOW, async () => {
  const other = db.sibling("copy");
  other.shell = store.shell;
  await other.create({
    ...SMALL,
    version: "17",
    restore: { repository: store.repository, cluster: "db", namespace: db.shell.namespace },
  });
  expect((await other.condition("Stalled", "SecretUnusable")).message).toBe("Secret object-store does not exist");
  expect((await other.record()).system).toBeUndefined();

  const { data } = await db.get("secret/object-store");
  const wrong = { ...data, passphrase: Buffer.from("a guess").toString("base64") };
  await create(other.shell, { ...secret("object-store", {}), data: wrong });
  expect((await other.condition("Stalled", "RestoreFailed")).message).toContain("encryptionSecret");
  await other.patch("secret/object-store", { data });
  await other.ready();
  expect(await other.sql(NOTES)).toContain("last");
});

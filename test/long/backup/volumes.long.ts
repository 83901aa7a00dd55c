import { connect } from "trimtab/client";
import { installVolumeSnapshots } from "trimtab/testing";
import { expect, test } from "vitest";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { archived, SMALL, withCopy } from "./archive.fixture.ts";
import { create, secret } from "./object-store.ts";

const repository = { volume: { claimName: "backups" }, path: "pg" };
const db = database(
  async (shell) => {
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "4Gi" } } };
    await create(shell, { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "backups" }, spec });
    // Every minute of this hour and the next, in Kolkata.
    const hours = [5.5, 6.5].map((ahead) => new Date(Date.now() + ahead * 3_600_000).getUTCHours());
    const backup = {
      repository,
      schedules: [{ type: "Incremental", schedule: `* ${hours} * * *` }],
      timeZone: "Asia/Kolkata",
    };
    return { ...SMALL, parameters: { archive_timeout: "3s" }, backup };
  },
  { ownCluster: true },
);
const NOTES = "select string_agg(note, ' ' order by id) from log";
const note = (text: string) => db.sql(`insert into log (note) values ('${text}')`);
const names = async () => (await db.pgcJson("backups")).backups.map(({ name }) => name);
const inRepository = (script: string) => db.inPod("db-0", `cd /repositories/backups/pg/*/db && ${script}`);

test("backups and drills run on their schedules, and a drill reports how long it took", SLOW, async () => {
  await note("first");
  await archived(db);
  const query = "select $$first$$ in (select note from log)";
  await db.change({ backup: { drill: { schedule: "* * * * *", query } } });
  const { drill } = (await db.condition("DrillPassed")).status;
  expect(drill.seconds).toBeGreaterThanOrEqual(drill.restoreSeconds);
  expect(Date.parse(drill.lastPassed)).toBeLessThanOrEqual(Date.now());
  await db.until("an incremental backup has been taken", async () =>
    (await db.status()).backup.lastBackup.endsWith("I"),
  );
  await db.change({ backup: { schedules: [], drill: { schedule: "0 0 29 2 *" } } });
  await db.until(
    "the drill's volume is gone",
    async () => !(await db.shell.kubectl("get", "pvc,jobs", "--output=name")).includes("drill"),
  );
});

test("a snapshot starts a new cluster, which goes on to a later time", SLOW, async () => {
  expect((await db.pgc("backup", "--type=Snapshot")).stderr).toContain("does not know VolumeSnapshots");
  const client = await connect({ kubeconfig: db.shell.cluster.kubeconfig, fieldManager: "test" });
  await installVolumeSnapshots(client).finally(() => client.close());
  const { name } = await db.until("the operator knows of snapshots", () => db.pgcJson("backup", "--type=Snapshot"));
  await note("second");
  const time = new Date().toISOString();
  await note("third");
  await archived(db);
  const spec = { replicas: 2, restore: { repository, snapshot: name, time } };
  await withCopy(db, "thawed", spec, async (copy) => {
    expect(await copy.shell.field("pvc/data-thawed-0", ".spec.dataSource.name")).toBe(name);
    expect([await copy.sql(NOTES), (await copy.status()).copies]).toEqual(["first second", 2]);
  });
});

test("a drill fails on a query that is not true, and on a corrupted backup", SLOW, async () => {
  await db.change({ backup: { drill: { schedule: "0 0 29 2 *", query: "select count(*) > 100 from log" } } });
  expect((await db.pgc("drill")).stderr).toContain("does not give one row with the one value true");
  await db.change({ backup: { drill: { query: null } } });

  const { label } = await db.pgcJson("backup");
  await inRepository(
    `dd if=/dev/urandom of=$(echo backup/*/${label}/bundle/1) bs=1000 seek=100 count=1 conv=notrunc status=none`,
  );
  const { lastPassed } = (await db.status()).drill;
  expect((await db.pgc("drill")).code).toBe(1);
  const { drill } = (await db.condition("DrillPassed", "DrillFailed", "False")).status;
  expect([drill.failure, drill.lastPassed]).toEqual([expect.stringMatching(/zst|checksum/), lastPassed]);
});

test("a drill fails on an index that disagrees with its table", SLOW, async () => {
  const lie = (body: string) =>
    `create or replace function f(int) returns int immutable language plpgsql as 'begin return ${body}; end'`;
  await note("indexed");
  await db.sql(`${lie("$1")}; create index spoilt on log (f(id)); ${lie("-$1")}`);
  await db.pgcJson("backup");
  expect((await db.pgc("drill")).stderr).toMatch(/pg_amcheck: .*spoilt/);
  await db.sql("drop index spoilt");
});

test("retention removes old backups, and the window follows", SLOW, async () => {
  const before = await names();
  await db.change({ backup: { retention: { fullBackups: null, days: 1 } } });
  await db.ready();
  await db.pgcJson("backup");
  expect(await names()).toEqual(expect.arrayContaining(before));

  await db.change({ backup: { retention: { fullBackups: 1, days: null } } });
  await db.ready();
  const { label, finished } = await db.pgcJson("backup");
  expect((await names()).filter((name) => /^\d/.test(name))).toEqual([label]);
  expect((await archived(db)).restorableFrom).toBe(finished);
});

test("a hole in the archive is refused by a restore, reported, and covered by a new backup", SLOW, async () => {
  const segment = await db.sql("select pg_walfile_name(pg_current_wal_lsn())");
  await archived(db);
  const { archive, lastBackup } = await archived(db);
  await inRepository(`rm archive/*/*/*/${segment}-*`);
  const refusal = await db.pgc("restore", `--replaces=${(await db.status()).systemId}`);
  expect(refusal.stderr).toContain(`WAL file ${segment} is missing`);

  // Otherwise the archive is looked through every hour.
  await db.change({ restore: null });
  await db.shell.kubectl("delete", "pod/db-0");
  expect(await db.event("WalMissing")).toContain(segment);
  await db.until("there is a new backup", async () => (await db.status()).backup.lastBackup !== lastBackup);
  expect((await archived(db)).archive).toBe(archive);
});

test("a cluster starts from a copy of an outside server with another superuser and no checksums", SLOW, async () => {
  const script = `initdb --username=admin --auth=scram-sha-256 --pwfile=<(echo "it's: \\\\x") --wal-segsize=32 --locale=C.UTF-8
    echo 'host replication all all scram-sha-256' >>$PGDATA/pg_hba.conf
    echo "create table moved as select 'in' as how" | postgres --single postgres
    exec postgres -c listen_addresses='*' -k /tmp`;
  const container = {
    name: "outside",
    image: "postgres:16-bookworm",
    command: ["bash", "-ec", script],
    env: [{ name: "PGDATA", value: "/tmp/data" }],
    readinessProbe: { tcpSocket: { port: 5432 }, periodSeconds: 1 },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  };
  const securityContext = { runAsUser: 999, runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } };
  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "outside" },
    spec: { containers: [container], securityContext },
  };
  await create(db.shell, pod, secret("outside", { password: "it's: \\x" }));
  await db.shell.kubectl("wait", "--for=condition=Ready", "pod/outside", "--timeout=120s");

  const host = await db.shell.field("pod/outside", ".status.podIP");
  const server = { host, user: "admin", passwordSecret: { name: "outside" }, sslMode: "disable" };
  await withCopy(db, "moved", { replicas: 2, restore: { server } }, async (copy) => {
    const settings = "select how, current_setting('data_checksums'), current_setting('wal_segment_size') from moved";
    for (const member of ["moved-0", "moved-1"]) await copy.answers(member, settings, "in|on|16MB");
    expect(await copy.sql("select current_user")).toBe("app");
  });
});

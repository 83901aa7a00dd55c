import { beforeAll, expect, test } from "vitest";
import { database, SLOW } from "../../../operators/postgres/src/database.fixture.ts";
import { archived, SMALL } from "./archive.fixture.ts";
import { create, ObjectStore } from "./object-store.ts";

const store = new ObjectStore();
const db = database(
  async (shell) => {
    await store.start(shell);
    const backup = { repository: store.repository, compression: "gz", processes: 1, retention: { fullBackups: 20 } };
    return { ...SMALL, storageSize: "4Gi", parameters: { archive_timeout: "3s" }, backup };
  },
  { ownCluster: true },
);
const TABLES = 20;
const SUM = `select sum(hashtext(noise)) from (${Array.from({ length: TABLES }, (_, at) => `table t${at}`).join(" union all ")}) as every`;
const good = { label: "", archive: "", sum: "" };

beforeAll(async () => {
  const fill = (at: number) =>
    `create table t${at} as select sha512(i::text::bytea)::text as noise from generate_series(1, 30000) i`;
  await db.sql(Array.from({ length: TABLES }, (_, at) => fill(at)).join(";"));
  await archived(db);
  Object.assign(good, await db.pgcJson("backup"), { sum: await db.sql(SUM) });
}, SLOW.timeout);

/** Stops pgBackRest's worker once it has one, so that the blow is sure to fall in the middle. Gives the way on. */
async function holdUp(command: "backup" | "restore") {
  const find = `until pid=$(grep -las '[${command[0]}]${command.slice(1)}:local' /proc/[0-9]*/cmdline | cut -d/ -f3); [ "$pid" ]; do [ $SECONDS -lt 120 ] || exit 1; sleep 0.02; done`;
  const bash = (script: string) => db.shell.kubectl("exec", "db-0", "--container=postgres", "--", "bash", "-c", script);
  const pid = await bash(`${find}; sleep 0.2; kill -STOP $pid; echo $pid`);
  return () => bash(`kill -CONT ${pid}`);
}

const BLOWS = {
  operator: async (goOn) => {
    await db.scaleOperator(0);
    await goOn();
    await db.scaleOperator(1);
  },
  agent: async () => {
    const restarts = () => db.shell.field("pod/db-0", ".status.containerStatuses[0].restartCount");
    const before = await restarts();
    await db.inPod("db-0", "kill -KILL $agent").catch(() => {});
    await db.until("the container has restarted", async () => (await restarts()) !== before);
  },
  pod: () => db.shell.kubectl("delete", "pod/db-0"),
  "object store": async (goOn, meanwhile) => {
    await store.kill();
    await goOn();
    await meanwhile();
    await store.resume();
  },
};

test.for(Object.keys(BLOWS))("a backup finishes when the %s is killed in it", SLOW, async (victim) => {
  const name = victim.replace(" ", "-");
  const holding = holdUp("backup");
  await create(db.shell, {
    apiVersion: "db.example.com/v1",
    kind: "PostgresBackup",
    metadata: { name },
    spec: { cluster: "db" },
  });
  await BLOWS[victim](await holding, () => db.condition("Archiving", undefined, "False"));
  const { phase, label, failure, attempts } = await db.until("the backup has ended", async () => {
    const { status } = await db.get(`pgb/${name}`);
    return /Succeeded|Failed/.test(status.phase) && status;
  });
  expect([phase, attempts], failure).toEqual(["Succeeded", victim === "pod" ? 2 : 1]);
  expect((await db.pgcJson("backups")).backups.map((each) => each.name)).toContain(label);
  await archived(db);
});

test("the autopilot puts WAL that piles up down to the archiver", SLOW, async () => {
  await db.change({ autopilot: { intervalSeconds: 1, wal: { threshold: "64Mi", window: "2s" } } });
  await store.kill();
  for (let file = 0; file < 8; file++) {
    await db.shell.psqlIn("db-0", "select pg_logical_emit_message(true, 'test', ''), pg_switch_wal()");
  }
  const advised = async () => (await db.status()).autopilot?.wal?.findings?.[0]?.evidence;
  expect(await db.until("it is reported", advised)).toContain("The archiver of db-0");
  await store.resume();
  await db.change({ autopilot: null });
  await archived(db);
});

test("the archive passes a drill after those blows", SLOW, async () => {
  await db.change({ backup: { drill: { schedule: "0 0 29 2 *", query: `select (${SUM}) = ${good.sum}` } } });
  expect((await db.pgcJson("drill")).done).toBe(true);
});

test.for(Object.keys(BLOWS))(
  "a restore of the good backup finishes when the %s is killed in it",
  SLOW,
  async (victim) => {
    const { systemId } = await db.ready();
    await db.sql("delete from t0");
    const holding = holdUp("restore");
    await db.change({ restore: { archive: good.archive, backup: good.label, replaces: systemId } });
    await BLOWS[victim](await holding, async () => expect(await db.sql("select count(*) from t0")).toBe("0"));
    expect((await db.ready()).systemId).not.toBe(systemId);
    expect(await db.sql(SUM)).toBe(good.sum);
  },
);

test("the plugin tells how far a backup and a restore are", SLOW, async () => {
  await archived(db);
  expect((await db.pgc("backup")).stderr).toMatch(/\d+%/);
  expect((await db.pgc("restore", `--replaces=${(await db.status()).systemId}`)).stderr).toMatch(/\d+%/);
});

test(
  "a backup that the operator asks for and that fails is a condition, and a deletion can go on without one",
  SLOW,
  async () => {
    await archived(db);
    await db.inPod("db-0", "mkdir -p $PGDATA/unreadable; chmod 0 $PGDATA/unreadable");
    await db.change({ backup: { beforeDeletion: true, schedules: [{ type: "Full", schedule: "* * * * *" }] } });
    expect((await db.condition("BackupFailing")).message).toContain("unreadable");
    await db.shell.kubectl("delete", "pgc/db", "--wait=false");
    expect((await db.condition("Ready", "LastBackupFailed", "False")).message).toContain("beforeDeletion to false");
    await db.change({ backup: { beforeDeletion: false } });
    await db.shell.kubectl("wait", "--for=delete", "pgc/db", "--timeout=120s");
  },
);

import { randomBytes } from "node:crypto";
import { sharedCluster, until } from "trimtab/testing";
import { afterAll, beforeAll, expect } from "vitest";
import { type ClusterRecord, recordAnnotations, recordIn } from "./protocol/record.ts";
import { createRestrictedNamespace, installOperator } from "./walkthrough/install.ts";
import { Shell } from "./walkthrough/shell.ts";

export const SLOW = { timeout: 400_000 };

/** A PostgresCluster named `db`, with real pods, for the tests of one file to use in turn. */
export function database(spec: object) {
  const db = new Database();
  beforeAll(async () => {
    db.shell = new Shell(await sharedCluster({ pods: "run" }), `pg-${randomBytes(4).toString("hex")}`);
    await installOperator(db.shell);
    await createRestrictedNamespace(db.shell);
    await db.create(spec);
    await db.ready();
    await db.sql("create table log (id serial primary key, note text)");
  }, 900_000);
  afterAll(() => db.shell?.kubectl("delete", "namespace", db.shell.namespace, "--wait=false"));
  return db;
}

class Database {
  shell: Shell;

  async create(spec: object) {
    const object = { apiVersion: "db.example.com/v1", kind: "PostgresCluster", metadata: { name: "db" }, spec };
    const { stderr } = await this.shell.tryKubectl(["create", "--filename=-"], JSON.stringify(object));
    expect(stderr).toBe("");
  }

  async get(what: string) {
    return JSON.parse(await this.shell.kubectl("get", what, "--output=json"));
  }

  patch(what: string, merge: object) {
    return this.shell.kubectl("patch", what, "--type=merge", `--patch=${JSON.stringify(merge)}`);
  }

  async record() {
    return recordIn((await this.get("lease/db-record")).metadata.annotations);
  }

  setRecord(record: ClusterRecord) {
    return this.patch("lease/db-record", { metadata: { annotations: recordAnnotations(record) } });
  }

  change(spec: object) {
    return this.patch("pgc/db", { spec });
  }

  until<T>(what: string, probe: () => T | Promise<T>) {
    const explain = async () =>
      `${await this.shell.field("pgc", ".items[*].status")}\n${await this.shell.kubectl("logs", "--selector=db.example.com/cluster", "--prefix", "--tail=25")}`;
    return until(what, probe, { timeoutMs: 180_000, explain });
  }

  /** Waits for a condition of the current generation to be true, and gives it with the status. */
  condition(type: string, reason?: string) {
    return this.until(`${type} is true ${reason ?? ""}`, async () => {
      const { metadata, status } = await this.get("pgc/db");
      const found = status.conditions.find((each) => each.type === type && (!reason || each.reason === reason));
      return found?.status === "True" && status.observedGeneration === metadata.generation && { ...found, status };
    });
  }

  async ready() {
    return (await this.condition("Ready")).status;
  }

  /** The messages of the cluster's Events with this reason, oldest first. */
  async events(reason: string): Promise<string[]> {
    const { items } = await this.get("events.events.k8s.io");
    return items
      .filter((event) => event.regarding.kind === "PostgresCluster" && event.reason === reason)
      .sort((a, b) => a.eventTime.localeCompare(b.eventTime))
      .map((event) => event.note);
  }

  event(reason: string) {
    return this.until(`there is an Event ${reason}`, async () => (await this.events(reason)).at(-1));
  }

  uri() {
    return this.shell.secret("db-app", "uri");
  }

  /** Runs SQL as a client, trying again while a Service or a server is not there yet. */
  async sql(sql: string, service = "rw") {
    const run = async () => [await this.shell.psql((await this.uri()).replace("@db-rw.", `@db-${service}.`), sql)];
    return (await this.until(`db-${service} runs: ${sql}`, run))[0];
  }

  answers(pod: string, sql: string, expected: string) {
    return this.until(`${pod} answers ${expected} to: ${sql}`, async () => {
      expect(await this.shell.psqlIn(pod, sql)).toBe(expected);
      return true;
    });
  }

  /** Runs a script in a database pod, with the ids of its `$postgres` and its `$agent` at hand. */
  inPod(pod: string, script: string) {
    const ids = `postgres=$(head -1 "$PGDATA/postmaster.pid"); agent=$(cut -d' ' -f4 "/proc/$postgres/stat")`;
    return this.shell.kubectl("exec", pod, "--container=postgres", "--", "bash", "-c", `${ids}; ${script}`);
  }

  pods() {
    return this.shell.field("pods", ".items[*].metadata.uid", "--selector=db.example.com/cluster");
  }
}

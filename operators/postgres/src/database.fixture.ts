import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { type DeployedOperator, sharedCluster, startCluster, until } from "trimtab/testing";
import { afterAll, beforeAll, expect } from "vitest";
import { REQUEST_ANNOTATION } from "./api/names.ts";
import { type ClusterRecord, recordAnnotations, recordIn } from "./protocol/record.ts";
import type { Request } from "./protocol/request.ts";
import { createRestrictedNamespace, installOperator } from "./walkthrough/install.ts";
import { Shell } from "./walkthrough/shell.ts";

export const SLOW = { timeout: 400_000 };

/**
 * A PostgresCluster named `db`, with real pods, for the tests of one file to use in turn.
 * Tests that break nodes or the API server need a Kubernetes cluster of their own.
 */
export function database(spec: object | ((shell: Shell) => Promise<object>), { ownCluster = false } = {}) {
  const db = new Database();
  beforeAll(async () => {
    const cluster = await (ownCluster ? startCluster({ pods: "run" }) : sharedCluster({ pods: "run" }));
    db.shell = new Shell(cluster, `pg-${randomBytes(4).toString("hex")}`);
    db.operator = await installOperator(db.shell);
    await createRestrictedNamespace(db.shell);
    await db.create(typeof spec === "function" ? await spec(db.shell) : spec);
    await db.ready();
    await db.sql("create table log (id serial primary key, note text)");
  }, 900_000);
  afterAll(async () => {
    if (ownCluster) await db.shell?.cluster.stop();
    else await db.shell?.kubectl("delete", "namespace", db.shell.namespace, "--wait=false");
  });
  return db;
}

export class Database {
  shell: Shell;
  operator: DeployedOperator;
  name = "db";

  get #members() {
    return `--selector=db.example.com/cluster=${this.name}`;
  }

  /** Another cluster of the same namespace, which is yet to be made. */
  sibling(name: string) {
    return Object.assign(new Database(), { shell: this.shell, operator: this.operator, name });
  }

  async create(spec: object) {
    expect(await this.tryCreate(spec)).toBe("");
  }

  /** Gives the API server's refusal, if there is one. */
  async tryCreate(spec: object) {
    const object = { apiVersion: "db.example.com/v1", kind: "PostgresCluster", metadata: { name: this.name }, spec };
    return (await this.shell.tryKubectl(["create", "--filename=-"], JSON.stringify(object))).stderr;
  }

  async status() {
    return (await this.get(`pgc/${this.name}`)).status;
  }

  /** Runs a command of the kubectl plugin on this cluster. */
  pgc(command: string, ...args: string[]) {
    const { cluster, namespace } = this.shell;
    const env = { ...process.env, ...cluster.env };
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
      const argv = [resolve("bin/kubectl-pgc.js"), command, this.name, `--namespace=${namespace}`, ...args];
      execFile(process.execPath, argv, { env }, (error, stdout, stderr) =>
        done({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  /** The result of a command that must succeed. */
  async pgcJson(command: string, ...args: string[]) {
    const { code, stdout, stderr } = await this.pgc(command, ...args, "--json");
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  async get(what: string) {
    return JSON.parse(await this.shell.kubectl("get", what, "--output=json"));
  }

  patch(what: string, merge: object) {
    return this.shell.kubectl("patch", what, "--type=merge", `--patch=${JSON.stringify(merge)}`);
  }

  async record() {
    return recordIn((await this.get(`lease/${this.name}-record`)).metadata.annotations);
  }

  /** The pod that the record names as the primary, and the others. */
  async roles() {
    const { primary } = await this.record();
    const pods = (await this.shell.field("pods", ".items[*].metadata.name", this.#members)).split(" ");
    return { primary: primary?.name ?? "", standbys: pods.filter((pod) => pod !== primary?.name) };
  }

  nodeOf(pod: string) {
    return this.shell.field(`pod/${pod}`, ".spec.nodeName");
  }

  log(pod: string) {
    return this.shell.kubectl("logs", pod, "--container=postgres");
  }

  async scaleOperator(replicas: number) {
    const { deployment, namespace } = this.operator;
    const kubectl = (...args) => this.shell.kubectl(`--namespace=${namespace}`, ...args);
    await kubectl("scale", `deployment/${deployment}`, `--replicas=${replicas}`);
    if (replicas === 0) await this.until("the operator is gone", async () => (await kubectl("get", "pods")) === "");
  }

  /** Stops a standby's server, and holds its agent so that it stays down. Gives the way back. */
  async takeDown(pod: string) {
    const agent = await this.inPod(pod, "kill -STOP $agent; kill -QUIT $postgres; echo $agent");
    return () => this.shell.kubectl("exec", pod, "--container=postgres", "--", "bash", "-c", `kill -CONT ${agent}`);
  }

  setRecord(record: ClusterRecord) {
    return this.patch(`lease/${this.name}-record`, { metadata: { annotations: recordAnnotations(record) } });
  }

  change(spec: object) {
    return this.patch(`pgc/${this.name}`, { spec });
  }

  switchOver(member?: string) {
    return this.request("switchover", member);
  }

  /** Gives the operator's answer. */
  async request(action: Request["action"], member?: string) {
    const id = randomBytes(4).toString("hex");
    const request = { format: 1, id, action, term: (await this.record()).term, member };
    await this.patch(`pgc/${this.name}`, {
      metadata: { annotations: { [REQUEST_ANNOTATION]: JSON.stringify(request) } },
    });
    return this.until("the request is answered", async () => {
      const answer = (await this.get(`pgc/${this.name}`)).status.request;
      return answer?.id === id && answer;
    });
  }

  until<T>(what: string, probe: () => T | Promise<T>) {
    const show = async (...args) =>
      Object.values(await this.shell.tryKubectl([...args, "--request-timeout=5s"])).join("\n");
    const explain = async () =>
      `${await show("get", "pgc", "--output=jsonpath={.items[*].status}")}\n${await show("logs", this.#members, "--prefix", "--tail=40", "--ignore-errors")}`;
    return until(what, probe, { timeoutMs: 180_000, explain });
  }

  /** Waits for a condition of the current generation, and gives it with the status. */
  condition(type: string, reason?: string, value = "True") {
    return this.until(`${type} is ${value} ${reason ?? ""}`, async () => {
      const { metadata, status } = await this.get(`pgc/${this.name}`);
      const found = status.conditions.find((each) => each.type === type && (!reason || each.reason === reason));
      return found?.status === value && status.observedGeneration === metadata.generation && { ...found, status };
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
    return this.shell.secret(`${this.name}-app`, "uri");
  }

  /** Runs SQL as a client, trying again while a Service or a server is not there yet. */
  async sql(sql: string, service = "rw") {
    const run = async () => [await this.shell.psql((await this.uri()).replace("-rw.", `-${service}.`), sql)];
    return (await this.until(`${this.name}-${service} runs: ${sql}`, run))[0];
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
    return this.shell.field("pods", ".items[*].metadata.uid", this.#members);
  }
}

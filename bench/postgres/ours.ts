import { randomUUID } from "node:crypto";
import { isReady } from "trimtab";
import type { Client, Intent } from "trimtab/client";
import { Lease } from "trimtab/kinds";
import { childNames, REQUEST_ANNOTATION } from "../../operators/postgres/src/api/names.ts";
import { type Cluster, PostgresCluster } from "../../operators/postgres/src/api/postgres-cluster.ts";
import { type ClusterRecord, quorumInForce, recordIn } from "../../operators/postgres/src/protocol/record.ts";
import type { Request } from "../../operators/postgres/src/protocol/request.ts";
import { createRestrictedNamespace } from "../../operators/postgres/src/walkthrough/install.ts";
import { Shell } from "../../operators/postgres/src/walkthrough/shell.ts";
import { note } from "../measure.ts";
import { type Contender, type Login, type Roles, VERSION, waitFor } from "./contender.ts";
import type { Site } from "./site.ts";

export const OUR_NAMESPACE: string = "trimtab";
const KEY: { namespace: string; name: string } = { namespace: OUR_NAMESPACE, name: "db" };

/** A PostgresCluster of three, with the default of every setting that is not given. */
export class Ours implements Contender {
  readonly title: string = "Trimtab";
  readonly manager: string = "agent";
  readonly shell: Shell;
  readonly #client: Client;

  constructor({ cluster, client }: Site) {
    this.shell = new Shell(cluster, OUR_NAMESPACE);
    this.#client = client;
  }

  async create(spec: Partial<Intent<typeof PostgresCluster>["spec"]> = {}): Promise<void> {
    await createRestrictedNamespace(this.shell);
    await this.#client.create(PostgresCluster, { metadata: KEY, spec: { replicas: 3, version: VERSION, ...spec } });
  }

  async login(service: "readWrite" | "pooler" = "readWrite"): Promise<Login> {
    const names = childNames(KEY.name);
    return {
      host: `${names[service]}.${OUR_NAMESPACE}.svc.cluster.local`,
      password: await this.shell.secret(names.app, "password"),
      ca: await this.shell.secret(names.app, "ca.crt"),
    };
  }

  async record(): Promise<ClusterRecord> {
    const lease = await this.#client.get(Lease, { ...KEY, name: childNames(KEY.name).record });
    return recordIn(lease.metadata.annotations);
  }

  whole(): Promise<Roles> {
    return waitFor(this.shell, "the cluster is whole", async () => {
      const [cluster, record] = [await this.#get(), await this.record()];
      const { term, primary, members = [] } = cluster.status ?? {};
      const standbys = quorumInForce(record).standbys.map(({ name }) => name);
      const settled = !record.election && record.quorums.length === 1 && term === record.term;
      const serving = isReady(cluster) && members.every(({ ready }) => ready) && standbys.length === 2;
      const successor = standbys[record.term % 2];
      return settled && serving && primary && successor && { primary, standbys, successor };
    });
  }

  async switchOver({ primary, successor }: Roles): Promise<void> {
    await waitFor(this.shell, "a switchover is accepted", async () => {
      const { term } = await this.record();
      const request: Request = { format: 1, id: randomUUID(), action: "switchover", term, member: successor };
      const annotations = { [REQUEST_ANNOTATION]: JSON.stringify(request) };
      await this.#client.patch(PostgresCluster, KEY, { merge: { metadata: { annotations } } });
      const { accepted, message } = await waitFor(this.shell, "the request is answered", async () => {
        const answer = (await this.#get()).status?.request;
        return answer?.id === request.id && answer;
      });
      if (!accepted) note(`${this.title} refused a switchover: ${message}`);
      return accepted;
    });
    await waitFor(this.shell, `${primary} has handed over`, async () => {
      const record = await this.record();
      return !record.election && record.primary?.name !== primary;
    });
  }

  /** Returns once every member has been replaced by one of another release. */
  async upgrade(version: string): Promise<void> {
    await this.#client.patch(PostgresCluster, KEY, { merge: { spec: { version } } });
    await waitFor(this.shell, `every member runs ${version}`, async () => {
      const cluster = await this.#get();
      if (!isReady(cluster) || cluster.status?.version === VERSION) return false;
      const members = cluster.status?.members ?? [];
      const running = await Promise.all(members.map(({ name }) => this.shell.psqlIn(name, "show server_version")));
      return running.length === 3 && running.every((each) => each.split(" ")[0] !== VERSION);
    });
  }

  #get(): Promise<Cluster> {
    return this.#client.get(PostgresCluster, KEY);
  }
}

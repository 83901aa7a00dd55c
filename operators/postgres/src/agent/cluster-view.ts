import { isIP } from "node:net";
import { Informer, type Kind, type Live, type Logger } from "trimtab";
import { type Client, hasReason } from "trimtab/client";
import { ConfigMap, Lease, Secret, Service } from "trimtab/kinds";
import { addressAnnotation, childNames } from "../api/names.ts";
import { type Credentials, decodeSecret, isComplete } from "../protocol/credentials.ts";
import { PLAN_KEY, type Plan, parsePlan } from "../protocol/plan.ts";
import { type ClusterRecord, recordAnnotations, recordIn } from "../protocol/record.ts";
import { revisionOf } from "../protocol/report.ts";
import { rerouting } from "../protocol/routing.ts";

/** The plan and the credentials, as the controller last handed them over. */
export interface Orders {
  readonly plan: Plan;
  readonly credentials: Credentials;
  readonly revision: string;
}

export interface Surroundings {
  readonly client: Client;
  readonly namespace: string;
  readonly log: Logger;
}

/** A watch on one object. RBAC allows it by that object's name, and no list of others. */
export function watchOne<K extends Kind>({ client, namespace, log }: Surroundings, kind: K, name: string): Informer<K> {
  return new Informer(client, kind, { namespace, fieldSelector: `metadata.name=${name}`, log });
}

/** The cluster's objects as the agent last saw them. They stay readable while the API server is away. */
export class ClusterView {
  readonly #client: Client;
  readonly #namespace: string;
  readonly #cluster: string;
  readonly #leases: Informer<typeof Lease>;
  readonly #plans: Informer<typeof ConfigMap>;
  readonly #secrets: Informer<typeof Secret>;
  readonly #addresses: Map<string, string> = new Map();
  #orders: Orders | undefined;
  /** The version of the Lease that a swap has already replaced, or found replaced. */
  #spent: string | undefined;

  constructor(surroundings: Surroundings, cluster: string, onChange: () => void) {
    const names = childNames(cluster);
    this.#client = surroundings.client;
    this.#namespace = surroundings.namespace;
    this.#cluster = cluster;
    this.#leases = watchOne(surroundings, Lease, names.record);
    this.#plans = watchOne(surroundings, ConfigMap, names.plan);
    this.#secrets = watchOne(surroundings, Secret, names.internal);
    for (const informer of [this.#leases, this.#plans, this.#secrets]) informer.subscribe(onChange);
  }

  async start(signal: AbortSignal): Promise<void> {
    await Promise.all([this.#leases.start(signal), this.#plans.start(signal), this.#secrets.start(signal)]);
  }

  get lease(): Live<typeof Lease> | undefined {
    return this.#leases.list()[0];
  }

  async liveRecord(): Promise<ClusterRecord> {
    const name = { namespace: this.#namespace, name: childNames(this.#cluster).record };
    return recordIn((await this.#client.get(Lease, name)).metadata.annotations);
  }

  /** Where a member last said that it can be reached. That outlasts the Lease, whose loss must silence nobody. */
  addressOf(member: string): string | undefined {
    const address = this.lease?.metadata.annotations?.[addressAnnotation(member)];
    if (address && isIP(address)) this.#addresses.set(member, address);
    return this.#addresses.get(member);
  }

  /** The addresses lie beside the record, so that members find one another without DNS or the controller. */
  async announce(member: string, address: string): Promise<void> {
    const { lease } = this;
    if (!lease || lease.metadata.annotations?.[addressAnnotation(member)] === address) return;
    const annotations = { [addressAnnotation(member)]: address };
    await this.#client.patch(Lease, lease.metadata, { merge: { metadata: { annotations } } });
  }

  /** Points the read-write Service at the record's primary, unless a later term has moved it. */
  async route(record: ClusterRecord): Promise<void> {
    const name = { namespace: this.#namespace, name: childNames(this.#cluster).readWrite };
    const service = await this.#client.get(Service, name);
    const change = rerouting(this.#cluster, record, service);
    if (!change) return;
    const metadata = { ...change.metadata, resourceVersion: service.metadata.resourceVersion };
    await this.#client.patch(Service, name, { merge: { ...change, metadata } });
  }

  /** Orders that were deleted or spoilt by hand stay in force until the controller has put them right. */
  orders(): Orders {
    try {
      this.#orders = this.#readOrders();
    } catch (error) {
      if (!this.#orders) throw error;
    }
    return this.#orders;
  }

  /**
   * Replaces the record if the Lease is still at this version. The new record is acted on only when the watch brings it,
   * so a swap that was lost, or whose answer was, needs no other handling.
   */
  async swap(lease: Live<typeof Lease>, next: ClusterRecord): Promise<void> {
    const { resourceVersion } = lease.metadata;
    if (resourceVersion === this.#spent) return;
    try {
      const metadata = { resourceVersion, annotations: recordAnnotations(next) };
      await this.#client.patch(Lease, lease.metadata, { merge: { metadata } });
    } catch (error) {
      if (!hasReason(error, "Conflict", "NotFound")) throw error;
    }
    this.#spent = resourceVersion;
  }

  #readOrders(): Orders {
    const [[configMap], [secret]] = [this.#plans.list(), this.#secrets.list()];
    if (!configMap || !secret) throw new Error("The operator has not written the plan and the credentials yet");
    const revision = revisionOf(configMap, secret);
    if (revision === this.#orders?.revision) return this.#orders;
    const credentials = decodeSecret(secret.data);
    if (!isComplete(credentials)) throw new Error(`Secret ${secret.metadata.name} is incomplete`);
    return { plan: parsePlan(configMap.data?.[PLAN_KEY] ?? ""), credentials, revision };
  }
}

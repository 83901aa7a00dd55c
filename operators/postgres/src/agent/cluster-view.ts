import { Informer, type Kind, type Live, type Logger } from "trimtab";
import { type Client, hasReason } from "trimtab/client";
import { ConfigMap, Lease, Secret } from "trimtab/kinds";
import { childNames } from "../api/names.ts";
import { type Credentials, decodeSecret, isComplete } from "../protocol/credentials.ts";
import { PLAN_KEY, type Plan, parsePlan } from "../protocol/plan.ts";
import { type ClusterRecord, recordAnnotations } from "../protocol/record.ts";
import { revisionOf } from "../protocol/report.ts";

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
  readonly #leases: Informer<typeof Lease>;
  readonly #plans: Informer<typeof ConfigMap>;
  readonly #secrets: Informer<typeof Secret>;
  #orders: Orders | undefined;
  /** The version of the Lease that a swap has already replaced, or found replaced. */
  #spent: string | undefined;

  constructor(surroundings: Surroundings, cluster: string, onChange: () => void) {
    const names = childNames(cluster);
    this.#client = surroundings.client;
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

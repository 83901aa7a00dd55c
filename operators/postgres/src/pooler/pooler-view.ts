import { isIP } from "node:net";
import { type Informer, messageOf } from "trimtab";
import { ConfigMap, Lease, Secret } from "trimtab/kinds";
import { type Surroundings, watchOne } from "../agent/cluster-view.ts";
import type { PeerAddress } from "../agent/hearing.ts";
import { addressAnnotation, childNames, hostOf, memberNames } from "../api/names.ts";
import { decodeSecret } from "../protocol/credentials.ts";
import { POOLER_PLAN_KEY, type PoolerCredentials, type PoolerPlan, parsePoolerPlan } from "../protocol/pooling.ts";
import { namedMembers, recordIn } from "../protocol/record.ts";

export interface PoolerOrders {
  readonly plan: PoolerPlan;
  readonly credentials: PoolerCredentials;
}

/** What a pooler last read from the API server. An object that is deleted or spoilt leaves that in force. */
export class PoolerView {
  readonly #surroundings: Surroundings;
  readonly #cluster: string;
  readonly #leases: Informer<typeof Lease>;
  readonly #plans: Informer<typeof ConfigMap>;
  readonly #secrets: Informer<typeof Secret>;
  readonly #addresses: Map<string, string> = new Map();
  #named: readonly string[] = [];
  #orders: PoolerOrders | undefined;

  constructor(surroundings: Surroundings, cluster: string) {
    const names = childNames(cluster);
    this.#surroundings = surroundings;
    this.#cluster = cluster;
    this.#leases = watchOne(surroundings, Lease, names.record);
    this.#plans = watchOne(surroundings, ConfigMap, names.pooler);
    this.#secrets = watchOne(surroundings, Secret, names.pooler);
  }

  async start(signal: AbortSignal, onChange: () => void): Promise<void> {
    await Promise.all([this.#leases.start(signal), this.#plans.start(signal), this.#secrets.start(signal)]);
    const reader = (read: () => void) => (): void => {
      try {
        read();
      } catch (error) {
        this.#surroundings.log.warn(messageOf(error));
      }
      onChange();
    };
    const [readLease, readOrders] = [reader(() => this.#readLease()), reader(() => this.#readOrders())];
    this.#leases.subscribe(readLease);
    this.#plans.subscribe(readOrders);
    this.#secrets.subscribe(readOrders);
    readOrders();
    readLease();
  }

  get orders(): PoolerOrders | undefined {
    return this.#orders;
  }

  /** Those that the spec asks for, and those on their way out that the record still names. */
  get members(): PeerAddress[] {
    const names = new Set([...memberNames(this.#cluster, this.#orders?.plan.members ?? 0), ...this.#named]);
    return [...names].flatMap((name) => {
      const address = this.#addresses.get(addressAnnotation(name));
      return address ? [{ name, address, host: hostOf(this.#cluster, this.#surroundings.namespace, name) }] : [];
    });
  }

  #readLease(): void {
    const annotations = this.#leases.list()[0]?.metadata.annotations;
    if (!annotations) return;
    for (const [key, value] of Object.entries(annotations)) if (isIP(value)) this.#addresses.set(key, value);
    this.#named = namedMembers(recordIn(annotations));
  }

  #readOrders(): void {
    const [[configMap], [secret]] = [this.#plans.list(), this.#secrets.list()];
    if (!configMap || !secret) return;
    const { password, "ca.crt": ca, "tls.crt": cert, "tls.key": key } = decodeSecret(secret.data);
    if (!password || !/^[0-9a-f]+$/.test(password) || !ca || !cert || !key) {
      throw new Error(`Secret ${secret.metadata.name} is not as the operator wrote it`);
    }
    const plan = parsePoolerPlan(configMap.data?.[POOLER_PLAN_KEY] ?? "");
    this.#orders = { plan, credentials: { password, "ca.crt": ca, "tls.crt": cert, "tls.key": key } };
  }
}

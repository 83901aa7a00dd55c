import { Mirror } from "../../cache/mirror.ts";
import type { Client } from "../../client/client.ts";
import { hasReason } from "../../client/errors.ts";
import { Secret, type WebhookClientConfig } from "../../kinds/index.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { Logger } from "../../runtime/log.ts";
import type { Kind, Live } from "../../schema/kind.ts";
import type { ObjectName } from "../../schema/object.ts";
import { atVersionOf } from "../json-patch.ts";
import { type BundleHolder, bundlePatch, disowning, type Holding } from "./bundles.ts";
import {
  bundleOf,
  decodeKeyring,
  encodeKeyring,
  type Identity,
  type Keyring,
  nextStep,
  type Step,
  take,
} from "./keyring.ts";
import type { CertificateSource } from "./source.ts";

const RECHECK_MS: number = 600_000;
/** Each round takes a step or loses a race to a replica that did, so a few are always enough. */
const ROUNDS: number = 10;

export interface KeeperOptions {
  readonly client: Client;
  readonly secret: { readonly namespace: string; readonly name: string };
  readonly hosts: readonly string[];
  readonly holders: readonly BundleHolder[];
  readonly callsUs: (config: WebhookClientConfig) => boolean;
  /** How long every API server may take to see a new bundle. */
  readonly propagationMs: number;
  readonly present: (identity: Identity) => void;
  readonly log: Logger;
  readonly clock: Clock;
}

/**
 * Issues and rotates the certificates, and keeps the bundles current. Every replica runs one, with no leader: each
 * write names the version that it was based on.
 */
export class Keeper implements CertificateSource {
  readonly #options: KeeperOptions;
  #last: Keyring | undefined;
  /** Since when this bundle has been found everywhere. */
  #published: { readonly bundle: string; readonly since: number } | undefined;

  constructor(options: KeeperOptions) {
    this.#options = options;
  }

  async follow(changed: () => void, signal: AbortSignal): Promise<void> {
    const { client, secret, holders, log, clock } = this.#options;
    const watched: (ObjectName & { kind: Kind })[] = [{ kind: Secret, ...secret }, ...holders];
    const watches = watched.map(({ kind, namespace, name }) => {
      const options = { namespace, fieldSelector: `metadata.name=${name}`, metadataOnly: true, log, clock };
      const mirror = new Mirror(client, kind, options);
      mirror.subscribe({ changed });
      return mirror.run(signal);
    });
    await Promise.all(watches);
  }

  async refresh(): Promise<number> {
    for (let round = 1; ; round++) {
      try {
        const pauseMs = await this.#round();
        if (pauseMs !== undefined) return pauseMs;
        if (round >= ROUNDS) throw new Error(`Secret ${this.#options.secret.name} keeps changing. Do clocks disagree?`);
      } catch (error) {
        if (!hasReason(error, "Conflict", "AlreadyExists") || round >= ROUNDS) throw error;
      }
    }
  }

  /** Gives nothing if it changed the Secret, and must look again. */
  async #round(): Promise<number | undefined> {
    const { client, secret, hosts, holders, callsUs, propagationMs, present, clock } = this.#options;
    // Read before the Secret: a bundle that is newer than our keyring then fails our patch, and is not undone by it.
    const holdings = await Promise.all(holders.map((holder) => client.find(holder.kind, { name: holder.name })));
    const stored = await client.find(Secret, secret);
    const ring = decodeKeyring(stored?.data ?? {});
    // What the API servers trust is put back, and then replaced in good order.
    if (!ring) return this.#write(this.#last ? "add an authority" : "start over", this.#last, stored);
    present(ring.server);
    this.#last = "authority" in ring ? ring : undefined;
    if (!("authority" in ring)) return RECHECK_MS;

    const bundle = bundleOf(ring);
    const patches = holdings.map((holding) => (holding ? bundlePatch(holding as Holding, bundle, callsUs) : []));
    if (patches.some((json) => json.length > 0) || this.#published?.bundle !== bundle) this.#published = undefined;
    const settled = !!this.#published && clock.monotonic() - this.#published.since >= propagationMs;
    const step = nextStep(ring, hosts, clock.now(), settled);
    if (step) return this.#write(step, ring, stored);
    for (const [index, { kind, name }] of holders.entries()) {
      const json = patches[index];
      const holding = json?.length ? await client.patch(kind, { name }, { json }) : holdings[index];
      const release = holding ? disowning(holding) : [];
      if (release.length > 0) await client.patch(kind, { name }, { json: release });
    }
    this.#published ??= { bundle, since: clock.monotonic() };
    return ring.next ? propagationMs : RECHECK_MS;
  }

  async #write(step: Step, ring: Keyring | undefined, stored: Live<typeof Secret> | undefined): Promise<undefined> {
    const { client, secret, hosts, log, clock } = this.#options;
    const data = encodeKeyring(await take(step, ring, hosts, clock.now()));
    if (stored) {
      await client.patch(Secret, secret, {
        json: [atVersionOf(stored.metadata), { op: "add", path: "/data", value: data }],
      });
    } else {
      // No stored object has this version, so the apply can only create.
      await client.apply(Secret, { metadata: { ...secret, resourceVersion: "1" }, data });
    }
    log.info("changed the webhook certificates", { step, secret: secret.name });
  }
}

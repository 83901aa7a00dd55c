import { isNewer } from "../cache/resource-version.ts";
import type { Client } from "../client/client.ts";
import { hasReason } from "../client/errors.ts";
import type { JsonPatchOperation, Patch } from "../client/options.ts";
import { copyJson, sameJson } from "../runtime/json.ts";
import type { Kind } from "../schema/kind.ts";
import type { KubernetesObject } from "../schema/object.ts";
import { StaleViewError } from "./outcome.ts";
import type { Pass } from "./pass.ts";
import { rebase, type Status } from "./status-merge.ts";
import { describe } from "./targets.ts";
import { statusOf } from "./triggers.ts";

const ATTEMPTS: number = 5;

/** The runtime's own writes to the reconciled object: its status and its finalizer. They go one at a time. */
export class PrimaryWriter {
  readonly #pass: Pass;
  readonly #kind: Kind;
  #latest: KubernetesObject;
  /** The status that the draft's changes are counted from. */
  #saved: Status;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(pass: Pass) {
    this.#pass = pass;
    this.#kind = pass.station.controller.primary.kind;
    this.#latest = pass.object;
    this.#saved = statusOf(pass.object);
  }

  get savedStatus(): Status {
    return this.#saved;
  }

  saveStatus(client: Client, draft: Status): Promise<void> {
    const status = copyJson(draft);
    return this.#inTurn(async () => {
      if (sameJson(status, this.#saved)) return;
      await this.#update(client, "status", (latest) => {
        const value = rebase(this.#saved, status, statusOf(latest));
        if (!value) throw new StaleViewError(`Someone else changed the status of ${this.#name}`);
        return sameJson(value, statusOf(latest)) ? undefined : { path: "/status", value };
      });
      this.#saved = status;
      this.#pass.memory.statusWrittenAt = this.#pass.station.clock.monotonic();
    });
  }

  setFinalizer(client: Client, present: boolean): Promise<void> {
    const { finalizer } = this.#pass.station.ownership;
    return this.#inTurn(() =>
      this.#update(client, undefined, ({ metadata: { finalizers = [], deletionTimestamp } }) => {
        if (finalizers.includes(finalizer) === present) return undefined;
        if (present && deletionTimestamp) throw new StaleViewError(`${this.#name} is being deleted`);
        const value = present ? [...finalizers, finalizer] : finalizers.filter((each) => each !== finalizer);
        return { path: "/metadata/finalizers", value };
      }),
    );
  }

  get #name(): string {
    return describe(this.#kind, this.#pass.object.metadata);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Replaces one value of the very version that `change` was shown, trying again on a newer one. */
  async #update(
    client: Client,
    subresource: "status" | undefined,
    change: (latest: KubernetesObject) => { readonly path: string; readonly value: unknown } | undefined,
  ): Promise<void> {
    const { station, object } = this.#pass;
    const { metadata: name } = object;
    const cached = station.watches.primary.source.peek(name);
    let latest: KubernetesObject | undefined =
      cached && isNewer(cached.metadata.resourceVersion, this.#latest.metadata.resourceVersion) ? cached : this.#latest;
    for (let attempt = 1; attempt <= ATTEMPTS && latest?.metadata.uid === name.uid; attempt++) {
      const operation = change(latest);
      if (!operation) return;
      const guard: JsonPatchOperation = {
        op: "replace",
        path: "/metadata/resourceVersion",
        value: latest.metadata.resourceVersion,
      };
      const patch: Patch = { json: [guard, { op: "add", ...operation }] };
      try {
        this.#latest = await station.cache.write(this.#kind, name, this.#pass.author(true), () =>
          client.patch(this.#kind, name, patch, { subresource }),
        );
        return;
      } catch (error) {
        if (!hasReason(error, "Conflict") && !hasReason(error, "NotFound")) throw error;
        latest = await station.cache.live(client, this.#kind, name);
        // The object is there, so it is the subresource that is not: the installed CRD is older than the code.
        if (hasReason(error, "NotFound") && latest?.metadata.uid === name.uid) throw error;
      }
    }
    throw new StaleViewError(`${this.#name} is gone, or keeps changing`);
  }
}

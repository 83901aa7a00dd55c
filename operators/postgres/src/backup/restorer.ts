import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { backoffMs, type Clock, messageOf, sleep } from "trimtab";
import type { Orders } from "../agent/cluster-view.ts";
import { renameDurably } from "../agent/durable.ts";
import { dataIn, type Volume } from "../agent/volume.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import { parseRestoreOrder, RESTORE_KEY, type RestoreOrder, type RestoreState } from "../protocol/restore.ts";
import { Backrest, type BackrestOptions } from "./backrest.ts";
import { restoreInto } from "./restore-job.ts";

export interface RestorerOptions extends BackrestOptions {
  readonly volume: Volume;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** Called when the data is complete. */
  readonly onNews: () => void;
  /** The record, read from the API server itself. */
  readonly liveRecord: () => Promise<ClusterRecord>;
}

const RETRY = { firstMs: 3000, capMs: 30_000 } as const;

/**
 * Makes the data that is ordered, beside the agent's loop and beside any data that serves. It lies in `restore/ID.part`
 * of the volume, and gets the name `restore/ID` when it is complete. Only the record can put it to use.
 */
export class Restorer {
  readonly #options: RestorerOptions;
  readonly #backrest: Backrest;
  #task: { readonly text: string | undefined; readonly withdrawn: AbortController } | undefined;
  #working: Promise<void> = Promise.resolve();
  #state: RestoreState | undefined;

  constructor(options: RestorerOptions) {
    this.#options = options;
    this.#backrest = new Backrest(options);
  }

  get state(): RestoreState | undefined {
    return this.#state;
  }

  /** Called at each turn of the loop. It returns at once. */
  tend({ plan, credentials }: Orders): void {
    const text = credentials[RESTORE_KEY];
    if (this.#task && this.#task.text === text) return;
    this.#task?.withdrawn.abort();
    this.#task = { text, withdrawn: new AbortController() };
    this.#state = undefined;
    const signal = AbortSignal.any([this.#options.signal, this.#task.withdrawn.signal]);
    const order = text === undefined ? undefined : parseRestoreOrder(text);
    this.#working = this.#working.then(() => this.#persist(order, plan.parameters, signal));
  }

  async #persist(
    order: RestoreOrder | undefined,
    parameters: Orders["plan"]["parameters"],
    signal: AbortSignal,
  ): Promise<void> {
    const { programs, folder, volume, clock } = this.#options;
    let failure: string | undefined;
    const say = (state: Omit<RestoreState, "id" | "failure">): void => {
      if (order && !signal.aborted) this.#state = { id: order.id, failure, ...state };
    };
    for (let failures = 1; !signal.aborted; failures++) {
      const began = clock.monotonic();
      try {
        const names = await this.#sweep(order?.id);
        if (!order) return;
        const done = join(volume.restoreDir, order.id);
        let source: string | undefined;
        if (!names.includes(order.id)) {
          if (failure === undefined) say({ message: "Looking for the data" });
          await mkdir(volume.restoreDir, { recursive: true });
          const workshop = { programs, folder: join(folder, "server"), clock, signal, backrest: this.#backrest };
          const onProgress = (message: string): void => say({ message });
          source = await restoreInto({ ...workshop, dataDir: `${done}.part`, parameters, onProgress }, order, volume);
          await renameDurably(`${done}.part`, done);
        }
        failure = undefined;
        say({ message: "The data is restored", system: (await dataIn(done)).system, source });
        return this.#options.onNews();
      } catch (error) {
        failure = messageOf(error);
        say({});
      }
      // A try that was long is not repeated at once, as it takes the disk and the network from a server.
      await sleep(
        clock,
        backoffMs(RETRY, failures) + Math.min(clock.monotonic() - began, 10 * RETRY.capMs),
        signal,
      ).catch(() => {});
    }
  }

  /** Removes what other orders have left, and gives the names that were there. */
  async #sweep(id: string | undefined): Promise<string[]> {
    const { volume, liveRecord } = this.#options;
    const names = await readdir(volume.restoreDir).catch(() => []);
    for (const name of names.filter((each) => each !== id && each !== `${id}.part`)) {
      const dir = join(volume.restoreDir, name);
      // An order is withdrawn only after any swap that adopts its data, but the watch of the record can lag.
      if (!name.endsWith(".part")) {
        if ((await dataIn(dir)).system.id === (await liveRecord()).system?.id) continue;
        await renameDurably(dir, `${dir}.part`);
      }
      await rm(name.endsWith(".part") ? dir : `${dir}.part`, { recursive: true, force: true });
    }
    return names;
  }
}

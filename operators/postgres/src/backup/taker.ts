import { randomUUID } from "node:crypto";
import { type Clock, messageOf, sleep } from "trimtab";
import type { Postmaster } from "../agent/postmaster.ts";
import { type BackupOrder, type Progress, parseOrder, type Taken } from "../protocol/backup.ts";
import { readable } from "../protocol/stored.ts";
import { formatLsn } from "../protocol/wal.ts";
import type { Backrest } from "./backrest.ts";
import { ORDER_NOTE, type StoredBackup, TYPE_FLAGS } from "./inventory.ts";

export interface TakerOptions {
  readonly archive: string;
  readonly server: Postmaster;
  readonly backrest: Backrest;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** Called when a backup has ended, or waits for its snapshot. */
  readonly onNews: () => void;
  /** Looks through the archive afresh. */
  readonly survey: () => Promise<readonly StoredBackup[]>;
}

interface Task {
  readonly withdrawn: AbortController;
  /** This taker did not see it arrive, so an earlier agent of the pod may have finished it. */
  readonly inherited: boolean;
  order: BackupOrder;
  progress: Progress;
}

const PERCENT_STEP = 5;
/** For the snapshot to be cut, and then for the backup's last WAL to be archived. */
const SNAPSHOT_MS = 600_000;
const POLL_MS = 200;

/** Takes the backup that is ordered, beside the agent's loop. */
export class Taker {
  readonly #options: TakerOptions;
  #task: Task | undefined;
  #wasIdle: boolean = false;
  #working: Promise<void> = Promise.resolve();

  constructor(options: TakerOptions) {
    this.#options = options;
  }

  /** Begins a new order, and gives up one that has been withdrawn. While the archive is not open, none is followed. */
  follow(text: string | undefined, open: boolean): Progress | undefined {
    const order = open ? readable(text, parseOrder) : undefined;
    if (this.#task && order?.id === this.#task.order.id) this.#task.order = order;
    else {
      this.#task?.withdrawn.abort();
      const task: Task | undefined = order && {
        order,
        inherited: !this.#wasIdle,
        withdrawn: new AbortController(),
        progress: { id: order.id, state: "Running" },
      };
      this.#task = task;
      if (task) this.#working = this.#working.then(() => this.#work(task));
    }
    this.#wasIdle = open && text === undefined;
    return this.#task?.progress;
  }

  async #work(task: Task): Promise<void> {
    const { id, type } = task.order;
    const signal = AbortSignal.any([this.#options.signal, task.withdrawn.signal]);
    try {
      const taken = await (type === "Snapshot" ? this.#hold(task, signal) : this.#copy(task, TYPE_FLAGS[type], signal));
      task.progress = { id, state: "Succeeded", taken };
    } catch (error) {
      task.progress = { id, state: "Failed", message: messageOf(error) };
    }
    this.#options.onNews();
  }

  async #copy(task: Task, type: string, signal: AbortSignal): Promise<Taken> {
    const { archive, backrest, survey } = this.#options;
    const { id } = task.order;
    const find = async (): Promise<StoredBackup | undefined> => (await survey()).find(({ order }) => order === id);
    let backup = task.inherited ? await find() : undefined;
    if (!backup) {
      const args = [`--stanza=${archive}`, `--type=${type}`, `--annotation=${ORDER_NOTE}=${id}`, "backup"];
      await backrest.run(args, signal, (percent) => {
        task.progress = { id, state: "Running", percent: percent - (percent % PERCENT_STEP) };
      });
      backup = await find();
    }
    if (!backup) throw new Error("the archive does not list the backup that was just taken");
    const { label, started, finished, stop, addedBytes: bytes } = backup;
    return {
      archive,
      label,
      started: started.toISOString(),
      finished: finished.toISOString(),
      lsn: formatLsn(stop),
      bytes,
    };
  }

  /** A snapshot is sound only if it was cut while one session stood between the start of a backup and its end. */
  async #hold(task: Task, signal: AbortSignal): Promise<Taken> {
    const { archive, server, clock } = this.#options;
    const { id } = task.order;
    const started = new Date(clock.now()).toISOString();
    const session = await server.connect({ query_timeout: SNAPSHOT_MS });
    const close = (): void => session.close();
    signal.addEventListener("abort", close);
    try {
      await session.rows("select pg_backup_start($1, true)", id);
      const [hold, deadline] = [randomUUID(), clock.monotonic() + SNAPSHOT_MS];
      task.progress = { id, state: "AwaitingSnapshot", hold };
      this.#options.onNews();
      while (task.order.snapshotDuring === undefined) {
        if (clock.monotonic() > deadline) throw new Error("the storage has cut no snapshot in 10 minutes");
        await sleep(clock, POLL_MS, signal);
      }
      if (task.order.snapshotDuring !== hold) throw new Error("the server restarted while the snapshot was cut");
      const { lsn, backupLabel, tablespaces } = await session.row<
        Record<"lsn" | "backupLabel" | "tablespaces", string>
      >(`select lsn, labelfile as "backupLabel", spcmapfile as tablespaces from pg_backup_stop(true)`);
      if (tablespaces) throw new Error("the server has tablespaces, which lie outside the snapshot");
      return { archive, started, finished: new Date(clock.now()).toISOString(), lsn, backupLabel };
    } finally {
      signal.removeEventListener("abort", close);
      close();
    }
  }
}

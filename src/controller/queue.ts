import { type BackoffPolicy, backoffMs } from "../runtime/backoff.ts";
import type { Clock } from "../runtime/clock.ts";

/** `low` is for the list at start-up, which must not hold up what users change meanwhile. */
export type Priority = "normal" | "low";

export interface Turn {
  readonly waitedMs: number;
  /** Lets another key start in this one's place. This key still never runs twice at once. */
  readonly leave: () => void;
}

export interface QueueOptions {
  readonly concurrency: number;
  readonly clock: Clock;
  /** Never called twice at once for one key. If it throws, the key is retried with backoff. */
  readonly run: (key: string, turn: Turn) => Promise<void>;
}

interface Entry {
  readonly key: string;
  readonly priority: Priority;
  readonly since: number;
  next?: Entry;
}

export const RETRY_BACKOFF: BackoffPolicy = { firstMs: 50, capMs: 300_000, jitter: 0.1 };
/** Every so many runs go to the low line, so that steady changes cannot starve it. */
const LOW_TURN: number = 10;

/** A first-in, first-out line in which taking from the front costs the same at any length. */
class Line {
  #first: Entry | undefined;
  #last: Entry | undefined;

  push(entry: Entry): void {
    if (this.#first && this.#last) this.#last.next = entry;
    else this.#first = entry;
    this.#last = entry;
  }

  /** The first entry that is still current; those before it are dropped. */
  take(current: ReadonlyMap<string, Entry>): Entry | undefined {
    let entry = this.#first;
    while (entry && current.get(entry.key) !== entry) entry = entry.next;
    this.#first = entry?.next;
    return entry;
  }
}

/** Runs keys. A key waits in it once however often it is added, and one added while it runs is run again after. */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #lines: Readonly<Record<Priority, Line>> = { normal: new Line(), low: new Line() };
  /** Keys that are due. Those that are also running join a line when that run ends. */
  readonly #due: Map<string, Entry> = new Map();
  readonly #running: Map<string, Promise<void>> = new Map();
  /** Those of the runs that count against the concurrency. */
  readonly #working: Set<Entry> = new Set();
  readonly #timers: Map<string, { readonly at: number; readonly cancel: () => void }> = new Map();
  readonly #failures: Map<string, number> = new Map();
  #state: "new" | "started" | "stopped" = "new";
  #turn = 0;
  #pumping = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  get depth(): Record<Priority, number> {
    const depth = { normal: 0, low: 0 };
    for (const { priority } of this.#due.values()) depth[priority]++;
    return depth;
  }

  /** Says whether the key was not already waiting. */
  add(key: string, priority: Priority = "normal"): boolean {
    const due = this.#due.get(key);
    if (this.#state === "stopped" || (due && (due.priority === "normal" || priority === "low"))) return false;
    const entry: Entry = { key, priority, since: due?.since ?? this.#options.clock.monotonic() };
    this.#due.set(key, entry);
    if (!this.#running.has(key)) {
      this.#lines[priority].push(entry);
      this.#pumpSoon();
    }
    return !due;
  }

  /** Runs the key no later than this. The earliest call wins, and any run of the key uses it up. */
  addAfter(key: string, ms: number): void {
    const { clock } = this.#options;
    const at = clock.monotonic() + ms;
    const earlier = this.#timers.get(key);
    if (this.#state === "stopped" || (earlier && earlier.at <= at)) return;
    earlier?.cancel();
    this.#timers.set(key, { at, cancel: clock.after(ms, () => this.add(key)) });
  }

  start(): void {
    if (this.#state === "new") this.#state = "started";
    this.#pumpSoon();
  }

  /** Drops what waits, and resolves when what runs has ended. */
  async stop(): Promise<void> {
    this.#state = "stopped";
    for (const { cancel } of this.#timers.values()) cancel();
    this.#timers.clear();
    this.#due.clear();
    await Promise.all(this.#running.values());
  }

  /** Never runs a key inside `add`, whose caller is usually in the middle of updating a cache. */
  #pumpSoon(): void {
    if (this.#pumping) return;
    this.#pumping = true;
    // Not a microtask: runs that need no I/O would follow one another without ever letting a watch event in.
    setImmediate(() => {
      this.#pumping = false;
      this.#pump();
    });
  }

  #pump(): void {
    while (this.#state === "started" && this.#working.size < this.#options.concurrency) {
      const { normal, low } = this.#lines;
      const [first, second] = this.#turn % LOW_TURN === LOW_TURN - 1 ? [low, normal] : [normal, low];
      const entry = first.take(this.#due) ?? second.take(this.#due);
      if (!entry) return;
      this.#turn++;
      const { key } = entry;
      this.#due.delete(key);
      this.#timers.get(key)?.cancel();
      this.#timers.delete(key);
      this.#working.add(entry);
      this.#running.set(
        key,
        Promise.resolve(entry).then((taken) => this.#run(taken)),
      );
    }
  }

  async #run(entry: Entry): Promise<void> {
    const { key, since } = entry;
    const leave = (): void => {
      this.#working.delete(entry);
      this.#pumpSoon();
    };
    try {
      await this.#options.run(key, { waitedMs: this.#options.clock.monotonic() - since, leave });
      this.#failures.delete(key);
    } catch {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.addAfter(key, backoffMs(RETRY_BACKOFF, failures));
    }
    this.#running.delete(key);
    const again = this.#due.get(key);
    if (again) this.#lines[again.priority].push(again);
    leave();
  }
}

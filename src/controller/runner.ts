import type { Subscriber } from "../cache/mirror.ts";
import type { Change } from "../cache/view.ts";
import { kindId } from "../schema/kind.ts";
import { type KubernetesObject, keyOf, parseKey } from "../schema/object.ts";
import type { Cause } from "./context.ts";
import type { Declaration } from "./declaration.ts";
import type { Controller } from "./define-controller.ts";
import type { Outcome } from "./outcome.ts";
import { Ownership } from "./ownership.ts";
import { type Author, type Environment, type Memory, Pass, type Station } from "./pass.ts";
import { type Priority, WorkQueue } from "./queue.ts";
import { ReadIndex } from "./read-index.ts";
import { runPass } from "./run-pass.ts";
import { nextPassInMs } from "./schedule.ts";
import { causeOf, hasNews, isWorthAPass, passesPredicate } from "./triggers.ts";
import { type Role, Watches } from "./watches.ts";

/** Runs one controller: turns changes into keys on its queue, and keys into passes. */
export class Runner {
  readonly watches: Watches;
  readonly #station: Station;
  readonly #queue: WorkQueue;
  readonly #signal: AbortSignal;
  readonly #causes: Map<string, Cause> = new Map();
  readonly #memories: Map<string, Memory> = new Map();
  readonly #passes: Set<Pass> = new Set();
  #stopping = false;

  /** When the signal aborts, so does every pass, at once. */
  constructor(controller: Controller, environment: Environment, signal: AbortSignal) {
    const { operator, cache, clock } = environment;
    const ownership = new Ownership(operator, controller.name, controller.primary.kind);
    this.watches = new Watches(controller, cache, ownership.label, (role, declared) =>
      this.#subscriber(role, declared),
    );
    const log = environment.log.child({ controller: controller.name });
    this.#station = { ...environment, log, controller, ownership, watches: this.watches, reads: new ReadIndex() };
    this.#queue = new WorkQueue({ concurrency: controller.concurrency, clock, run: (key) => this.#run(key) });
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      for (const pass of this.#passes) pass.abort(signal.reason);
    });
  }

  start(): void {
    this.#queue.start();
  }

  /** Starts no more passes, tells those that run, and resolves when they have ended. */
  async drain(): Promise<void> {
    this.#stopping = true;
    const drained = this.#queue.stop();
    for (const pass of this.#passes) pass.interrupt(new Error("The operator is stopping"));
    await drained;
  }

  #subscriber(role: Role, declaration: Declaration): Subscriber {
    return {
      changed: (change, author) => this.#changed(role, declaration, change, author as Author | undefined),
      installedChanged: () => {
        for (const key of this.watches.primary.source.keys()) this.#enqueue(key, { type: "start" }, "low");
      },
    };
  }

  #changed(role: Role, declaration: Declaration, change: Change, echoOf: Author | undefined): void {
    const { controller, ownership, reads } = this.#station;
    const author = echoOf?.controller === controller ? echoOf : undefined;
    const priority: Priority = change.initial ? "low" : "normal";
    if (role === "primary") this.#primaryChanged(change, author);
    else if (!passesPredicate(declaration, change)) return;
    for (const object of [change.current, change.old]) {
      if (!object) continue;
      const owner = role === "owns" ? ownership.ownerKeyOf(object) : undefined;
      // The pass that wrote a child has already seen the result.
      if (owner !== undefined && owner !== author?.key)
        this.#enqueue(owner, causeOf("child", change, object), priority);
      for (const reader of reads.readersOf(kindId(declaration.kind), object, owner)) {
        if (!(author?.quiet && reader === author.key)) this.#enqueue(reader, causeOf("read", change, object), priority);
      }
    }
  }

  #primaryChanged(change: Change, author: Author | undefined): void {
    const { controller, ownership } = this.#station;
    const { old, current, initial } = change;
    const object = current ?? old;
    if (!object) return;
    const key = keyOf(object.metadata);
    const bookkeeping = author?.quiet === true && author.key === key;
    if (old && current && !isWorthAPass(controller, ownership.finalizer, old, current, bookkeeping)) return;
    this.#enqueue(key, causeOf("object", change, object), initial && !hasNews(controller, object) ? "low" : "normal");
  }

  #enqueue(key: string, cause: Cause, priority: Priority): void {
    const earlier = this.#causes.get(key);
    if (!earlier || earlier.type === "start") this.#causes.set(key, cause);
    this.#queue.add(key, priority);
  }

  async #run(key: string): Promise<void> {
    const { clock, log } = this.#station;
    const cause = this.#causes.get(key);
    this.#causes.delete(key);
    const object = await this.#load(key).catch((error: unknown) => {
      if (!this.#stopping) log.error("cannot read the object", { ...parseKey(key), error });
      throw error;
    });
    if (this.#memories.get(key)?.uid !== object?.metadata.uid) {
      this.#memories.delete(key);
      this.#station.reads.retain(key);
    }
    if (!object || this.#stopping || this.#signal.aborted) return;
    const { uid, generation, deletionTimestamp } = object.metadata;
    const memory = this.#memories.get(key) ?? { uid };
    this.#memories.set(key, memory);

    const timed: Cause = { type: memory.failingSince === undefined ? "requeue" : "retry" };
    const pass = new Pass(this.#station, object, cause ?? timed, memory);
    this.#passes.add(pass);
    const outcome = await runPass(pass);
    this.#passes.delete(pass);
    if (!this.#signal.aborted) report(pass, outcome);
    const ending = {
      outcome,
      generation,
      deleting: !!deletionTimestamp,
      now: clock.monotonic(),
      requeueAt: pass.requeueAt,
    };
    const delayMs = nextPassInMs(memory, ending);
    if (delayMs !== undefined) this.#queue.addAfter(key, delayMs);
  }

  /** The object, if there is anything to do for it. */
  async #load(key: string): Promise<KubernetesObject | undefined> {
    const { client, cache, ownership } = this.#station;
    const { source } = this.watches.primary;
    const cached = await source.get({ client, signal: this.#signal }, parseKey(key));
    const object = cached && (await cache.whole(client, source.kind, cached));
    const isReleased = object?.metadata.deletionTimestamp && !object.metadata.finalizers?.includes(ownership.finalizer);
    return isReleased ? undefined : object;
  }
}

function report(pass: Pass, outcome: Outcome): void {
  if (outcome.type === "failed") pass.log.error("reconcile failed", { error: outcome.error });
  else if (outcome.type === "stalled") pass.log.warn("stalled", { reason: outcome.reason, detail: outcome.message });
  else pass.log.debug("reconciled", { outcome: outcome.type, cause: pass.cause, reason: pass.waiting?.reason });
}

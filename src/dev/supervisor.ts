import type { Clock } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Inspector } from "../toolchain/inspector/inspector.ts";
import { type Build, nextBuild } from "./builds.ts";
import type { DevEvent } from "./events.ts";
import type { Installation } from "./installation.ts";
import type { Start } from "./messages.ts";
import type { Loaded, ProcessPool } from "./process-pool.ts";
import type { Target } from "./target.ts";

export interface Surroundings extends Pick<Start, "watchNamespaces" | "logLevel" | "logFormat"> {
  readonly entry: string;
  readonly target: Target;
  readonly installation: Installation;
  readonly pool: ProcessPool;
  readonly inspector: Inspector;
  readonly tell: (event: DevEvent) => void;
  readonly clock: Clock;
}

/** How long the passes that run may take to finish. A reload must not wait for one that hangs. */
const RELOAD_GRACE_MS: number = 700;
const EXIT_GRACE_MS: number = 3000;

/** Keeps the latest code that works running. It does one thing at a time, so two versions never run at once. */
export class Supervisor {
  readonly #with: Surroundings;
  #current: Loaded | undefined;
  /** The reason why the current one ended by itself, until that has been dealt with. */
  #crash: string | undefined;
  #wake: () => void = () => {};

  constructor(surroundings: Surroundings) {
    this.#with = surroundings;
  }

  /** Puts loaded code in place of what runs, and names what it changed in the cluster. */
  async replace(next: Loaded, signal: AbortSignal): Promise<string[]> {
    const { target, installation, inspector, watchNamespaces, logLevel, logFormat } = this.#with;
    const { plan, process } = next;
    await installation.check(plan).catch(async (error: unknown) => {
      await process.stop(0);
      throw error;
    });
    await this.#retire(RELOAD_GRACE_MS);
    this.#current = next;
    inspector.describe({ name: plan.name, state: "starting", problem: undefined });
    try {
      const applied = await installation.install(plan, signal);
      inspector.watch(target.admin, plan.interests);
      const changes = applied.length > 0 ? `, with changes to ${applied.join(", ")}` : "";
      inspector.note(`Started the code as saved${changes}`, false);
      const registrar = installation.reachesWebhooks ? target.choice : undefined;
      await process.start({ namespace: plan.namespace, watchNamespaces, registrar, logLevel, logFormat }, signal);
      inspector.describe({ state: "running" });
      void process.ended.then((why) => {
        if (this.#current === next) this.#crash = why;
        this.#wake();
      });
      return applied;
    } catch (error) {
      await this.#goDown(RELOAD_GRACE_MS);
      throw error;
    }
  }

  /** Takes up every save after `first`, and reports crashes, until the signal aborts. */
  async follow(first: Build, signal: AbortSignal): Promise<void> {
    const { entry, clock, pool } = this.#with;
    for (let last = first; !signal.aborted; ) {
      // A reload that hangs, as on a loop at the top level, ends with the next save.
      const outdated = new AbortController();
      const saved = nextBuild(entry, last, clock, signal)
        .catch(() => undefined)
        .finally(() => {
          outdated.abort();
          this.#wake();
        });
      if (last !== first) await this.#reload(last, outdated.signal);
      pool.warm();
      while (this.#crash !== undefined || !outdated.signal.aborted) {
        if (this.#crash !== undefined) await this.#reportCrash(this.#crash);
        else await this.#woken();
      }
      last = (await saved) ?? last;
    }
  }

  async stop(): Promise<void> {
    await this.#release()?.process.stop(EXIT_GRACE_MS);
  }

  #woken(): Promise<void> {
    return new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
  }

  async #reload(build: Build, signal: AbortSignal): Promise<void> {
    const { pool, clock, tell } = this.#with;
    try {
      const applied = await this.replace(await pool.load(build, signal), signal);
      tell({ event: "reloaded", ms: Math.round(clock.monotonic() - build.beganAt), applied });
    } catch (error) {
      if (signal.aborted) return;
      const message = this.#show("The save was not taken up", messageOf(error));
      tell({ event: "broken", message, running: this.#current !== undefined && this.#crash === undefined });
    }
  }

  async #reportCrash(why: string): Promise<void> {
    await this.#goDown(0);
    this.#with.tell({ event: "crashed", message: this.#show("The operator crashed", why) });
  }

  /** Gives the message without any Secret's value. */
  #show(heading: string, message: string): string {
    const { inspector } = this.#with;
    inspector.describe({ problem: `${heading}: ${message}` });
    inspector.note(`${heading}: ${message.split("\n    at ")[0]}`, true);
    return inspector.hide(message);
  }

  #release(): Loaded | undefined {
    const current = this.#current;
    this.#current = this.#crash = undefined;
    return current;
  }

  async #retire(graceMs: number): Promise<void> {
    const orderly = await this.#release()?.process.stop(graceMs);
    this.#with.inspector.cutOff();
    if (orderly === false) await this.#rest();
  }

  async #goDown(graceMs: number): Promise<void> {
    const { inspector } = this.#with;
    await this.#release()?.process.stop(graceMs);
    inspector.cutOff();
    inspector.describe({ state: "down" });
    await this.#rest();
  }

  async #rest(): Promise<void> {
    await this.#with.installation.rest().catch((error: unknown) => {
      this.#with.tell({ event: "warning", message: `Cannot take the operator's webhooks out: ${messageOf(error)}` });
    });
  }
}

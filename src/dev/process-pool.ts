import type { Clock } from "../runtime/clock.ts";
import type { Report } from "../toolchain/inspector/reports.ts";
import type { Build } from "./builds.ts";
import { OperatorProcess } from "./operator-process.ts";
import type { Plan } from "./plan.ts";

/** A process that has run the top level of a build, and has not touched the cluster. */
export interface Loaded {
  readonly process: OperatorProcess;
  readonly plan: Plan;
}

export interface PoolOptions {
  readonly entry: string;
  readonly watchNamespaces: readonly string[] | undefined;
  /** The operator's, which need not exist until it starts. */
  readonly kubeconfig: string;
  readonly onReport: (report: Report) => void;
  readonly clock: Clock;
}

/** Keeps one process ready for the next save: starting Node and loading trimtab would be most of a reload. */
export class ProcessPool {
  readonly #options: PoolOptions;
  readonly #alive: Set<OperatorProcess> = new Set();
  #spare: OperatorProcess | undefined;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  warm(): OperatorProcess {
    if (this.#spare && this.#alive.has(this.#spare)) return this.#spare;
    const { kubeconfig, onReport, clock } = this.#options;
    const spare = new OperatorProcess(kubeconfig, onReport, clock);
    this.#alive.add(spare);
    void spare.ended.then(() => this.#alive.delete(spare));
    this.#spare = spare;
    return spare;
  }

  /** Throws what is wrong with the build. */
  async load(build: Build, signal: AbortSignal): Promise<Loaded> {
    if (build.problem !== undefined) throw new Error(build.problem);
    const { entry, watchNamespaces } = this.#options;
    const process = this.warm();
    this.#spare = undefined;
    try {
      return { process, plan: await process.load({ entry, code: build.code, watchNamespaces }, signal) };
    } catch (error) {
      await process.stop(0);
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#alive].map((process) => process.stop(0)));
  }
}

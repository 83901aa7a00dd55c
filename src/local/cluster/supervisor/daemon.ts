import { type ChildProcess, spawn } from "node:child_process";
import { appendFileSync, closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { backoffMs } from "../../../runtime/backoff.ts";
import { sleep, systemClock } from "../../../runtime/clock.ts";
import { unprivilegedUser } from "../../tools/cluster-user.ts";
import { type Command, lastLines, SYSTEM_PATH, tiedToParent } from "../../tools/host-programs.ts";
import { type ProcessEntry, processTree, signalProcess } from "../../tools/process-table.ts";
import { layoutOf } from "../plan.ts";

export interface DaemonSpec {
  readonly name: string;
  readonly command: Command;
  /** How many of the command's processes, such as `nsenter`, only fork the next one and wait for it. */
  readonly wrappers: number;
}

/** None of the caller's variables, whose proxy settings alone would send the cluster's traffic astray. */
export function clusterEnvironment(work: string): NodeJS.ProcessEnv {
  const { libexec, data } = layoutOf(work);
  return { PATH: `${libexec}:${SYSTEM_PATH}`, HOME: data };
}

/** One long-running program of the cluster, under the cluster's user. Once started it is kept running until killed. */
export class Daemon {
  readonly name: string;
  readonly #spec: DaemonSpec;
  readonly #work: string;
  readonly #log: string;
  readonly #onCrash: (report: string) => void;
  #child: ChildProcess | undefined;
  #wanted: boolean = false;
  #crashes: number = 0;
  #cancelRestart: () => void = () => {};

  constructor(work: string, spec: DaemonSpec, onCrash: (report: string) => void) {
    this.name = spec.name;
    this.#spec = spec;
    this.#work = work;
    this.#log = join(layoutOf(work).logs, `${spec.name}.log`);
    this.#onCrash = onCrash;
  }

  /** The outermost process. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  start(): void {
    this.#wanted = true;
    this.#cancelRestart();
    if (this.#child) return;
    const [program, ...args] = tiedToParent(this.#spec.command);
    const log = openSync(this.#log, "a");
    const env = clusterEnvironment(this.#work);
    const child = spawn(program, args, { ...unprivilegedUser(), env, cwd: "/", stdio: ["ignore", log, log] });
    closeSync(log);
    this.#child = child;
    const startedAt = systemClock.monotonic();
    child.on("error", (error) => appendFileSync(this.#log, `${error.message}\n`));
    child.on("close", (code, signal) => {
      this.#child = undefined;
      if (!this.#wanted) return;
      this.#crashes = systemClock.monotonic() - startedAt > 60_000 ? 1 : this.#crashes + 1;
      this.#cancelRestart = systemClock.after(backoffMs({ firstMs: 250, capMs: 10_000 }, this.#crashes), () =>
        this.start(),
      );
      this.#onCrash(`${this.name} ended (${signal ?? `exit code ${code}`}). ${this.lastWords()}`);
    });
  }

  lastWords(): string {
    return `The log of ${this.name} ends:\n${lastLines(readFileSync(this.#log, "utf8"))}`;
  }

  /** The program and its descendants, parents first. */
  processes(): ProcessEntry[] {
    return this.#tree().slice(this.#spec.wrappers);
  }

  async kill(): Promise<void> {
    this.#wanted = false;
    this.#cancelRestart();
    while (this.#child) {
      // The wrappers are left to reap the program and end by themselves: an orphan that the host's init is slow to
      // reap would hold its PID namespace open. nsenter stops when its child does, so it may need waking.
      const tree = this.#tree();
      const program = tree[this.#spec.wrappers];
      if (program) signalProcess(program.pid, "SIGKILL");
      for (const { pid } of tree.slice(0, this.#spec.wrappers)) signalProcess(pid, "SIGCONT");
      await sleep(systemClock, 10);
    }
  }

  /** Goes round until none is left running, since one may fork before the signal reaches it. */
  async pause(): Promise<void> {
    for (let round = 0; round < 200; round++) {
      const running = this.processes().filter(({ state }) => !"TtZ".includes(state));
      if (running.length === 0) return;
      for (const { pid } of running) signalProcess(pid, "SIGSTOP");
      await sleep(systemClock, 5);
    }
  }

  resume(): void {
    for (const { pid } of this.#tree().reverse()) signalProcess(pid, "SIGCONT");
  }

  #tree(): ProcessEntry[] {
    return this.pid === undefined ? [] : processTree(this.pid);
  }
}

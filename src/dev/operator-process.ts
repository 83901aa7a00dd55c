import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { abortable } from "../runtime/abortable.ts";
import type { Clock } from "../runtime/clock.ts";
import { PACKAGE_ROOT } from "../toolchain/bundle/compile.ts";
import type { Report } from "../toolchain/inspector/reports.ts";
import type { Answer, Load, Order, Start } from "./messages.ts";
import type { Plan } from "./plan.ts";

/** The built one, because an entry's imports of trimtab lead there. */
const RUNNER: string = join(PACKAGE_ROOT, "dist/dev/runner/main.js");

/** A process for one version of an operator's code. No timer, socket or module of the last version lives on in it. */
export class OperatorProcess {
  /** Resolves with why it ended, once all that it said has been heard. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  readonly #clock: Clock;
  #onAnswer: (answer: Answer) => void = () => {};

  constructor(kubeconfig: string, onReport: (report: Report) => void, clock: Clock) {
    this.#clock = clock;
    this.#child = fork(RUNNER, {
      env: { ...process.env, KUBECONFIG: kubeconfig },
      execArgv: [],
      // Standard output is for results. In a group of its own, it is stopped in good order and not by Ctrl-C.
      stdio: ["ignore", 2, 2, "ipc"],
      detached: true,
    });
    let failure: string | undefined;
    this.#child.on("message", (answer: Answer) => {
      if (answer.type === "report") onReport(answer.report);
      else if (answer.type === "failed") failure ??= answer.message;
      else this.#onAnswer(answer);
    });
    // The programs that the operator started go with it.
    this.#child.on("exit", () => this.#killGroup());
    this.ended = new Promise<string>((resolve) => {
      this.#child.on("error", ({ message }) => resolve(message));
      this.#child.on("close", (code, signal) =>
        resolve(failure ?? (signal ? `Its process was killed by ${signal}.` : `Its process exited with code ${code}.`)),
      );
    });
  }

  /** Runs the top level of the code. */
  load(order: Omit<Load, "type">, signal: AbortSignal): Promise<Plan> {
    return this.#ask({ ...order, type: "load" }, (answer) => answer.type === "loaded" && answer.plan, signal);
  }

  async start(order: Omit<Start, "type">, signal: AbortSignal): Promise<void> {
    await this.#ask({ ...order, type: "start" }, (answer) => answer.type === "started", signal);
  }

  /** Kills it if it has not stopped in time. Says whether it stopped in good order, and so took its webhooks out. */
  async stop(graceMs: number): Promise<boolean> {
    const cancel = this.#clock.after(graceMs, () => this.#killGroup());
    let orderly = false;
    this.#onAnswer = ({ type }: Answer): void => {
      orderly ||= type === "stopped";
    };
    this.#send({ type: "stop" });
    await this.ended;
    cancel();
    return orderly;
  }

  #ask<Value>(order: Order, pick: (answer: Answer) => Value | false, signal: AbortSignal): Promise<Value> {
    const answered = new Promise<Value>((resolve, reject) => {
      this.#onAnswer = (answer: Answer): void => {
        const value = pick(answer);
        if (value) resolve(value);
      };
      void this.ended.then((why) => reject(new Error(why)));
    });
    this.#send(order);
    return abortable(answered, signal);
  }

  #send(order: Order): void {
    // A process that has ended says why through `ended`.
    this.#child.send(order, () => {});
  }

  #killGroup(): void {
    const { pid } = this.#child;
    try {
      if (pid !== undefined) process.kill(-pid, "SIGKILL");
    } catch {
      // Nothing is left of the group, or the system has no groups.
      this.#child.kill("SIGKILL");
    }
  }
}

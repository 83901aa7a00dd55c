import { execFile, spawn } from "node:child_process";
import type { Target } from "./target.ts";

/** A program that had the terminal has failed, and has said why itself. */
export class PassedExit extends Error {
  readonly code: number;

  constructor(code: number) {
    super(`kubectl exited with ${code}`);
    this.code = code;
  }
}

const ANSWER_TIMEOUT_MS: number = 15_000;

/** The `pod/` keeps a name that comes from a status from being read as a flag. */
function execArguments({ kubectlFlags }: Target, pod: string, flags: string[], command: readonly string[]): string[] {
  return ["exec", ...kubectlFlags, ...flags, "--container=postgres", `pod/${pod}`, "--", ...command];
}

function startFailure(error: Error & { code?: unknown }): Error {
  return error.code === "ENOENT" ? new Error("This command runs kubectl, which is not on PATH.") : error;
}

/** Runs a program in a database pod, with this process's input and output. */
export function attachTo(target: Target, pod: string, command: readonly string[]): Promise<void> {
  const { signal } = target.terminal;
  // A pod's terminal would put carriage returns and a pager into output that goes to a file.
  const flags = process.stdin.isTTY && process.stdout.isTTY ? ["--stdin", "--tty"] : ["--stdin"];
  return new Promise((resolve, reject) => {
    spawn("kubectl", execArguments(target, pod, flags, command), { stdio: "inherit", signal })
      .on("error", (error) => reject(signal.aborted ? signal.reason : startFailure(error)))
      .on("exit", (code) => (code === 0 ? resolve() : reject(new PassedExit(code ?? 1))));
  });
}

export type Answer = { readonly output: string } | { readonly failure: string };

/** Runs a short program in a database pod. That the pod cannot be reached, or the program fails, is an answer too. */
export function askPod(target: Target, pod: string, command: readonly string[]): Promise<Answer> {
  const { signal } = target.terminal;
  const options = { signal, timeout: ANSWER_TIMEOUT_MS, maxBuffer: 2 ** 26 };
  return new Promise((resolve, reject) => {
    execFile("kubectl", execArguments(target, pod, [], command), options, (error, output, complaint) => {
      if (!error) resolve({ output });
      else if (signal.aborted) reject(signal.reason);
      else if (error.code === "ENOENT") reject(startFailure(error));
      else resolve({ failure: (!error.killed && complaint.trim().split("\n")[0]) || "it does not answer" });
    });
  });
}

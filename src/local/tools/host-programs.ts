import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";

export const SYSTEM_PATH: string = "/usr/sbin:/usr/bin:/sbin:/bin";

export function findProgram(name: string, searchPath: string = process.env.PATH ?? ""): string | undefined {
  return searchPath
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** One of util-linux's programs. The system's own folders come first, since every user can reach those. */
export function utilLinux(name: string): string {
  const path = findProgram(name, SYSTEM_PATH) ?? findProgram(name);
  if (!path) throw new Error(`The local cluster needs "${name}", which is missing. Install util-linux.`);
  return path;
}

export type Command = readonly [program: string, ...args: string[]];

/** `command`, made so that the kernel kills it when the process that started it dies. */
export function tiedToParent(command: Command): Command {
  return [utilLinux("setpriv"), "--pdeathsig", "KILL", ...command];
}

export interface RunOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal | undefined;
  readonly uid?: number;
  readonly gid?: number;
  readonly input?: string;
  /** What to call the command in an error, if not by its first word. */
  readonly label?: string;
}

/** Runs a program to its end and returns what it printed. If it fails, the error holds its last lines. */
export function run(command: Command, { input, label, signal, ...options }: RunOptions = {}): Promise<string> {
  const [program, ...args] = tiedToParent(command);
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...options, signal, cwd: "/", killSignal: "SIGKILL" });
    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => (stdout += chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => (stderr += chunk));
    // A program that exits without reading its input is judged by its exit code.
    child.stdin.on("error", () => {}).end(input);
    child.on("error", (error) => reject(signal?.aborted ? signal.reason : error));
    child.on("close", (code, killedBy) => {
      if (code === 0) return resolve(stdout);
      const said = lastLines(stderr.trim() || stdout);
      reject(new Error(`${label ?? basename(command[0])} failed (${killedBy ?? `exit code ${code}`}): ${said}`));
    });
  });
}

/** The end of a program's output, without the passwords that mirror and proxy URLs can hold. */
export function lastLines(output: string): string {
  return output
    .trim()
    .split("\n")
    .slice(-12)
    .map((line) => line.replace(/\/\/[^/\s@]+@/g, "//***@").slice(0, 500))
    .join("\n");
}

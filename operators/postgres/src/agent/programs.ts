import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { basename, join, resolve } from "node:path";
import { programsOf } from "../api/paths.ts";
import { forEachLine } from "./each-line.ts";

type Environment = Readonly<Record<string, string>>;

interface RunOptions {
  readonly cwd?: string;
  readonly input?: string;
  readonly env?: Environment;
  readonly onLine?: (line: string) => void;
}

/** Some programs write a line for every file. */
const KEPT_LINES = 300;

/** PostgreSQL's programs of one major, as the pod has them. */
export class Programs {
  readonly #major: () => number;
  readonly #env: Environment;

  constructor(major: () => number, env: Environment) {
    this.#major = major;
    this.#env = env;
  }

  get bin(): string {
    return join(programsOf(this.#major()).lib, "bin");
  }

  of(major: number): Programs {
    return new Programs(() => major, this.#env);
  }

  /** Starts one of them, or the program at an absolute path, and passes on each line that it writes to its standard error. */
  start(name: string, args: readonly string[], onLine: (line: string) => void, options?: SpawnOptions): ChildProcess {
    // Their messages are read here, so they must not be translated.
    const env = { ...process.env, ...this.#env, LC_ALL: "C", ...options?.env };
    const child = spawn(resolve(this.bin, name), args, {
      cwd: "/",
      stdio: ["ignore", "pipe", "pipe"],
      ...options,
      env,
    });
    if (child.stderr) forEachLine(child.stderr, onLine);
    return child;
  }

  /** Runs a program to its end, and gives its standard output. An abort ends the processes that it has forked too. */
  async run(name: string, args: readonly string[], signal?: AbortSignal, options: RunOptions = {}): Promise<string> {
    signal?.throwIfAborted();
    const { input = "", onLine, ...rest } = options;
    const lines: string[] = [];
    const keep = (line: string): void => {
      if (lines.push(line) > KEPT_LINES) lines.shift();
      onLine?.(line);
    };
    const child = this.start(name, args, keep, { ...rest, stdio: "pipe", detached: true });
    child.stdin?.on("error", () => {}).end(input);
    let output = "";
    child.stdout?.on("data", (chunk) => {
      output += chunk;
    });
    const abort = (): void => void (child.pid && signalProcess(-child.pid, "SIGKILL"));
    signal?.addEventListener("abort", abort);
    const [code] = await once(child, "close").finally(() => signal?.removeEventListener("abort", abort));
    signal?.throwIfAborted();
    if (code !== 0) throw new ProgramError(basename(name), lines, output);
    return output;
  }

  /** What `pg_controldata` says, by label. */
  async controlData(dataDir: string): Promise<Map<string, string>> {
    const output = await this.run("pg_controldata", [dataDir]);
    return new Map([...output.matchAll(/^(.+?): +(.*)$/gm)].map(([, label = "", value = ""]) => [label, value]));
  }
}

/** Returns false if there is no such process. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

export class ProgramError extends Error {
  /** The program's own words, without the times and process ids that would make each failure look new. */
  readonly complaint: string;
  readonly output: string;
  readonly lines: readonly string[];

  constructor(name: string, lines: readonly string[], output: string = "") {
    const fatal = lines.findIndex((line) => /\b(FATAL|PANIC): {2}(?!the database system is)/.test(line));
    const complaint = (fatal < 0 ? lines.slice(-4) : lines.slice(Math.max(0, fatal - 3), fatal + 2))
      .map((line) => line.replace(/^.*?\b[A-Z]{3,9}: {2}/, "").replace(/ in file ".*" line \d+$/, ""))
      .filter((line) => !/^(configuration file .* contains errors|starting PostgreSQL|listening on)/.test(line))
      .join("; ")
      .slice(0, 600);
    super(`${name} failed: ${complaint}`);
    this.complaint = complaint;
    this.output = output;
    this.lines = lines;
  }
}

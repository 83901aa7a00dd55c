import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** PostgreSQL's programs, as the image has them. */
export class Programs {
  readonly #bin: string;

  constructor(bin: string) {
    this.#bin = bin;
  }

  /** Starts a program, and passes on each line that it writes to its standard error. */
  start(name: string, args: readonly string[], onLine: (line: string) => void, signal?: AbortSignal): ChildProcess {
    // Their messages are read here, so they must not be translated.
    const env = { ...process.env, LC_ALL: "C" };
    const child = spawn(join(this.#bin, name), args, { env, cwd: "/", stdio: ["ignore", "pipe", "pipe"], signal });
    createInterface({ input: child.stderr }).on("line", onLine);
    return child;
  }

  /** Runs a program to its end, and gives its standard output. */
  async run(name: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
    const lines: string[] = [];
    const child = this.start(name, args, (line) => lines.push(line), signal);
    let output = "";
    child.stdout?.on("data", (chunk) => {
      output += chunk;
    });
    const [code] = await once(child, "close");
    if (code !== 0) throw new ProgramError(name, lines);
    return output;
  }

  /** What `pg_controldata` says, by label. */
  async controlData(dataDir: string): Promise<Map<string, string>> {
    const output = await this.run("pg_controldata", [dataDir]);
    return new Map([...output.matchAll(/^(.+?): +(.*)$/gm)].map(([, label = "", value = ""]) => [label, value]));
  }
}

export class ProgramError extends Error {
  /** The program's own words, without the times and process ids that would make each failure look new. */
  readonly complaint: string;

  constructor(name: string, lines: readonly string[]) {
    const fatal = lines.findIndex((line) => /\b(FATAL|PANIC): {2}(?!the database system is)/.test(line));
    const complaint = (fatal < 0 ? lines.slice(-4) : lines.slice(Math.max(0, fatal - 3), fatal + 2))
      .map((line) => line.replace(/^.*?\b[A-Z]{3,9}: {2}/, "").replace(/ in file ".*" line \d+$/, ""))
      .filter((line) => !/^(configuration file .* contains errors|starting PostgreSQL|listening on)/.test(line))
      .join("; ")
      .slice(0, 600);
    super(`${name} failed: ${complaint}`);
    this.complaint = complaint;
  }
}

import { parseArgs } from "node:util";
import type { LogLevel } from "../runtime/logger.ts";
import { isDnsLabel } from "../schema/names.ts";
import { FLAGS } from "./flags.ts";

export interface Settings {
  readonly help: boolean;
  /** `undefined` for all. */
  readonly namespaces: readonly string[] | undefined;
  readonly kubeconfig: string | undefined;
  readonly context: string | undefined;
  readonly logLevel: LogLevel;
}

const LEVELS: readonly LogLevel[] = ["debug", "info", "warn", "error"];

/** Reads an operator's command line, or throws an error that says what to write. */
export function parseSettings(argv: readonly string[]): Settings {
  const options = Object.fromEntries(
    FLAGS.map(({ name, value }) => [name, { type: value ? "string" : "boolean", multiple: true } as const]),
  );
  const parsed = parseArgs({ args: [...argv], options: { ...options, help: { type: "boolean", short: "h" } } });
  const all = (name: string): string[] => (parsed.values as Record<string, string[] | undefined>)[name] ?? [];
  const last = (name: string): string | undefined => all(name).at(-1);
  const logLevel = LEVELS.find((level) => level === (last("log-level") ?? "info"));
  if (!logLevel) throw new RangeError(`--log-level must be one of ${LEVELS.join(", ")}`);
  return {
    help: parsed.values.help === true,
    namespaces: namespacesIn(all("watch-namespace")),
    kubeconfig: last("kubeconfig"),
    context: last("context"),
    logLevel,
  };
}

export function helpFor(operator: string): string {
  const rows = FLAGS.map(({ name, value, description }) => [`--${name}${value ? ` <${value}>` : ""}`, description]);
  const width = Math.max(...rows.map(([flag = ""]) => flag.length));
  const lines = rows.map(([flag = "", description]) => `  ${flag.padEnd(width)}  ${description}\n`);
  return `Runs the operator ${operator}.\n\nOptions:\n${lines.join("")}`;
}

function namespacesIn(values: readonly string[]): string[] | undefined {
  const names = [...new Set(values.flatMap((value) => value.split(",")).map((name) => name.trim()))];
  if (names.length === 0 || (names.length === 1 && names[0] === "*")) return undefined;
  const bad = names.find((name) => !isDnsLabel(name));
  if (bad === undefined) return names;
  throw new RangeError(`--watch-namespace takes * alone, or names of namespaces, and ${JSON.stringify(bad)} is none`);
}

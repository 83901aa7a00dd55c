export type Level = "debug" | "info" | "warn" | "error";

/** What the start of a line says, before any text that a client could have chosen. */
export interface Heading {
  /** Absent if it is not in UTC. */
  readonly time: string | undefined;
  readonly pid: number;
  readonly backend?: string | undefined;
  readonly client?: string | undefined;
  readonly severity: string;
  readonly text: string;
}

/** The lines that add to a message, and the fields that they become. */
export const PARTS: ReadonlyMap<string, string> = new Map([
  ["DETAIL", "detail"],
  ["HINT", "hint"],
  ["QUERY", "query"],
  ["CONTEXT", "context"],
  ["LOCATION", "location"],
  ["BACKTRACE", "backtrace"],
  ["STATEMENT", "statement"],
]);

const START: string = String.raw`^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d\.\d{3}) (\S{1,32}) \[(\d{1,10})\] `;
const SEVERITY: string = "DEBUG|INFO|NOTICE|LOG|WARNING|ERROR|FATAL|PANIC";
/** As `logParameters` has it. The first severity ends the prefix. */
const POSTGRES: RegExp = new RegExp(`${START}(.{0,400}?) (${SEVERITY}|${[...PARTS.keys()].join("|")}): {2}`);
const PGBOUNCER: RegExp = new RegExp(`${START}()(${SEVERITY}|NOISE) `);
/** The kinds of process that have a client. */
const WITH_CLIENT: RegExp = /^((?:dead-end )?client backend|walsender|not initialized) (\S*)$/;

function headingBy(pattern: RegExp, line: string): Heading | undefined {
  const [prefix, day, time, zone, pid, who = "", severity = ""] = pattern.exec(line) ?? [];
  if (prefix === undefined) return undefined;
  const [, backend = who, client] = WITH_CLIENT.exec(who) ?? [];
  return {
    time: zone === "UTC" ? `${day}T${time}Z` : undefined,
    pid: Number(pid),
    backend: backend || undefined,
    client: client || undefined,
    severity,
    text: line.slice(prefix.length),
  };
}

export const HEADINGS = {
  postgres: (line: string): Heading | undefined => headingBy(POSTGRES, line),
  pgbouncer: (line: string): Heading | undefined => headingBy(PGBOUNCER, line),
} as const;

export function levelOf(severity: string): Level {
  if (severity === "DEBUG" || severity === "NOISE") return "debug";
  if (severity === "WARNING") return "warn";
  return ["ERROR", "FATAL", "PANIC"].includes(severity) ? "error" : "info";
}

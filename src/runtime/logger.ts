import { type Logger as Pino, pino } from "pino";
import { messageOf } from "./errors.ts";
import type { LogFields, Logger } from "./log.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";

export interface LoggerOptions {
  /** `info` unless given. */
  readonly level?: LogLevel;
  /** Takes each line, with its newline. Standard error unless given. */
  readonly write?: (line: string) => void;
}

/** A logger that writes one JSON object a line. */
export function createLogger({ level = "info", write }: LoggerOptions = {}): Logger {
  const destination = { write: write ?? ((line: string): void => void process.stderr.write(line)) };
  return adapt(
    pino(
      {
        level,
        base: null,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label: string) => ({ level: label }) },
      },
      destination,
    ),
  );
}

function adapt(target: Pino): Logger {
  const at =
    (level: LogLevel) =>
    (message: string, fields?: LogFields): void => {
      if (target.isLevelEnabled(level)) target[level](printable(fields), "%s", message);
    };
  return {
    debug: at("debug"),
    info: at("info"),
    warn: at("warn"),
    error: at("error"),
    child: (fields: LogFields): Logger => adapt(target.child(printable(fields))),
  };
}

function printable(fields: LogFields = {}): LogFields {
  const { error } = fields;
  if (error === undefined) return fields;
  return { ...fields, error: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

import { type Logger as Pino, pino } from "pino";
import type { LogFields, Logger } from "./log.ts";
import { readableLine } from "./readable-line.ts";
import { printableFields } from "./redact.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";
export type LogFormat = "json" | "text";

export interface LoggerOptions {
  /** `info` unless given. */
  readonly level?: LogLevel | undefined;
  /** Unless given: text on a terminal, and one JSON object a line anywhere else. */
  readonly format?: LogFormat | undefined;
  /** Takes each line, with its newline. Standard error unless given. */
  readonly write?: (line: string) => void;
}

/** A structured logger. The data of a Secret among the fields is left out. */
export function createLogger({ level = "info", format, write }: LoggerOptions = {}): Logger {
  const onTerminal = !write && process.stderr.isTTY;
  const send = write ?? ((line: string): void => void process.stderr.write(line));
  const coloured = onTerminal && process.stderr.hasColors();
  const asText = (line: string): void => send(readableLine(JSON.parse(line), coloured));
  const options = {
    level,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  return adapt(pino(options, { write: (format ?? (onTerminal ? "text" : "json")) === "text" ? asText : send }));
}

function adapt(target: Pino): Logger {
  const at =
    (level: LogLevel) =>
    (message: string, fields?: LogFields): void => {
      if (target.isLevelEnabled(level)) target[level](printableFields(fields), "%s", message);
    };
  return {
    debug: at("debug"),
    info: at("info"),
    warn: at("warn"),
    error: at("error"),
    child: (fields: LogFields): Logger => adapt(target.child(printableFields(fields))),
  };
}

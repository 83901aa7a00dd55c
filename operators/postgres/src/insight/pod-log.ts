import { type Clock, createLogger, type Logger, messageOf } from "trimtab";
import { JsonLog } from "./json-log.ts";
import type { HEADINGS } from "./log-lines.ts";

/** The logger of a pod's own program. It takes over what Node would print as plain text. */
export function podLogger(source: "agent" | "pooler"): Logger {
  const log = createLogger({ format: "json" }).child({ source, pid: process.pid });
  process.removeAllListeners("warning").on("warning", (warning) => log.warn(warning.message));
  process.on("uncaughtException", (error) => {
    log.error(messageOf(error), { error });
    process.exit(1);
  });
  return log;
}

/** Gives the function that puts a line of this program's into the pod's log. */
export function relayLog(source: keyof typeof HEADINGS, clock: Clock): (line: string) => void {
  const log = new JsonLog(source, clock, (line) => void process.stderr.write(line));
  process.once("exit", log.flush);
  return log.take;
}

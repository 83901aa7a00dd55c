import { parseLsn } from "../protocol/wal.ts";
import type { Parameters } from "./postgresql-conf.ts";

/** The agent reads the log, so a line's start says what kind of process wrote it, and holds no text of a client's. */
export function logParameters(owners: Parameters): Parameters {
  const silenced = /^(fatal|panic)$/i.test(owners.log_min_messages ?? "");
  return { log_line_prefix: "%m [%p] %b %q%h ", ...(silenced && { log_min_messages: "log" }) };
}

const PLEA: RegExp =
  /^\d[^[]*\[\d+\] startup LOG: {2}(?:00000: )?waiting for WAL to become available at ([0-9A-F]{1,8}\/[0-9A-F]{1,8})$/;

/** The end of the WAL that recovery says in this line that it is waiting for. */
export function pleaForWal(line: string): bigint | undefined {
  const wanted = PLEA.exec(line)?.[1];
  return wanted === undefined ? undefined : parseLsn(wanted);
}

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

/** A block that a statement asked for, beyond the end of a relation's file. */
export interface MissingBlock {
  /** Of the relation's first segment, from the data directory. */
  readonly path: string;
  readonly block: number;
}

const SHORT_READ: RegExp =
  /ERROR: {2}(?:XX001: )?could not read block (\d{1,10}) in file "(base\/\d{1,10}\/\d{1,10})(?:\.\d+)?": read only 0 of/;

/** A client can forge such a line, so it is only a reason to look. */
export function missingBlock(line: string): MissingBlock | undefined {
  const [, block, path] = SHORT_READ.exec(line) ?? [];
  return path === undefined ? undefined : { path, block: Number(block) };
}

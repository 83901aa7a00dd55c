import { POOLER, REPLICATOR, SUPERUSER } from "../api/names.ts";
import { QUERY_ROLE } from "../protocol/queries.ts";

/** One record on one line. A final backslash would join the next line to it, and `include` would read a file. */
export const HBA_LINE: RegExp =
  /^[ \t]*(local|host|hostssl|hostnossl|hostgssenc|hostnogssenc)[ \t][^\n\r\0]*[^\n\r\0\\]$/;

/** A name that starts with `@` stands for the contents of a file. */
export const HBA_FILE_REFERENCE: RegExp = /[ \t,]@/;

const IDENT_MAP = "agent";

/** These come first, so that no line of the owner's can lock the agent out, weaken replication or admit the superuser. */
const OWN_LINES: readonly string[] = [
  `local all ${SUPERUSER},${QUERY_ROLE.name} peer map=${IDENT_MAP}`,
  `hostssl replication,postgres ${REPLICATOR} all scram-sha-256`,
  `hostssl postgres ${POOLER} all scram-sha-256`,
  `host replication,all ${REPLICATOR},${POOLER} all reject`,
  `host replication,all ${SUPERUSER} all reject`,
];

/** A pg_hba.conf that admits the agent and the other members, and no client. */
export function closedHba(): string {
  return `${OWN_LINES.join("\n")}\n`;
}

/** A pg_hba.conf with the owner's lines, after which any role may connect with its password over TLS. */
export function openHba(lines: readonly string[]): string {
  const bad = lines.find((line) => !HBA_LINE.test(line));
  if (bad !== undefined) throw new RangeError(`pg_hba line ${JSON.stringify(bad)} is not one record on one line`);
  const reading = lines.find((line) => HBA_FILE_REFERENCE.test(line));
  if (reading !== undefined) throw new RangeError(`pg_hba line ${JSON.stringify(reading)} reads a file`);
  return `${closedHba()}${[...lines, "hostssl all all all scram-sha-256"].join("\n")}\n`;
}

/** Which of the owner's lines has this number, counted from 1, in what `openHba` gives. */
export function ownersLine(lines: readonly string[], lineNumber: number): string | undefined {
  return lines[lineNumber - 1 - OWN_LINES.length];
}

/** A pg_ident.conf that makes the container's own user, and nobody else, the superuser or the queries' role. */
export function renderIdent(systemUser: string): string {
  return [SUPERUSER, QUERY_ROLE.name].map((role) => `${IDENT_MAP} "${systemUser}" ${role}\n`).join("");
}

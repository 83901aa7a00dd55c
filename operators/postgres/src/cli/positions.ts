import { comparePositions, formatLsn, type Position, parseLsn } from "../protocol/wal.ts";
import { type Answer, askPod } from "./kubectl.ts";
import type { Target } from "./target.ts";
import { asText, table } from "./terminal.ts";

export type Standing = { readonly name: string } & ({ readonly position: Position } | { readonly failure: string });

/** SQL gives only the timeline of the last checkpoint. */
const IDENTIFY: readonly string[] = [
  "psql",
  "--no-psqlrc",
  "--no-align",
  "--tuples-only",
  "--dbname=dbname=postgres replication=database",
  "--command=IDENTIFY_SYSTEM",
];
const IDENTITY: RegExp = /^(\d+)\|(\d{1,10})\|([0-9A-F]{1,8}\/[0-9A-F]{1,8})\|/;

export function standingOf(name: string, answer: Answer, systemId: string | undefined): Standing {
  if ("failure" in answer) return { name, failure: answer.failure };
  const [, system, timeline, lsn] = IDENTITY.exec(answer.output) ?? [];
  if (lsn === undefined) return { name, failure: "its answer is not a WAL position" };
  if (system !== systemId) return { name, failure: "it holds another database" };
  return { name, position: { term: Number(timeline), lsn: parseLsn(lsn) } };
}

/** Of equals, the first. */
export function furthestOf(standings: readonly Standing[]): string | undefined {
  return standings.filter((each) => "position" in each).sort((a, b) => comparePositions(b.position, a.position))[0]
    ?.name;
}

/** Asks each member where its WAL ends, shows the answers, and gives the member that would lose least. */
export async function chooseFurthest(target: Target): Promise<string> {
  const { members = [], systemId } = target.cluster.status ?? {};
  const standings = await Promise.all(
    members.map(async ({ name }) => standingOf(name, await askPod(target, name, IDENTIFY), systemId)),
  );
  const furthest = furthestOf(standings);
  const rows = standings.map((each) =>
    "position" in each
      ? [each.name, String(each.position.term), formatLsn(each.position.lsn), each.name === furthest ? "furthest" : ""]
      : [each.name, "-", "-", each.failure],
  );
  target.terminal.err(asText(table([["MEMBER", "TIMELINE", "WAL", "NOTE"], ...rows])));
  if (furthest === undefined)
    throw new Error(`No member of ${target.name} has a server that answers, so none is promoted.`);
  return furthest;
}

import { z } from "trimtab";
import { POOLER, REPLICATOR, SUPERUSER } from "../api/names.ts";
import { table } from "./terminal.ts";

/** What statements can be ranked by, and the field that holds it. */
export const ORDERS = {
  time: "totalMs",
  mean: "meanMs",
  calls: "calls",
  rows: "rows",
  read: "readBytes",
  temp: "tempBytes",
  wal: "walBytes",
} as const;

export interface Choice {
  readonly sort: keyof typeof ORDERS;
  readonly limit: number;
  readonly database?: string | undefined;
  /** Whether the operator's own statements count. */
  readonly all?: boolean | undefined;
}

/** With the longest list, the answer stays within what is read of a program's output. */
const QUERY_CHARACTERS: number = 1500;
const SHOWN_CHARACTERS: number = 100;

const statement = z.object({
  /** Its 64 bits do not fit a number. */
  id: z.string().nullable(),
  database: z.string().nullable(),
  role: z.string().nullable(),
  calls: z.number(),
  totalMs: z.number(),
  meanMs: z.number(),
  /** Of the time of all the statements that were ranked. */
  share: z.number(),
  rows: z.number(),
  readBytes: z.number(),
  tempBytes: z.number(),
  walBytes: z.number(),
  query: z.string().nullable(),
});
const ranking = z.object({ since: z.string(), statements: z.array(statement) });
export type Ranking = z.output<typeof ranking>;

/** The `psql` command that prints a `Ranking` on its last line. */
export function rankingCommand({ sort, limit, database, all }: Choice): string[] {
  const filters = [
    // A statement inside a function has its time counted in the caller's too.
    "toplevel",
    !all && `(datname = 'postgres' and rolname in ('${SUPERUSER}', '${REPLICATOR}', '${POOLER}')) is not true`,
    database !== undefined &&
      `datname = convert_from(decode('${Buffer.from(database).toString("hex")}', 'hex'), 'UTF8')`,
  ];
  const rank = `select json_build_object(
      'since', (select stats_reset from %1$s.pg_stat_statements_info), 'statements', coalesce(jsonb_agg(top), '[]'))
    from (
      select queryid::text as id, datname as database, rolname as role, calls, rows,
        total_exec_time as "totalMs", mean_exec_time as "meanMs",
        coalesce(total_exec_time / nullif(sum(total_exec_time) over (), 0), 0) as share,
        shared_blks_read * block as "readBytes", temp_blks_written * block as "tempBytes", wal_bytes as "walBytes",
        left(query, ${QUERY_CHARACTERS}) as query
      from %1$s.pg_stat_statements left join pg_database d on d.oid = dbid left join pg_roles r on r.oid = userid,
        cast(current_setting('block_size') as int) as block
      where ${filters.filter(Boolean).join(" and ")}
      order by "${ORDERS[sort]}" desc, queryid limit ${limit}
    ) as top`;
  // Data that was brought in may have the extension in a schema that others can write to, so that is never searched.
  const run = `do $do$ declare ranking text; begin
    execute format($rank$${rank}$rank$,
      coalesce((select extnamespace::regnamespace::text from pg_extension where extname = 'pg_stat_statements'), 'trimtab'))
      into ranking;
    perform set_config('trimtab.ranking', ranking, false); end $do$`;
  const commands = ["set search_path = pg_catalog", run, "show trimtab.ranking"];
  return [
    ...["psql", "--no-psqlrc", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"],
    ...["--dbname=dbname=postgres client_encoding=UTF8", ...commands.map((command) => `--command=${command}`)],
  ];
}

export function parseRanking(output: string): Ranking {
  try {
    return ranking.parse(JSON.parse(output.trimEnd().split("\n").at(-1) ?? ""));
  } catch {
    throw new Error("The server's answer is not a list of statements.");
  }
}

export function renderRanking(member: string, { since, statements }: Ranking): string[] {
  if (statements.length === 0) return [`${member} has recorded no such statement since ${since}.`];
  const columns = ["TIME", "SHARE", "CALLS", "MEAN", "ROWS", "READ", "TEMP", "WAL", "DATABASE", "ROLE", "QUERY"];
  const rows = statements.map((each) => [
    ...[time(each.totalMs), `${Math.round(each.share * 100)}%`, String(each.calls), time(each.meanMs)],
    ...[String(each.rows), size(each.readBytes), size(each.tempBytes), size(each.walBytes)],
    ...[each.database ?? "-", each.role ?? "-", shortened(each.query ?? "-")],
  ]);
  return [`Statements on ${member} since ${since}`, "", ...table([columns, ...rows])];
}

function time(ms: number): string {
  if (ms < 1000) return `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;
  return ms < 3_600_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 3_600_000).toFixed(1)} h`;
}

function size(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Math.round(bytes / 1024 ** power)} ${units[power]}`;
}

function shortened(query: string): string {
  const characters = [...query.replace(/\s+/g, " ").trim()];
  return characters.length > SHOWN_CHARACTERS
    ? `${characters.slice(0, SHOWN_CHARACTERS).join("")}...`
    : characters.join("");
}

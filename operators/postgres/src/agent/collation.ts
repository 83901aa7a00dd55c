import type { Problem } from "../protocol/report.ts";
import type { Postmaster } from "./postmaster.ts";
import type { Turn } from "./role.ts";

const versionOf = (collation: string): string =>
  `coalesce((select pg_collation_actual_version(oid) from pg_collation where collname = '${collation}' limit 1), 'none')`;

/** The versions of the libraries that a server orders text by, such as `libc 2.36, ICU 153.120`. */
export const COLLATION_QUERY: string = `select 'libc ' || ${versionOf("en_US.utf8")} || ', ICU ' || ${versionOf("und-x-icu")} as collation`;

/** The libraries that anything stored in this database is ordered by. Built-in collations leave no dependency. */
const LIBRARIES_IN_USE = `
  select distinct case provider when 'i' then 'ICU' else 'libc' end as library from (
    select datlocprovider, datcollate::text from pg_database where datname = current_database()
    union select collprovider, collcollate::text from pg_collation where oid in (
      select refobjid from pg_depend where refclassid = 'pg_collation'::regclass
      union select attcollation from pg_attribute
      union select unnest(partcollation) from pg_partitioned_table)
  ) as used (provider, locale)
  where provider = 'i' or (provider = 'c' and locale !~* '^(C|POSIX|C[.]utf-?8)$')`;

/** Why a server with these libraries must stay closed to clients, if it must. */
export async function collationProblem(
  own: string,
  { record, plan }: Turn,
  run: Postmaster,
): Promise<Problem | undefined> {
  const { collation } = record;
  if (collation === undefined || own === collation || own === plan.acceptCollation) return undefined;
  const changed = own.split(", ").filter((version) => !collation.split(", ").includes(version));
  for (const database of await run.databases()) {
    const used = await run.aside<{ library: string }>(LIBRARIES_IN_USE, { database });
    if (!used.some(({ library }) => changed.some((version) => version.startsWith(library)))) continue;
    return {
      reason: "CollationChanged",
      message: `its image orders text by ${own}, and database ${JSON.stringify(database)} was ordered by ${collation}. Go back to the earlier image, or set spec.acceptCollation to "${own}" and reindex afterwards`,
    };
  }
  return undefined;
}

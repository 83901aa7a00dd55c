import type { Problem } from "../protocol/report.ts";
import type { Turn } from "./role.ts";
import type { Session } from "./session.ts";

/** The versions of the libraries that this server orders text by, such as `libc 2.36, ICU 153.120`. */
export async function collationOf(session: Session): Promise<string> {
  const { libc, icu } = await session.row<Record<"libc" | "icu", string | null>>(
    `select (select pg_collation_actual_version(oid) from pg_collation where collname = 'en_US.utf8' limit 1) as libc,
       (select pg_collation_actual_version(oid) from pg_collation where collname = 'und-x-icu' limit 1) as icu`,
  );
  return `libc ${libc ?? "none"}, ICU ${icu ?? "none"}`;
}

/** Why a server with these libraries must stay closed to clients, if it must. */
export function collationProblem(own: string, { record, plan }: Turn): Problem | undefined {
  if (record.collation === undefined || own === record.collation || own === plan.acceptCollation) return undefined;
  return {
    reason: "CollationChanged",
    message: `its image orders text by ${own}, and the indexes were built with ${record.collation}. Go back to the earlier image, or set spec.acceptCollation to "${own}" and reindex afterwards`,
  };
}

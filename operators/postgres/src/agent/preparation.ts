import { messageOf } from "trimtab";
import { quorumInForce } from "../protocol/record.ts";
import type { Preparation } from "../protocol/report.ts";
import { collationProblem } from "./collation.ts";
import { checkUpgrade } from "./pg-upgrade.ts";
import type { Postmaster } from "./postmaster.ts";
import type { Parts, Turn } from "./role.ts";

const GIB: number = 2 ** 30;

/** Whether this member could go through an upgrade to the plan's major now. Its server goes on serving meanwhile. */
export async function prepare(parts: Parts, turn: Turn, run: Postmaster): Promise<Preparation> {
  const { self, record, plan } = turn;
  const { major } = plan;
  const isPrimary = self.name === record.primary.name;
  const link = isPrimary && quorumInForce(record).count > 0;
  try {
    if (!link) await requireRoom(parts, run);
    const collation = isPrimary ? await checkUpgrade(parts, turn, { major, link }) : undefined;
    const reordered = collation === undefined ? undefined : await collationProblem(collation, turn, run);
    return { major, objection: reordered?.message };
  } catch (error) {
    parts.signal.throwIfAborted();
    return { major, objection: messageOf(error) };
  }
}

async function requireRoom({ volume }: Parts, run: Postmaster): Promise<void> {
  const sql = "select sum(pg_database_size(oid))::float8 as bytes from pg_database";
  const { bytes } = await (await run.session()).row<{ bytes: number }>(sql);
  if ((await volume.freeBytes()) > bytes * 1.1) return;
  throw new Error(
    `its volume has no room for a second copy of the data (up to ${Math.ceil(bytes / GIB)} GiB). Raise storageSize`,
  );
}

/** `pg_upgrade` leaves the planner without statistics. Rough ones for every database come first. */
export async function gatherStatistics(run: Postmaster): Promise<void> {
  for (const target of ["1", "default"]) {
    for (const database of await run.databases()) {
      const session = await run.connect({ database });
      try {
        await session.rows(`set default_statistics_target to ${target}`);
        await session.rows("analyze (skip_locked)");
      } finally {
        session.close();
      }
    }
  }
}

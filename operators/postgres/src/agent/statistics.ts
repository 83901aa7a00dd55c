import type { Postmaster } from "./postmaster.ts";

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

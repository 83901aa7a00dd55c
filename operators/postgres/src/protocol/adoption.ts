// Restored data has a system id of its own, and replaces the database when the record names it.
import { endOfTerm } from "./election.ts";
import { type ClusterRecord, type Leader, NO_QUORUM, quorumInForce, revised, type System } from "./record.ts";
import { type Action, type ActiveRecord, type Situation, waiting } from "./situation.ts";
import { naming } from "./upgrade.ts";

/** The member that holds the data is an electorate by itself, and the others clone from it. */
export function adoptingRestore(id: string, system: System, holder: Leader, record: ClusterRecord): ClusterRecord {
  return revised(record, {
    ...endOfTerm(record),
    ...naming(system, record),
    primary: holder,
    successor: holder.name,
    quorums: [NO_QUORUM],
    restore: id,
  });
}

/** A member stops its server, but keeps the replaced data until it holds the restored, or a primary serves that. */
export function keepReplaced({ self, server }: Situation, record: ActiveRecord): Action | undefined {
  const { id, major } = record.system;
  const replaced = self.data?.system.major === major && self.data.system.id !== id;
  const adopting =
    record.restore !== undefined && record.election && !record.upgrade && quorumInForce(record).count === 0;
  if (server || !replaced || !adopting || self.restored?.some((each) => each.id === id)) return undefined;
  return waiting("Restoring", `it keeps its data until ${record.primary.name} serves the restored data`);
}

export function adoptRestored({ self }: Situation, record: ActiveRecord): Action | undefined {
  return !self.data && self.restored?.some(({ id }) => id === record.system.id) ? { do: "adopt" } : undefined;
}

// A major upgrade changes the record three times: it is begun, the record names the new data, and an ordinary
// election activates a primary on that. Until the last, the old data holds every commit, and is the way back.

import { endOfTerm, isConverting, isElectorate, isUsable } from "./election.ts";
import { type ClusterRecord, leaderOf, quorumInForce, revised, type System } from "./record.ts";
import type { Report } from "./report.ts";
import { type Action, type ActiveRecord, type Situation, type Spare, swap } from "./situation.ts";

/** Each attempt is an outage, and whatever kills one may kill the next. */
const MOST_ATTEMPTS = 3;
const UPGRADING: Action = { do: "rest", state: "Upgrading" };

/** The database as it last took writes. */
export function reachedSystem(record: ClusterRecord): System | undefined {
  return record.upgrade?.from ?? record.system;
}

export function beginningUpgrade(major: number, record: ClusterRecord): ClusterRecord {
  const attempts = record.upgradeAttempts ?? 0;
  if (attempts < MOST_ATTEMPTS) return revised(record, { upgrade: { major }, upgradeAttempts: attempts + 1 });
  const message = `The upgrade was cut short ${attempts} times. See whether the primary's pod ran out of memory`;
  return revised(record, { failedUpgrade: { major, message } });
}

/** Whether enough of these members hold the data from before the upgrade to elect a primary on it. */
export function hasWayBack(
  record: ClusterRecord,
  members: readonly { name: string; report: Report | undefined }[],
): boolean {
  const id = record.upgrade?.from?.id;
  const holders = members.flatMap(({ name, report }) =>
    report?.incarnation && (report.data?.system.id === id || report.spare === id)
      ? [{ name, incarnation: report.incarnation }]
      : [],
  );
  return id === undefined || isElectorate(record, holders);
}

/** The record that takes back an upgrade to any other major than the one now wanted, or forgets that it failed. */
export function withdrawingUpgrade(wanted: number, record: ClusterRecord): ClusterRecord | undefined {
  const { upgrade, failedUpgrade } = record;
  const forgotten = { upgrade: undefined, upgradeAttempts: undefined, failedUpgrade: undefined };
  if (!upgrade) {
    const isPast = failedUpgrade
      ? failedUpgrade.major !== wanted
      : record.upgradeAttempts && wanted === record.system?.major;
    return isPast ? revised(record, forgotten) : undefined;
  }
  if (upgrade.major === wanted) return undefined;
  return revised(record, {
    ...endOfTerm(record),
    ...(upgrade.from && naming(upgrade.from, record)),
    ...forgotten,
  });
}

export function naming(system: System, record: ClusterRecord): Partial<ClusterRecord> {
  const known = [...(record.former ?? []), ...(record.system ? [record.system.id] : [])];
  return { system, former: known.filter((id) => id !== system.id) };
}

/** What a member must do before it promises a record that names other data than its last. */
export function leaveSystem({ self, server }: Situation, record: ActiveRecord): Action | undefined {
  if (!self.data || self.data.system.id === record.system.id) return undefined;
  if (server) return { do: "stop", how: "fast" };
  // Lineage will speak of the other data from now on, so it could no longer tell that this is spoilt.
  const worthless = !isUsable(self, record.term) || self.data.system.major === record.system.major;
  return worthless ? { do: "discard", major: self.data.system.major } : undefined;
}

/** The next step that an upgrade, or what one has left behind, asks of a member. */
export function upgradeStep(situation: Situation, record: ActiveRecord): Action | undefined {
  const { self } = situation;
  const { upgrade } = record;
  if (upgrade && isConverting(self, record)) return convert(situation, record, upgrade.major);

  const { spares = [] } = self;
  const waste = spares.find((spare) => isWaste(spare, situation, record));
  if (waste) return { do: "discard", major: waste.system.major };
  return spares.some(({ system }) => system.id === record.system.id) ? { do: "unlink" } : undefined;
}

function convert(situation: Situation, record: ActiveRecord, major: number): Action {
  const { self, server } = situation;
  const made = self.spares?.find((spare) => spare.made && spare.system.major === major)?.system;
  if (made) {
    const upgrade = { major, from: record.system };
    return swap(situation, record, { ...endOfTerm(record), ...naming(made, record), upgrade }) ?? UPGRADING;
  }
  const { upgradeFailure: message } = self;
  // Links spoil the old data here, so they are used only if the standbys could elect a primary on theirs.
  if (server?.answers && message === undefined) return { do: "upgrade", major, link: quorumInForce(record).count > 0 };
  // One that a crash cut short is begun again by the controller. One that failed would fail again.
  const failedUpgrade = message === undefined ? undefined : { major, message };
  return swap(situation, record, { ...endOfTerm(record), failedUpgrade }) ?? UPGRADING;
}

function isWaste({ system, linked, made }: Spare, { self }: Situation, record: ActiveRecord): boolean {
  if (system.id === record.system.id) return false;
  if (!made && !record.former?.includes(system.id)) return false;
  // Linked data shares its files with the new, and must be gone before a server writes to those.
  if (linked) return true;
  // Until a winner shows that the old data is there, the new may be all that is left of the database.
  const isLast = !self.data && !leaderOf(record) && !self.spares?.some((spare) => spare.linked);
  if (system.major > record.system.major) return !isLast;
  return system.id !== record.upgrade?.from?.id && self.data !== undefined;
}

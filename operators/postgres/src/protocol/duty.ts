import { childNames, claimName, ordinalOf } from "../api/names.ts";
import { type ClusterRecord, isSameMember, type Member, type System } from "./record.ts";
import type { Data, Problem } from "./report.ts";

/** A member as its own agent finds it. */
export interface Self extends Member {
  readonly cluster: string;
  readonly address: string;
  /** The major of the programs in its image. */
  readonly major: number;
  readonly data: Data | undefined;
  /** The highest term that its volume has acted in, or 0. */
  readonly term: number;
}

/** A record that names a database and its primary. */
export type ActiveRecord = ClusterRecord & {
  readonly system: System;
  readonly primary: NonNullable<ClusterRecord["primary"]>;
};

export type Duty =
  | { readonly do: "swap"; readonly next: ClusterRecord }
  | { readonly do: "initialize" }
  | { readonly do: "lead" | "follow" | "clone"; readonly record: ActiveRecord }
  /** PostgreSQL must not run, and the volume must not change. */
  | { readonly do: "wait"; readonly problem: Problem };

/** What a member does next. Only `initialize` makes a database, and no duty throws data away. */
export function dutyOf(record: ClusterRecord, self: Self): Duty {
  const { system, primary } = record;
  if (record.term < self.term) return staleRecord(self);
  if (!system || !primary) return system ? staleRecord(self) : bootstrap(record, self);

  if (self.data && self.data.system.id !== system.id) {
    return wait(
      "ForeignData",
      `its volume holds database system ${self.data.system.id}, and this cluster is ${system.id}. Nothing was changed. Put the right volume back, or delete claim ${claimName(self.name)} and the pod to give that data up`,
    );
  }
  if (self.major !== system.major) {
    return wait("WrongMajor", `the data is PostgreSQL ${system.major}, and the pod is set up for ${self.major}`);
  }
  const active = { ...record, system, primary };
  return primary.name === self.name ? asPrimary(active, self) : asStandby(active, self);
}

function bootstrap(record: ClusterRecord, self: Self): Duty {
  const won = isSameMember(self, record.primary);
  if (self.data) return won ? { do: "swap", next: { ...record, system: self.data.system } } : staleRecord(self);
  if (self.term > 0) return staleRecord(self);
  if (won) return { do: "initialize" };
  // The first pod is the last that scaling down removes. A claim with no system id has served nobody, so it may be retaken.
  if (ordinalOf(self.name) === 0) return { do: "swap", next: { ...record, primary: primaryEntry(self) } };
  return wait("Bootstrapping", "the first member has not made the database yet");
}

function asPrimary(record: ActiveRecord, self: Self): Duty {
  if (!self.data || self.data.standby || !isSameMember(self, record.primary)) {
    const found = self.data ? "is not the one that last served as primary" : "is empty";
    return wait(
      "PrimaryDataMissing",
      `it is the primary, and its volume ${found}. No new database is made in its place: put the volume of claim ${claimName(self.name)} back`,
    );
  }
  if (record.primary.address !== self.address) return { do: "swap", next: { ...record, primary: primaryEntry(self) } };
  return { do: "lead", record };
}

function asStandby(record: ActiveRecord, self: Self): Duty {
  if (!self.data) return { do: "clone", record };
  if (self.data.standby) return { do: "follow", record };
  return wait(
    "Diverged",
    `it was promoted, though ${record.primary.name} is the primary. Delete claim ${claimName(self.name)} and the pod to clone it again`,
  );
}

function primaryEntry({ name, incarnation, address }: Self): ActiveRecord["primary"] {
  return { name, incarnation, address };
}

function staleRecord(self: Self): Duty {
  const lease = childNames(self.cluster).record;
  return wait("RecordStale", `Lease ${lease} is older than its volume. Delete the Lease to have it rebuilt`);
}

function wait(reason: string, message: string): Duty {
  return { do: "wait", problem: { reason, message } };
}

import { SLOT_PREFIX, type Slot, slotChanges } from "../protocol/slots.ts";
import type { Session } from "./session.ts";

export interface HeldSlot extends Slot {
  readonly active: boolean;
  /** Where the WAL that it holds back begins. */
  readonly start: string | null;
}

export function slotsOf(session: Session): Promise<HeldSlot[]> {
  return session.rows<HeldSlot>(
    `select slot_name as name, coalesce(wal_status = 'lost', false) as lost, active, restart_lsn as start
     from pg_replication_slots where slot_type = 'physical' and starts_with(slot_name, $1)`,
    SLOT_PREFIX,
  );
}

/** Sees to it that each wanted slot exists and works, and that the agent's others are gone. */
export async function keepSlots(session: Session, slots: readonly Slot[], wanted: readonly string[]): Promise<void> {
  const { drop, create } = slotChanges(slots, wanted);
  for (const name of drop) {
    await session.rows(
      "select pg_terminate_backend(active_pid, 2000) from pg_replication_slots where slot_name = $1",
      name,
    );
    await session.rows(
      "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = $1 and not active",
      name,
    );
  }
  for (const name of create) await session.rows("select pg_create_physical_replication_slot($1, true)", name);
}

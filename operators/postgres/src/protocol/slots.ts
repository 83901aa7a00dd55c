import { ordinalOf } from "../api/names.ts";

/** Slots with other names are the owner's, and are left alone. */
export const SLOT_PREFIX = "trimtab_";

/** On a standby: holds the WAL that the other standbys would need from it if it became the primary. */
export const PEERS_SLOT: string = `${SLOT_PREFIX}peers`;

export interface Slot {
  readonly name: string;
  /** It fell more than `max_slot_wal_keep_size` behind, and no longer holds any WAL back. */
  readonly lost: boolean;
}

export function slotName(term: number, member: string): string {
  return `${SLOT_PREFIX}t${term}_m${ordinalOf(member)}`;
}

/** What to drop, and then to create, so that each of the wanted slots exists and works, and no other does. */
export function slotChanges(slots: readonly Slot[], wanted: readonly string[]): { drop: string[]; create: string[] } {
  const kept = slots.filter((slot) => wanted.includes(slot.name) && !slot.lost).map((slot) => slot.name);
  return {
    drop: slots.map((slot) => slot.name).filter((name) => !kept.includes(name)),
    create: wanted.filter((name) => !kept.includes(name)),
  };
}

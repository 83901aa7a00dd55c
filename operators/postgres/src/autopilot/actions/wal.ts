import { durationMs } from "trimtab";
import { SLOT_PREFIX, slotName } from "../../protocol/slots.ts";
import { mebibytes, showMiB } from "../amounts.ts";
import type { Action, Picture, Server } from "../picture.ts";

interface Holder {
  readonly key: string;
  readonly evidence: string;
  readonly advice: string;
}

export const traceWal: Action<"wal"> = (picture, { threshold, window }) => {
  const thresholdMiB = threshold === undefined ? picture.volumeMiB / 10 : mebibytes(threshold);
  const holders = picture.servers.flatMap((server) => walHolders(server, picture, thresholdMiB));
  return { findings: holders.map((holder) => ({ ...holder, reason: "WalPilingUp", waitMs: durationMs(window) })) };
};

/** What holds back at least this much WAL on a server. */
export function walHolders(server: Server, picture: Picture, thresholdMiB: number): Holder[] {
  const { slot, archiver } = server.reading ?? {};
  const holders: Holder[] = [];
  if (slot && slot.heldMiB >= thresholdMiB) {
    const standby = picture.standbys.find(({ name }) => slot.name === slotName(picture.record?.term ?? 0, name))?.name;
    const user = standby ?? (slot.name.startsWith(SLOT_PREFIX) ? "a standby" : undefined);
    const state = slot.active ? "is slow" : "is not connected";
    holders.push({
      key: `slot/${server.name}/${slot.name}`,
      evidence: `Slot ${slot.name} holds back ${showMiB(slot.heldMiB)} of WAL on ${server.name}, and ${user ?? "its consumer"} ${state}`,
      advice: user
        ? "See status.members. Beyond max_slot_wal_keep_size the WAL is given up, and the standby is cloned again"
        : `Bring the consumer up to date, or run: select pg_drop_replication_slot('${slot.name}')`,
    });
  }
  if (archiver && archiver.heldMiB >= thresholdMiB) {
    holders.push({
      key: `archiver/${server.name}`,
      evidence: `The archiver of ${server.name} ${archiver.failing ? "fails" : "is too slow"}, and ${showMiB(archiver.heldMiB)} of WAL waits for it`,
      advice: archiver.failing
        ? `The log of ${server.name} says why. Nothing limits this WAL`
        : "Write less, or give it a faster repository. Nothing limits this WAL",
    });
  }
  return holders;
}

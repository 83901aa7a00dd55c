import { statfs } from "node:fs/promises";
import { claimName } from "../api/names.ts";
import { isUsable } from "../protocol/election.ts";
import { isSameMember } from "../protocol/record.ts";
import type { Problem } from "../protocol/report.ts";
import type { Action, Self } from "../protocol/situation.ts";

/** A promotion copies a WAL segment of 16 MiB, and soon needs the next. */
const LEAST_FREE_MIB: number = 64;

/** What to report while the volume at `path` is full. It has no figure that changes, so a rest writes nothing. */
export async function lackOfRoom(path: string, member: string): Promise<Problem | undefined> {
  const { bavail, bsize } = await statfs(path);
  if (bavail * bsize >= LEAST_FREE_MIB * 2 ** 20) return undefined;
  const message = `claim ${claimName(member)} has less than ${LEAST_FREE_MIB} MiB free. Raise spec.storageSize`;
  return { reason: "VolumeFull", message };
}

/**
 * Holds back the steps that would fail on a full volume: each failed promotion costs a term, and a failed rewind the
 * data. The member still runs its server, which may free room, and still votes. To the protocol it is merely slow.
 */
export function withoutRoom(action: Action, self: Self): Action {
  const claims = action.do === "swap" && isSameMember(self, action.next.election?.winner);
  if (claims) return { do: "rest", state: "Fenced" };
  // Data that is of no use is removed before a clone.
  const copies = (action.do === "clone" || action.do === "rewind") && isUsable(self, action.upstream.term);
  return copies ? { do: "rest", state: "Waiting" } : action;
}

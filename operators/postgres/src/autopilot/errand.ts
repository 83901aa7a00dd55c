import type { Errand } from "../api/autopilot.ts";
import type { Notice } from "./governor.ts";
import type { Picture, Server } from "./picture.ts";

export function errandFor(action: string, { name, podUid = "" }: Server, { now, record }: Picture): Errand {
  return { id: `${action}-${now}`, member: name, podUid, term: record?.term ?? 0 };
}

/** An errand ends with its outcome, its pod or its term. */
export function followUp(
  errand: Errand | undefined,
  { servers, record }: Picture,
  reasons: { readonly ok: string; readonly failed: string },
): { errand: Errand | undefined; notices: Notice[] } {
  const server = errand && servers.find(({ podUid }) => podUid === errand.podUid);
  if (!errand || !server) return { errand: undefined, notices: [] };
  const { outcome } = server;
  if (outcome?.id !== errand.id) return { errand: record?.term === errand.term ? errand : undefined, notices: [] };
  const message = `${server.name} ${outcome.message}`;
  const notice: Notice = outcome.ok
    ? { type: "Normal", reason: reasons.ok, message }
    : { type: "Warning", reason: reasons.failed, message };
  return { errand: undefined, notices: [notice] };
}

import { isDeepStrictEqual } from "node:util";
import type { Live } from "trimtab";
import type { Service } from "trimtab/kinds";
import { CLUSTER_LABEL, TERM_ANNOTATION } from "../api/names.ts";
import { type ClusterRecord, leaderOf } from "./record.ts";

type Rerouting = {
  readonly metadata: { readonly annotations: Record<string, string> };
  readonly spec: { readonly selector: Record<string, string | null> };
};

/**
 * The merge patch that points the read-write Service at the record's leader, if it needs one. A winner admits no client
 * yet, and is named at once because the change takes as long to reach the nodes as it takes to come into office.
 * It must be sent as a compare-and-swap, so that a writer with an older record cannot move the Service back.
 */
export function rerouting(
  cluster: string,
  record: ClusterRecord,
  service: Live<typeof Service>,
): Rerouting | undefined {
  const leader = leaderOf(record);
  if (!leader) return undefined;
  const selector = { [CLUSTER_LABEL]: cluster, "statefulset.kubernetes.io/pod-name": leader.name };
  const routed = { ...service.spec?.selector };
  const term = Number(service.metadata.annotations?.[TERM_ANNOTATION]);
  if (term > record.term || (term === record.term && isDeepStrictEqual(routed, selector))) return undefined;
  const cleared = Object.fromEntries(Object.keys(routed).map((key) => [key, null]));
  return {
    metadata: { annotations: { [TERM_ANNOTATION]: String(record.term) } },
    spec: { selector: { ...cleared, ...selector } },
  };
}

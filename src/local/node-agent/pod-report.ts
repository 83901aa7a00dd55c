import { isDeepStrictEqual } from "node:util";
import { Pod } from "../../kinds/index.ts";
import type { Agent } from "./agent.ts";
import { type BoundPod, type PodStatus, timestamp } from "./pod.ts";
import { type PodFacts, podStatusFor } from "./pod-status.ts";

/** Writes a pod's status if it has changed, and finishes the deletion of a pod whose containers have stopped. */
export async function reportPod({ client, clock }: Agent, pod: BoundPod, facts: PodFacts): Promise<void> {
  const status = podStatusFor(pod, facts, timestamp(clock.now()));
  if (!isDeepStrictEqual(comparable(status), comparable(pod.status))) {
    await client.update(Pod, { ...pod, status }, { subresource: "status" });
  }
  const { namespace, name, uid, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
  if (deletionTimestamp && deletionGracePeriodSeconds && facts.stopped) {
    await client.delete(Pod, { namespace, name }, { uid, gracePeriodSeconds: 0 });
  }
}

/** The server writes null for a time that is not set. */
function comparable(status: PodStatus | undefined): unknown {
  return JSON.parse(JSON.stringify(status ?? {}, (_key: string, value: unknown): unknown => value ?? undefined));
}

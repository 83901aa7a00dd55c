import type { Condition } from "trimtab";
import type { Cluster } from "../api/postgres-cluster.ts";

/** A condition, unless it is from before the last change of the spec. */
export function currentCondition({ metadata, status }: Cluster, type: string): Condition | undefined {
  if (status?.observedGeneration !== metadata.generation) return undefined;
  return status?.conditions?.find((condition) => condition.type === type);
}

export function describeCondition({ reason, message }: Pick<Condition, "reason" | "message">): string {
  return message ? `${reason}: ${message}` : reason;
}

/** Why the cluster is not Ready, or `otherwise` if it is. */
export function hindrance(cluster: Cluster, otherwise: string): string {
  const ready = currentCondition(cluster, "Ready");
  if (!ready) return "The operator has not taken up the present spec yet";
  return ready.status === "True" ? otherwise : describeCondition(ready);
}

/** Throws if only the owner can get the cluster further, since waiting is then of no use. */
export function failIfStalled(cluster: Cluster): void {
  const stalled = currentCondition(cluster, "Stalled");
  if (stalled?.status !== "True") return;
  throw new Error(`The change stands, but ${cluster.metadata.name} is stalled. ${describeCondition(stalled)}`);
}

import { compareQuantities, type Quantity } from "trimtab";
import type { AutopilotSpec, AutopilotStatus } from "../api/autopilot.ts";
import { ordinalOf } from "../api/names.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { ownClaim, type Seat } from "../controllers/members.ts";
import { requestsOf } from "./requests.ts";

/** The choices of a cluster whose status is lost, as its claims and pods still show them. */
export function recoverChoices(cluster: Cluster, wanted: AutopilotSpec, seats: readonly Seat[]): AutopilotStatus {
  const running = seats.filter(({ pod }) => pod && !pod.metadata.deletionTimestamp);
  const count = Math.max(cluster.spec.replicas, ...running.map(({ name }) => ordinalOf(name) + 1));
  // A provider may round a size up, and may not have granted one yet.
  const [size] = seats
    .slice(0, count)
    .flatMap((seat): Quantity[] => {
      const claim = ownClaim(cluster, seat);
      const [asked, given] = [claim?.spec?.resources?.requests?.storage, claim?.status?.capacity?.storage];
      return asked && given ? [asked, given] : [];
    })
    .sort(compareQuantities);
  const resources = running[0]?.pod?.spec?.containers[0]?.resources;
  return {
    ...(size && compareQuantities(size, cluster.spec.storageSize) > 0 && { storage: { size } }),
    ...(wanted.replicas?.mode === "Apply" && { replicas: { count } }),
    ...(wanted.resources?.mode === "Apply" && resources && { resources: { requests: requestsOf(resources) } }),
  };
}

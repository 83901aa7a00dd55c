import { durationMs } from "trimtab";
import type { State } from "../../api/autopilot.ts";
import { namedMembers } from "../../protocol/record.ts";
import { slotName } from "../../protocol/slots.ts";
import { showNumber, sum } from "../amounts.ts";
import type { Finding } from "../governor.ts";
import { type Action, PLACEMENT_MS, type Server } from "../picture.ts";

/** A standby goes when the others would be no busier than this share of their target. */
const SPARE = 0.6;
/** Or, if the reads are as many as when it was added, no busier than this. */
const IDLE = 0.1;
const FEWER_READS = 0.7;

export const scaleReplicas: Action<"replicas"> = (picture, options, before) => {
  const { declared, spec, record, servers, standbys, primary } = picture;
  const [count, last] = [spec.replicas, servers.at(-1)];
  const added = count - declared.replicas;
  const addedAt = before.addedAt?.slice(0, added) ?? [];
  const state = { ...before, count: added > 0 ? count : undefined, addedAt: addedAt.length > 0 ? addedAt : undefined };
  const found = (finding?: Finding<State<"replicas">>): ReturnType<Action<"replicas">> => ({
    state,
    findings: finding ? [finding] : [],
  });
  const removal = {
    reason: "RemovingReplica",
    remedy: `go down to ${count - 1} replicas`,
    choice: {
      count: count - 1,
      addedAt: addedAt.slice(0, added - 1),
      removed: options.deleteClaims ? last?.name : undefined,
    },
  };
  // Without a primary, the pods may be missing by plan.
  if (added > 0 && last && !last.healthy && primary?.healthy && record && !namedMembers(record).includes(last.name)) {
    const cause = last.placeless ?? last.failing;
    const stuck = {
      ...removal,
      // Its claim may hold data that is not this cluster's.
      choice: { ...removal.choice, removed: undefined },
      key: "stuck",
      evidence: `${last.name} cannot start: ${cause}`,
      corrective: true,
      retreat: true,
    };
    // An agent tries again after each failure, which must not start the wait anew.
    const hasFailed = before.findings?.some(({ key }) => key === stuck.key);
    if (cause || hasFailed) return found({ ...stuck, waitMs: cause ? PLACEMENT_MS : Infinity });
  }

  const loads = standbys.flatMap(({ reading }) => reading?.load ?? []);
  if (!primary || loads.length === 0 || loads.length < standbys.length) return found();
  // Clients keep their connections, so a new standby may stay idle beside a busy one. Only the total says what is needed.
  const [active, reads] = [sum(loads.map((it) => it.active)), sum(loads.map((it) => it.transactions))];
  const evidence = `The ${loads.length === 1 ? "standby runs" : `${loads.length} standbys run`} ${showNumber(active)} queries at once and ${showNumber(reads)} transactions a second, with a target of ${options.activeSessions} queries each`;
  if (active > options.activeSessions * loads.length) {
    const busy = { key: "busy", evidence, waitMs: durationMs(options.window) };
    if (count >= options.max)
      return found({ ...busy, reason: "ReplicasAtBound", advice: "Raise autopilot.replicas.max" });
    const choice = { count: count + 1, addedAt: [...addedAt, reads], removed: undefined };
    const remedy = `go up to ${count + 1} replicas`;
    return found({ ...busy, reason: "AddingReplica", remedy, choice, disruptive: true });
  }

  // Queries no longer queue once there are enough standbys, so few at once may be the last one's doing.
  const hasEbbed = reads <= FEWER_READS * (addedAt[added - 1] ?? Infinity);
  const isSpare = active < (hasEbbed ? SPARE : IDLE) * options.activeSessions * (loads.length - 1);
  // To remove the primary would cost every client its connection.
  if (added <= 0 || !isSpare || last === primary) return found();
  // Those that stay must be fit to take the reads, and to become the primary.
  const isUnfit = ({ name, reading }: Server): boolean =>
    Boolean(reading?.checksumFailures || primary.reading?.behind[slotName(record?.term ?? 0, name)]);
  if (servers.slice(0, -1).some(isUnfit)) return found();
  return found({ ...removal, key: "spare", evidence, waitMs: durationMs(options.downWindow), disruptive: true });
};

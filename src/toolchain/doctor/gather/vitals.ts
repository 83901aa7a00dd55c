import { ApiError } from "../../../client/errors.ts";
import { Lease, Pod } from "../../../kinds/index.ts";
import { isDnsLabel } from "../../../schema/names.ts";
import { cluesInLog } from "../facts/clues.ts";
import { denialsIn } from "../facts/denials.ts";
import type { LeaseFacts, Operator, Vitals } from "../facts/examination.ts";
import { flagsOf, type LivePod, type Workload } from "../facts/workload.ts";
import type { Reader } from "./reader.ts";

const MOST_PODS: number = 100;
const PODS_WITH_LOGS: number = 5;
/** `limitBytes` would cut off the newest lines, so it is set well above what so many lines usually take. */
const LOG = { tailLines: 1000, limitBytes: 4 * 2 ** 20 } as const;

export async function readLeases(reader: Reader, workload: Workload): Promise<LeaseFacts[]> {
  const elsewhere = flagsOf(workload, /^--leader-elect(ion)?(-resource)?-namespace$/).at(-1)?.value ?? "";
  const namespace = isDnsLabel(elsewhere) ? elsewhere : workload.namespace;
  const leases: LeaseFacts[] = [];
  await reader.scan(Lease, { checks: ["operator-down"], namespace }, ({ metadata: { name }, spec }) => {
    const { holderIdentity: holder = "", renewTime = "", leaseDurationSeconds: seconds = 0 } = spec;
    const expiresAt = (Date.parse(renewTime) || 0) + seconds * 1000;
    leases.push({ kind: "Lease", namespace, name, holder, seconds, expiresAt, renewed: false });
  });
  return leases;
}

/** `earlier` are its Leases from before the watch. */
export async function readVitals(
  reader: Reader,
  operator: Operator,
  earlier: readonly LeaseFacts[],
  withLogs: boolean,
): Promise<Vitals> {
  const { namespace, selector } = operator.workload;
  const pods: LivePod[] = [];
  const scan = {
    checks: ["operator-down", "missing-rbac"],
    namespace,
    selector,
    most: MOST_PODS,
    mayStop: true,
  } as const;
  const [listed, later] = await Promise.all([
    reader.scan(Pod, scan, (pod) => isLive(pod) && pods.push(pod)),
    readLeases(reader, operator.workload),
  ]);
  const before = new Map(earlier.map(({ name, expiresAt }) => [name, expiresAt]));
  const leases = later.map((lease) => ({ ...lease, renewed: before.get(lease.name) !== lease.expiresAt }));
  const leads = ({ metadata }: LivePod): number =>
    Number(leases.some(({ holder }) => holder.startsWith(metadata.name)));
  const chosen = pods.toSorted((a, b) => leads(b) - leads(a)).slice(0, PODS_WITH_LOGS);
  const texts = (await Promise.all(chosen.map((pod) => readOutput(reader, pod, withLogs)))).flat();
  return {
    ...operator,
    pods: listed && pods,
    leases,
    denials: texts.flatMap(({ text }) => denialsIn(text)),
    clues: [...new Set(texts.filter(({ ended }) => ended).flatMap(({ text }) => cluesInLog(text)))],
  };
}

function isLive({ metadata, status }: LivePod): boolean {
  return !metadata.deletionTimestamp && status?.phase !== "Failed" && status?.phase !== "Succeeded";
}

interface Output {
  readonly text: string;
  /** It is of a run that has ended. */
  readonly ended: boolean;
}

async function readOutput(reader: Reader, { metadata, status }: LivePod, withLogs: boolean): Promise<Output[]> {
  const log = async (container: string, previous: boolean, ended: boolean): Promise<Output> => {
    const text = await reader.attempt(`get pods/log in ${metadata.namespace}`, ["missing-rbac"], () =>
      reader.client.logs(metadata, { ...LOG, container, previous }).catch((error: unknown) => {
        // The container or its pod has gone since it was listed.
        if (error instanceof ApiError && [400, 404].includes(error.code)) return "";
        throw error;
      }),
    );
    return { text: text ?? "", ended };
  };
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const outputs = containers.flatMap(({ name, state, lastState }) => {
    const last = state?.terminated ?? lastState?.terminated;
    return [
      { text: last?.message ?? "", ended: true },
      ...(withLogs && (state?.running || state?.terminated) ? [log(name, false, !state.running)] : []),
      ...(withLogs && lastState?.terminated ? [log(name, true, true)] : []),
    ];
  });
  return Promise.all(outputs);
}

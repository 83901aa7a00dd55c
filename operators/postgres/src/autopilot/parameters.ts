import { parseQuantity } from "trimtab";
import type { Options, State } from "../api/autopilot.ts";
import { defaultParameters } from "../config/defaults.ts";
import type { Parameters } from "../config/postgresql-conf.ts";
import { clamp, mebibytes } from "./amounts.ts";
import type { Spec } from "./picture.ts";
import { requestsOf } from "./requests.ts";

const DEFAULT_WORK_MEM_MIB = 4;
/** Above this, more shared buffers seldom beat the kernel's cache. */
const MOST_SHARED_BUFFERS_MIB = 32_768;

export interface Surroundings {
  /** With the chosen resources, and the owner's parameters. */
  readonly spec: Spec;
  readonly volumeMiB: number;
  readonly options: Options<"settings">;
}

/** What a tuned parameter is without tuning, is now, and may become, in MiB. */
export interface Dial {
  readonly least: number;
  readonly value: number;
  readonly most: number;
}

export function ownersValue(spec: Spec, parameter: string): string | number | undefined {
  return Object.entries(spec.parameters ?? {}).find(([name]) => name.toLowerCase() === parameter)?.[1];
}

/** Never more than the pod has now, so that the owner can lower its resources in any mode. */
function sizedFor({ spec }: Surroundings, state: State<"settings">): { cpu?: number; memory?: number } {
  const now = requestsOf(spec.resources);
  const lower = (a: number | undefined, b: number | undefined): number | undefined =>
    a && b ? Math.min(a, b) : undefined;
  return {
    cpu: lower(state.sizedFor?.cpuMillis, now.cpuMillis),
    memory: lower(state.sizedFor?.memoryMiB, now.memoryMiB),
  };
}

/** What a reload brings reaches the pods that have yet to be replaced by larger ones, too. */
function inEveryPod(memory: number, state: State<"settings">): number {
  return Math.min(memory, state.smallestPodMiB ?? Infinity);
}

export function workMem(around: Surroundings, state: State<"settings">): Dial {
  const bound = mebibytes(around.options.maxWorkMem);
  const connections = Math.max(1, Number(ownersValue(around.spec, "max_connections")) || 100);
  const share = Math.floor(inEveryPod(sizedFor(around, state).memory ?? 0, state) / 4 / connections);
  const least = clamp(share, DEFAULT_WORK_MEM_MIB, bound);
  const memory = inEveryPod(requestsOf(around.spec.resources).memoryMiB ?? Infinity, state);
  const most = clamp(Math.floor(memory / 8), least, bound);
  return { least, value: clamp(state.workMemMiB ?? 0, least, most), most };
}

export function maxWalSize({ volumeMiB, options }: Surroundings, state: State<"settings">): Dial {
  const least = Number.parseInt(defaultParameters(parseQuantity(`${volumeMiB}Mi`)).max_wal_size ?? "", 10);
  const most = clamp(Math.floor(volumeMiB / 4), least, mebibytes(options.maxWalSize));
  return { least, value: clamp(state.maxWalSizeMiB ?? 0, least, most), most };
}

/** The parameters that follow from the choices, without those that the owner sets. */
export function chosenParameters(around: Surroundings, state: State<"settings">): Parameters {
  const { cpu, memory } = sizedFor(around, state);
  const megabytes = (mib: number): string => `${Math.floor(mib)}MB`;
  const [work, wal] = [workMem(around, state), maxWalSize(around, state)];
  const chosen: Parameters = {
    ...(memory && {
      shared_buffers: megabytes(clamp(memory / 4, 16, MOST_SHARED_BUFFERS_MIB)),
      effective_cache_size: megabytes(Math.max(16, (memory * 3) / 4)),
      maintenance_work_mem: megabytes(clamp(inEveryPod(memory, state) / 16, 16, 2048)),
    }),
    // Both stay within the default max_worker_processes, which standbys would have to match.
    ...(cpu && {
      max_parallel_workers: String(clamp(Math.ceil(cpu / 1000), 2, 8)),
      max_parallel_workers_per_gather: String(clamp(Math.floor(cpu / 2000), 1, 4)),
    }),
    ...(work.value > DEFAULT_WORK_MEM_MIB && { work_mem: megabytes(work.value) }),
    ...(wal.value > wal.least && { max_wal_size: megabytes(wal.value) }),
  };
  return Object.fromEntries(Object.entries(chosen).filter(([name]) => ownersValue(around.spec, name) === undefined));
}

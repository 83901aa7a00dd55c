import { sleep, systemClock } from "trimtab";
import type { Contender } from "./contender.ts";

const WINDOW_MS: number = 30_000;
/** Linux reports processor time in hundredths of a second. */
const TICK_MS: number = 10;

export interface Footprint {
  readonly residentMiB: number;
  readonly percentOfCore: number;
}

interface Sample {
  readonly atMs: number;
  readonly cpuMs: number;
  readonly residentMiB: number;
}

/** Every subject's container starts with tini, so the manager is its process 2. */
async function sample({ shell, manager }: Contender, pod: string): Promise<Sample> {
  const files = ["/proc/uptime", "/proc/2/stat", "/proc/2/status", "/proc/2/cmdline"];
  const text = await shell.kubectl("exec", pod, "--container=postgres", "--", "cat", ...files);
  const [uptime = "", stat = "", ...rest] = text.split("\n");
  if (!rest.at(-1)?.includes(manager)) throw new Error(`Process 2 of ${pod} is not the ${manager}: ${rest.at(-1)}`);
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 13);
  return {
    atMs: Number.parseFloat(uptime) * 1000,
    cpuMs: (Number(user) + Number(system)) * TICK_MS,
    residentMiB: Number(/VmRSS:\s*(\d+)/.exec(text)?.[1]) / 1024,
  };
}

/** What the process that manages a server uses over half a minute, in the hungriest of these pods. */
export async function footprintOf(subject: Contender, pods: readonly string[]): Promise<Footprint> {
  const each = await Promise.all(
    pods.map(async (pod): Promise<Footprint> => {
      const first = await sample(subject, pod);
      await sleep(systemClock, WINDOW_MS);
      const last = await sample(subject, pod);
      return {
        residentMiB: last.residentMiB,
        percentOfCore: (100 * (last.cpuMs - first.cpuMs)) / (last.atMs - first.atMs),
      };
    }),
  );
  return {
    residentMiB: Math.max(...each.map(({ residentMiB }) => residentMiB)),
    percentOfCore: Math.max(...each.map(({ percentOfCore }) => percentOfCore)),
  };
}

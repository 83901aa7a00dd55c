import { parseQuantity } from "../../../schema/quantity.ts";
import type { ContainerSpec } from "../pod.ts";

const PERIOD_MICROSECONDS: bigint = 100_000n;

/** The files of /sys/fs/cgroup from which programs read their limits, by name. Nothing enforces them. */
export function limitFilesFor({ resources }: Pick<ContainerSpec, "resources">): Record<string, string> {
  const { cpu = 0, memory = 0 } = resources?.limits ?? {};
  const quota = (parseQuantity(cpu, "m") * PERIOD_MICROSECONDS) / 1000n;
  return {
    "cpu.max": `${quota || "max"} ${PERIOD_MICROSECONDS}\n`,
    "memory.max": `${parseQuantity(memory) || "max"}\n`,
  };
}

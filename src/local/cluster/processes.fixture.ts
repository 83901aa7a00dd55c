import { readFileSync } from "node:fs";
import { isAlive, processTree } from "../tools/process-table.ts";
import { requireRunning } from "./open.ts";

function userOf(pid: number) {
  try {
    return [Number(/^Uid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1])];
  } catch {
    return [];
  }
}

/** Notes every process that a cluster has now, to see later whether any is left. */
export async function census(dir: string) {
  const { state, status } = await requireRunning(dir);
  const processes = processTree(status.supervisor.pid);
  return {
    work: state.work,
    supervisor: status.supervisor.pid,
    /** The uids of all but the supervisor. */
    users: [...new Set(processes.slice(1).flatMap(({ pid }) => userOf(pid)))],
    survivors: () => processes.filter(isAlive),
  };
}

import { requireRunning } from "./open.ts";
import { isAlive, processTree } from "./process-table.ts";

/** Notes every process that a cluster has now, to see later whether any is left. */
export async function census(dir: string) {
  const { state, status } = await requireRunning(dir);
  const processes = processTree(status.supervisor.pid);
  return { work: state.work, supervisor: status.supervisor.pid, processes, survivors: () => processes.filter(isAlive) };
}

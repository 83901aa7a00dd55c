import { realpathSync } from "node:fs";
import { sleep, systemClock } from "../../runtime/clock.ts";
import { isAlive, signalProcess } from "../tools/process-table.ts";
import { removeTree } from "../tools/tree.ts";
import { clearFolder, readState } from "./cluster-folder.ts";
import { askStatus, askSupervisor } from "./control.ts";
import { isOwnWorkFolder } from "./work-folder.ts";

/** Ends the cluster of a work folder and deletes its data. Says whether it was running. */
export async function stopSupervisor(work: string): Promise<boolean> {
  if (!isOwnWorkFolder(work)) return false;
  const status = await askSupervisor(work, { action: "stop" });
  const deadline = systemClock.monotonic() + 30_000;
  while (status && isAlive(status.supervisor)) {
    // The kernel then kills all that it started.
    if (systemClock.monotonic() > deadline) signalProcess(status.supervisor.pid, "SIGKILL");
    await sleep(systemClock, 20);
  }
  await removeTree(work);
  return status !== undefined;
}

/** Stops the cluster in `dir`, or clears away what a dead one left there. Says whether one was running. */
export async function stopCluster(dir: string): Promise<boolean> {
  const state = readState(dir);
  if (!state) return false;
  // A copy of a cluster's folder must not take the original down.
  const status = isOwnWorkFolder(state.work) ? await askStatus(state.work) : undefined;
  const isCopy = status !== undefined && status.dir !== realpathSync(dir);
  const wasRunning = !isCopy && (await stopSupervisor(state.work));
  clearFolder(dir, state);
  return wasRunning;
}

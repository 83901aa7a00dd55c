import { durationMs } from "trimtab";
import type { AutopilotSpec, AutopilotStatus, Errand } from "../api/autopilot.ts";
import { obstacleToCopy } from "./actions/standbys.ts";
import type { Orders, Task } from "./orders.ts";
import type { Picture, Server } from "./picture.ts";

/** What one agent is to do now. A copy that has become unsafe is held back, or called off if it has begun. */
export function ordersFor(server: Server, picture: Picture, wanted: AutopilotSpec, chosen: AutopilotStatus): Orders {
  const { standbys, vacuum } = wanted;
  const own = (errand: Errand | undefined): Pick<Task, "id" | "term"> | undefined =>
    errand && errand.podUid === server.podUid ? { id: errand.id, term: errand.term } : undefined;
  const [copy, round] = [own(chosen.standbys?.errand), own(chosen.vacuum?.errand)];
  let task: Task | undefined;
  if (copy && standbys?.mode === "Apply" && !obstacleToCopy(server, picture, standbys)) task = { do: "copy", ...copy };
  if (round && vacuum?.mode === "Apply") {
    task = { do: "vacuum", ...round, age: Math.floor(vacuum.age / 2), budgetMs: durationMs(vacuum.budget) };
  }
  return { format: 1, intervalMs: wanted.intervalSeconds * 1000, age: vacuum?.age, task };
}

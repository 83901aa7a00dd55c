import { durationMs, messageOf } from "trimtab";
import type { Cluster } from "../api/postgres-cluster.ts";
import type { Problem } from "../protocol/report.ts";
import { parseSchedule } from "./cron.ts";

export interface Window {
  readonly open: boolean;
  readonly opensNext?: Date;
  readonly problem?: Problem;
}

export async function windowAt(now: Date, spec: Cluster["spec"]["maintenanceWindow"]): Promise<Window> {
  if (!spec) return { open: false };
  try {
    const next = await parseSchedule("spec.maintenanceWindow", spec.schedule, spec.timeZone);
    return { open: next(new Date(now.getTime() - durationMs(spec.duration))) <= now, opensNext: next(now) };
  } catch (error) {
    return { open: false, problem: { reason: "WindowInvalid", message: messageOf(error) } };
  }
}

import { durationMs, messageOf } from "trimtab";
import type { Cluster } from "../api/postgres-cluster.ts";
import type { Problem } from "../protocol/report.ts";

export interface Window {
  readonly open: boolean;
  readonly opensNext?: Date;
  readonly problem?: Problem;
}

export async function windowAt(now: Date, spec: Cluster["spec"]["maintenanceWindow"]): Promise<Window> {
  if (!spec) return { open: false };
  const { Cron } = await import("croner");
  try {
    if (spec.schedule.trim().split(/\s+/).length !== 5) throw new Error("the schedule must have five fields");
    const cron = new Cron(spec.schedule.trim(), { timezone: spec.timeZone });
    const [opened, opensNext] = [cron.nextRun(new Date(now.getTime() - durationMs(spec.duration))), cron.nextRun(now)];
    if (!opened || !opensNext) throw new Error("the schedule names no day that exists");
    return { open: opened <= now, opensNext };
  } catch (error) {
    const message = `spec.maintenanceWindow: ${messageOf(error).replace(/^Cron\w+: /, "")}`;
    return { open: false, problem: { reason: "WindowInvalid", message } };
  }
}

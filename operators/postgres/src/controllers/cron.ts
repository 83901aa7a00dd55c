import { messageOf } from "trimtab";

/** Gives the first time after `from` at which a schedule is due. */
export type Schedule = (from: Date) => Date;

/** Throws, naming `field`, for a line or a zone that is not valid. */
export async function parseSchedule(field: string, line: string, timeZone: string): Promise<Schedule> {
  const { Cron } = await import("croner");
  try {
    if (line.trim().split(/\s+/).length !== 5) throw new Error("the schedule must have five fields");
    const cron = new Cron(line.trim(), { timezone: timeZone });
    const next = (from: Date): Date => {
      const time = cron.nextRun(from);
      if (!time) throw new Error("the schedule names no day that exists");
      return time;
    };
    next(new Date(0));
    return next;
  } catch (error) {
    throw new Error(`${field}: ${messageOf(error).replace(/^Cron\w+: /, "")}`);
  }
}

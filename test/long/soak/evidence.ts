import type { Report } from "../fleet/protocol.ts";

/** What is known of one process. All times are on the machine's monotonic clock. */
export interface History {
  readonly id: string;
  /** From the process itself, in order. */
  readonly reports: readonly Report[];
  /** From its proxy: its writes to items and children, as they arrived. */
  readonly writes: readonly { readonly at: number; readonly name: string }[];
  /** From its proxy: its writes to the Lease that the server accepted. One that does not hold it is a release. */
  readonly claims: readonly { readonly at: number; readonly holds: boolean }[];
}

interface Span {
  readonly id: string;
  readonly from: number;
  readonly to: number;
}

/** When each process held the Lease, in order. The last tenure may have no end. */
export function tenuresOf(histories: readonly History[]): Span[] {
  const claims = histories.flatMap(({ id, claims }) => claims.map((claim) => ({ id, ...claim })));
  claims.sort((a, b) => a.at - b.at);
  const changes = claims.filter(
    ({ id, holds }, index) => id !== claims[index - 1]?.id || holds !== claims[index - 1]?.holds,
  );
  return changes.flatMap(({ id, at, holds }, index) =>
    holds ? [{ id, from: at, to: changes[index + 1]?.at ?? Infinity }] : [],
  );
}

/** A pass lasts until it ends, its process is frozen, or the last thing that a killed process said. */
export function passesOf({ id, reports }: History): Span[] {
  const passes: Span[] = [];
  const open = new Map<string, number>();
  const close = (name: string, to: number): void => {
    const from = open.get(name);
    if (from !== undefined) passes.push({ id, from, to });
    open.delete(name);
  };
  for (const report of reports) {
    if (report.type === "start") open.set(report.name, report.at);
    if (report.type === "end") close(report.name, report.at);
    if (report.type === "freeze") for (const name of open.keys()) close(name, report.at);
  }
  for (const name of open.keys()) close(name, reports.at(-1)?.at ?? 0);
  return passes;
}

/** The passes that began while another process was in one. This takes no account of the Lease. */
export function overlaps(histories: readonly History[]): string[] {
  const busyUntil = new Map<string, number>();
  const passes = histories.flatMap(passesOf).sort((a, b) => a.from - b.from);
  return passes.flatMap(({ id, from, to }) => {
    busyUntil.set(id, Math.max(to, busyUntil.get(id) ?? 0));
    const other = [...busyUntil].find(([each, until]) => each !== id && until > from);
    return other ? [`${id} began a pass at ${from} while ${other[0]} was in one`] : [];
  });
}

/**
 * The passes begun and the writes made by a process that did not hold the Lease. `inFlight` counts the writes that
 * are excused because they were past the check, and not yet on the wire, when the process froze.
 */
export function trespasses(histories: readonly History[]): { found: string[]; inFlight: number } {
  const tenures = tenuresOf(histories);
  const found: string[] = [];
  let inFlight = 0;
  for (const history of histories) {
    const { id, reports, writes } = history;
    const own = tenures.filter((tenure) => tenure.id === id);
    const holds = (at: number): boolean => own.some(({ from, to }) => from <= at && at < to);
    for (const report of reports) {
      if (report.type === "start" && !holds(report.at)) found.push(`${id} began a pass at ${report.at}`);
    }
    for (const { at, name } of writes.filter(({ at }) => !holds(at))) {
      if (wasInFlight(history, name, at)) inFlight++;
      else found.push(`${id} wrote ${name} at ${at}`);
    }
  }
  return { found, inFlight };
}

/** A pass has one write open at a time, so only the first write of an object after the freeze can be that one. */
function wasInFlight({ reports, writes }: History, name: string, at: number): boolean {
  const freeze = reports.findLast((report) => report.type === "freeze" && report.at < at);
  if (freeze?.type !== "freeze" || !freeze.sent.includes(name)) return false;
  return writes.find((write) => write.name === name && write.at > freeze.at)?.at === at;
}

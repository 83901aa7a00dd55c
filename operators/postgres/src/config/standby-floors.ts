import type { Parameters } from "./postgresql-conf.ts";

/** Parameters that a standby must have at least as high as its primary: pg_controldata's name, and the default. */
const FLOORS: readonly (readonly [parameter: string, control: string, fallback: number])[] = [
  ["max_connections", "max_connections setting", 100],
  ["max_worker_processes", "max_worker_processes setting", 8],
  ["max_prepared_transactions", "max_prepared_xacts setting", 0],
  ["max_locks_per_transaction", "max_locks_per_xact setting", 64],
];

/** Those of them that are among these parameters. */
export function floorsIn(parameters: Parameters): Parameters {
  return Object.fromEntries(Object.entries(parameters).filter(([name]) => FLOORS.some(([floor]) => floor === name)));
}

/** Whether going from one set of parameters to the other lowers any that standbys must keep up with. */
export function lowersFloor(from: Parameters, to: Parameters): boolean {
  return FLOORS.some(([name, , fallback]) => Number(to[name] ?? fallback) < Number(from[name] ?? fallback));
}

/**
 * The values that keep a standby replaying while its primary still runs with higher ones than `wanted`.
 * They lapse once the primary has restarted with the lower value and the standby has replayed that.
 */
export function standbyFloors(wanted: Parameters, control: ReadonlyMap<string, string>): Parameters {
  return Object.fromEntries(
    FLOORS.flatMap(([parameter, label, fallback]) => {
      const floor = Number(control.get(label));
      return floor > Number(wanted[parameter] ?? fallback) ? [[parameter, String(floor)]] : [];
    }),
  );
}

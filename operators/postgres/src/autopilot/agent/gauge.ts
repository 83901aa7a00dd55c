import { sum } from "../amounts.ts";
import type { PoolUse } from "../pool-use.ts";
import { type DiskReading, type Load, type ServerReading, SPAN } from "../readings.ts";
import type { Usage } from "./processes.ts";
import type { DiskSample, ServerSample } from "./samples.ts";

/** For what comes seldom, or moves slowly. */
const LONG_SPAN: number = 10 * SPAN;
/** WAL comes and goes in files of 16 MiB, which is no growth. */
const LEAST_GROWTH_MIB = { fast: 56, slow: 24 } as const;
const LEAST_WAL_MIB = 32;

/** Below these a figure is 0, which is what a cluster at rest has. */
const FLOORS: Readonly<Record<keyof Load, number>> = {
  cpuMillis: 100,
  memoryMiB: 64,
  active: 0.5,
  connections: 4,
  transactions: 5,
  rollbacks: 1,
  walKiBps: 64,
  tempKiBps: 256,
  tempFileKiB: 1,
  forcedCheckpoints: 1,
};

export interface Moment extends ServerSample, Usage {
  readonly pools: readonly PoolUse[];
}

type Timed<Sample> = Sample & { readonly at: number };

/** The figure to publish. It is the last one, unless the measured one is clearly another. */
export function steady(last: number | undefined, measured: number, floor: number, tolerance: number = 0.2): number {
  const holds = last !== undefined && Math.abs(measured - last) < Math.max(floor / 2, tolerance * last);
  if (holds) return last;
  return measured < floor ? 0 : Number(measured.toFixed(measured < 10 ? 1 : 0));
}

/** Turns a volume's samples into readings. */
export class DiskGauge {
  #samples: Timed<Pick<DiskSample, "usedMiB">>[] = [];
  #last: DiskReading | undefined;

  /**
   * What ends by itself is no growth: WAL up to its ordinary size, and the copy that is made while no server runs.
   *
   * @param at in milliseconds, on a monotonic clock
   * @param ordinaryWalMiB absent while no server runs
   */
  take(at: number, sample: DiskSample, ordinaryWalMiB: number | undefined): DiskReading {
    if (ordinaryWalMiB === undefined) this.#samples = [];
    else keep(this.#samples, { at, usedMiB: sample.usedMiB - ordinaryWalMiB });
    const samples = this.#samples;
    const growth = (from: number, to: number, leastMiB: number): number => {
      const [first, last] = [samples.at(-1 - from), samples.at(-1 - to)];
      const gained = first && last ? last.usedMiB - first.usedMiB : 0;
      return first && last && gained >= leastMiB ? (gained * 1024_000) / (last.at - first.at) : 0;
    };
    // One burst is forgotten as soon as it has left the short span, since it lies in only one half of the long one.
    const slow = Math.min(
      growth(LONG_SPAN, LONG_SPAN / 2, LEAST_GROWTH_MIB.slow),
      growth(LONG_SPAN / 2, 0, LEAST_GROWTH_MIB.slow),
    );
    const rate = growth(SPAN, 0, LEAST_GROWTH_MIB.fast) || slow;
    const size = sample.usedMiB + sample.freeMiB;
    const sizeMiB = steady(this.#last?.sizeMiB, size, 1, 0.02);
    const last = sizeMiB === this.#last?.sizeMiB ? this.#last : undefined;
    this.#last = {
      sizeMiB,
      usedMiB: steady(last?.usedMiB, sample.usedMiB, 80, 0.1),
      freeMiB: steady(last?.freeMiB, sample.freeMiB, 80, 0.1),
      growthKiBps: steady(last?.growthKiBps, rate, 1),
    };
    return this.#last;
  }
}

/** Turns the samples of one server into readings, once there are enough of one run. */
export class ServerGauge {
  #samples: Timed<Moment>[] = [];
  #last: ServerReading | undefined;

  reset(): void {
    this.#samples = [];
    this.#last = undefined;
  }

  /** @param agedFrom the age from which a database is reported */
  take(at: number, now: Moment, agedFrom: number | undefined): ServerReading | undefined {
    if (now.run !== this.#samples[0]?.run) this.reset();
    const samples = keep(this.#samples, { ...now, at });
    const [first, oldest = first] = [samples.at(-1 - SPAN), samples[0]];
    if (!first || !oldest) return undefined;
    const [recent, seconds, last] = [samples.slice(-SPAN), (at - first.at) / 1000, this.#last];
    const mean = (of: (sample: Moment) => number): number => sum(recent.map(of)) / SPAN;
    // A reset of the statistics, or a dropped database, lowers a total.
    const rate = (field: keyof Moment & `${string}${"Total" | "Ms"}`): number =>
      Math.max(0, now[field] - first[field]) / seconds;

    const [walKiBps, tempKiBps] = [rate("walBytesTotal") / 1024, rate("tempBytesTotal") / 1024];
    const measured: Load = {
      cpuMillis: rate("cpuMs"),
      memoryMiB: mean(({ memoryMiB }) => memoryMiB),
      // Samples miss short queries by chance, and the total misses a long one until it has ended.
      active: Math.max(
        mean(({ active }) => active),
        rate("activeMsTotal") / 1000,
      ),
      connections: mean(({ connections }) => connections),
      transactions: rate("transactionsTotal"),
      rollbacks: rate("rollbacksTotal"),
      walKiBps,
      tempKiBps,
      tempFileKiB: tempKiBps >= FLOORS.tempKiBps ? tempKiBps / (rate("tempFilesTotal") || 1) : 0,
      forcedCheckpoints:
        walKiBps >= FLOORS.walKiBps ? Math.max(0, now.forcedCheckpointsTotal - oldest.forcedCheckpointsTotal) : 0,
    };
    const load = { ...measured };
    for (const field of Object.keys(FLOORS) as (keyof Load)[]) {
      load[field] = steady(last?.load[field], measured[field], FLOORS[field]);
    }

    const held = <Holder extends { heldMiB: number }>(holder: Holder | null, before?: Holder): Holder | undefined => {
      const heldMiB = steady(before?.heldMiB, holder?.heldMiB ?? 0, 2 * LEAST_WAL_MIB, 0.1);
      return holder && heldMiB > 0 ? { ...holder, heldMiB } : undefined;
    };
    const behind = Object.entries(now.lagsMiB ?? {}).flatMap(([slot, lag]) => {
      const before = last?.behind[slot];
      const lagMiB = steady(before?.lagMiB, lag, LEAST_WAL_MIB);
      const gain = (((first.lagsMiB?.[slot] ?? lag) - lag) * 1024) / seconds;
      return lagMiB > 0 ? [[slot, { lagMiB, gainKiBps: steady(before?.gainKiBps, gain, 16) }]] : [];
    });
    const { primary, connectionLimit, checkpointSeconds, checksumFailures, pools, oldest: eldest, holder } = now;
    const isAged = primary && agedFrom !== undefined && eldest.age >= agedFrom;
    const most = (sample: Moment, field: keyof PoolUse): number => Math.max(0, ...sample.pools.map((it) => it[field]));
    const total = (sample: Moment, field: keyof PoolUse): number => sum(sample.pools.map((it) => it[field]));
    const pooled = (field: keyof NonNullable<ServerReading["pool"]>, floor: number, of: (it: Moment) => number) =>
      steady(last?.pool?.[field], mean(of), floor);
    this.#last = {
      primary,
      load,
      connectionLimit: Math.max(0, connectionLimit),
      checkpointSeconds,
      checksumFailures: steady(last?.checksumFailures, checksumFailures, 1),
      slot: held(now.slot, last?.slot),
      archiver: held(now.archiver, last?.archiver),
      behind: Object.fromEntries(behind),
      aged: isAged
        ? {
            database: eldest.database,
            age: steady(last?.aged?.age, eldest.age, 1, 0.1),
            heldBy: holder && holder.age >= agedFrom ? holder.what : undefined,
          }
        : undefined,
      pool:
        primary && pools.length > 0
          ? {
              waiting: pooled("waiting", 1, (it) => total(it, "waiting")),
              busiest: pooled("busiest", 1, (it) => most(it, "busiest")),
              pairs: Math.max(...recent.map((it) => most(it, "pairs"))),
              direct: pooled("direct", 4, (it) => it.connections - total(it, "servers")),
            }
          : undefined,
    };
    return this.#last;
  }
}

function keep<Sample>(samples: Sample[], sample: Sample): Sample[] {
  if (samples.push(sample) > LONG_SPAN + 1) samples.shift();
  return samples;
}

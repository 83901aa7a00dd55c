import type { Meters, Reading } from "../runtime/meters.ts";
import type { Controller } from "./define-controller.ts";
import type { Outcome } from "./outcome.ts";
import type { Priority } from "./queue.ts";

/** What a controller's queue looks like at a scrape. */
export interface Load {
  readonly depth: Readonly<Record<Priority, number>>;
  /** How long each running pass has taken so far. */
  readonly runningMs: readonly number[];
}

export interface ControllerMeters {
  added(): void;
  looped(): void;
  ended(ending: { outcome: Outcome; waitedMs: number; tookMs: number; requeued: boolean; timedOut: boolean }): void;
}

/** controller-runtime's buckets, so that quantiles over both kinds of operator add up. */
const RECONCILE_BUCKETS: readonly number[] = [
  0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.25, 1.5, 1.75, 2,
  2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 15, 20, 25, 30, 40, 50, 60,
];
const QUEUE_BUCKETS: readonly number[] = [1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, 1000];
const RESULTS: readonly string[] = ["success", "error", "requeue", "requeue_after"];

/** One controller's series, under controller-runtime's names and labels. Each counter starts at zero. */
export function controllerMeters(
  meters: Meters,
  { name, concurrency }: Controller,
  load: () => Load,
): ControllerMeters {
  const own = { controller: name };
  const queue = { name, controller: name };
  const counter = (metric: string, help: string, labels: Record<string, string>): (() => void) => {
    const series = meters.counter(metric, help, Object.keys(labels));
    series.inc(labels, 0);
    return (): void => series.inc(labels);
  };
  const histogram = (
    metric: string,
    help: string,
    labels: typeof own,
    buckets: readonly number[],
  ): ((ms: number) => void) => {
    const series = meters.histogram(metric, help, Object.keys(labels), buckets);
    return (ms: number): void => series.observe(labels, ms / 1000);
  };
  const gauge = (metric: string, help: string, labels: typeof own, read: (load: Load) => number): void =>
    meters.sample(metric, help, Object.keys(labels), () => [[labels, read(load())]]);

  const results = new Map(
    RESULTS.map((result) => [
      result,
      counter("controller_runtime_reconcile_total", "Passes, by result.", { ...own, result }),
    ]),
  );
  const errors = counter("controller_runtime_reconcile_errors_total", "Passes that threw.", own);
  const terminal = counter(
    "controller_runtime_terminal_reconcile_errors_total",
    "Passes that stalled their object.",
    own,
  );
  const panics = counter(
    "controller_runtime_reconcile_panics_total",
    "Passes that threw a TypeError or ReferenceError.",
    own,
  );
  const timeouts = counter("controller_runtime_reconcile_timeouts_total", "Passes that ran out of time.", own);
  const took = histogram("controller_runtime_reconcile_time_seconds", "Length of a pass.", own, RECONCILE_BUCKETS);
  const retries = counter("workqueue_retries_total", "Keys put back after an error or a conflict.", queue);
  const waited = histogram("workqueue_queue_duration_seconds", "Time that a key waited.", queue, QUEUE_BUCKETS);
  const worked = histogram("workqueue_work_duration_seconds", "Time that a key was worked on.", queue, QUEUE_BUCKETS);
  gauge("controller_runtime_max_concurrent_reconciles", "Passes allowed at once.", own, () => concurrency);
  gauge("controller_runtime_active_workers", "Passes running.", own, ({ runningMs }) => runningMs.length);
  gauge("workqueue_unfinished_work_seconds", "Total age of the passes running.", queue, ({ runningMs }) =>
    runningMs.reduce((sum, ms) => sum + ms / 1000, 0),
  );
  gauge("workqueue_longest_running_processor_seconds", "Age of the oldest pass running.", queue, ({ runningMs }) =>
    runningMs.reduce((most, ms) => Math.max(most, ms / 1000), 0),
  );
  meters.sample("workqueue_depth", "Keys waiting.", ["name", "controller", "priority"], (): Reading[] => {
    const { normal, low } = load().depth;
    return [
      [{ ...queue, priority: "0" }, normal],
      [{ ...queue, priority: "-100" }, low],
    ];
  });

  return {
    added: counter("workqueue_adds_total", "Keys added.", queue),
    looped: counter("trimtab_write_loops_total", "Writes that were part of a loop, and slowed their object down.", own),
    ended({ outcome, waitedMs, tookMs, requeued, timedOut }): void {
      const { type } = outcome;
      const isError = type === "failed" || type === "stalled";
      results.get(isError ? "error" : type === "unfinished" ? "requeue" : requeued ? "requeue_after" : "success")?.();
      if (isError) errors();
      if (type === "stalled") terminal();
      if (type === "failed" && (outcome.error instanceof TypeError || outcome.error instanceof ReferenceError))
        panics();
      if (type === "failed" || type === "unfinished") retries();
      if (timedOut) timeouts();
      waited(waitedMs);
      took(tookMs);
      worked(tookMs);
    },
  };
}

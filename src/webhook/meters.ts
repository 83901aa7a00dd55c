import type { Clock } from "../runtime/clock.ts";
import type { Meters, Reading } from "../runtime/meters.ts";

const BUCKETS: readonly number[] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

export interface WebhookMeters {
  /** A request has come. Call the result with the HTTP status of its answer. */
  begin(path: string): (code: number) => void;
  handlerThrew(): void;
  certificateRead(failed: boolean): void;
}

/** The names and labels are controller-runtime's, where `webhook` is the path. */
export function webhookMeters(meters: Meters, clock: Clock, paths: readonly string[]): WebhookMeters {
  const prefix = "controller_runtime_webhook";
  const requests = meters.counter(`${prefix}_requests_total`, "Reviews, by HTTP status.", ["webhook", "code"]);
  const latency = meters.histogram(`${prefix}_latency_seconds`, "How long reviews take.", ["webhook"], BUCKETS);
  const panics = meters.counter(`${prefix}_panics_total`, "Handlers and conversions that threw.", []);
  const reads = meters.counter("certwatcher_read_certificate_total", "Reads of the serving certificate.", []);
  const misreads = meters.counter("certwatcher_read_certificate_errors_total", "Those that failed.", []);
  const inFlight = new Map(paths.map((path) => [path, 0]));
  meters.sample(`${prefix}_requests_in_flight`, "Reviews under way.", ["webhook"], () =>
    [...inFlight].map(([webhook, count]): Reading => [{ webhook }, count]),
  );
  for (const webhook of paths) for (const code of ["200", "500"]) requests.inc({ webhook, code }, 0);
  const shift = (path: string, by: number): unknown => inFlight.set(path, (inFlight.get(path) ?? 0) + by);
  return {
    begin(webhook: string): (code: number) => void {
      const began = clock.monotonic();
      shift(webhook, 1);
      return (code: number): void => {
        shift(webhook, -1);
        requests.inc({ webhook, code: String(code) });
        latency.observe({ webhook }, (clock.monotonic() - began) / 1000);
      };
    },
    handlerThrew: (): void => panics.inc(),
    certificateRead(failed: boolean): void {
      reads.inc();
      if (failed) misreads.inc();
    },
  };
}

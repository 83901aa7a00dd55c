import type { Cache } from "../cache/cache.ts";
import type { Mirror } from "../cache/mirror.ts";
import type { Client } from "../client/client.ts";
import type { RequestReport } from "../client/options.ts";
import type { Elector } from "../election/elector.ts";
import type { Meters, Reading } from "../runtime/meters.ts";
import { authorsRegistry } from "../runtime/metrics.ts";
import { kindId } from "../schema/kind.ts";
import type { Page } from "./health.ts";

export function requestCounter(meters: Meters): (client: Client) => (done: RequestReport) => void {
  const help = "Requests to API servers, by status code, method and host.";
  const requests = meters.counter("rest_client_requests_total", help, ["code", "method", "host"]);
  return (client: Client) => {
    const { host } = new URL(client.server);
    return ({ code, method }: RequestReport): void => requests.inc({ code: String(code ?? "<error>"), method, host });
  };
}

export function meterProcess(meters: Meters): void {
  const one = (name: string, help: string, read: () => number): void =>
    meters.sample(name, help, [], () => [[{}, read()]]);
  one("process_cpu_seconds_total", "User and system CPU time.", () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  });
  one("process_resident_memory_bytes", "Resident memory.", () => process.memoryUsage.rss());
  one("process_start_time_seconds", "When the process started.", () => Math.round(performance.timeOrigin / 1000));
  one("nodejs_heap_size_used_bytes", "The JavaScript heap in use.", () => process.memoryUsage().heapUsed);
}

/** Each figure is summed over the watches of a kind, so that many namespaces do not give many series. */
export function meterWatches(meters: Meters, cache: Cache): void {
  const each = (name: string, help: string, read: (mirror: Mirror) => number): void =>
    meters.sample(name, help, ["kind"], () =>
      cache.mirrors.map((mirror): Reading => [{ kind: kindId(mirror.kind) }, read(mirror)]),
    );
  each("trimtab_watches_down", "Watches that are failing or still filling.", ({ filled, outage }) =>
    Number(!filled || !!outage),
  );
  each("trimtab_watch_failures_total", "Failed tries at a list or a watch.", ({ failures }) => failures);
  each("trimtab_cached_objects", "Objects in the cache.", ({ view }) => view.store.size);
}

export function meterElection(meters: Meters, name: string, elector: Elector): void {
  meters.sample("leader_election_master_status", "1 while this replica leads.", ["name"], () => [
    [{ name }, Number(elector.leading)],
  ]);
  meters.sample("leader_election_slowpath_total", "Renewals that needed a fresh read.", ["name"], () => [
    [{ name }, elector.slowRenewals],
  ]);
}

export async function metricsPage({ registry }: Meters): Promise<Page> {
  const parts = await Promise.all([registry.metrics(), authorsRegistry.metrics()]);
  return { code: 200, type: registry.contentType, text: parts.join("\n") };
}

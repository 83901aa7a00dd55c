import { statfs } from "node:fs/promises";
import type { Clock, Logger } from "trimtab";
import type { OwnersQuery } from "../protocol/queries.ts";
import { familiesOf, type Sample, samplesOf } from "./catalogue.ts";
import { Complaints } from "./complaints.ts";
import { type Family, renderPage } from "./exposition.ts";
import { collectGarbage } from "./garbage.ts";
import { Patience } from "./patience.ts";
import { familyFor } from "./query-rows.ts";
import { runQuery } from "./run-query.ts";
import { ServerReader } from "./server-reader.ts";
import { type BackupFigures, backupSamples, isPrimary, type Standing, standingSamples } from "./standing.ts";

export interface MetricsOptions {
  readonly paths: { readonly sockets: string; readonly volume: string };
  readonly clock: Clock;
  readonly log: Logger;
  readonly standing: () => Standing;
  /** Nothing, if there are no backups or this is not the primary. */
  readonly backups: () => BackupFigures | undefined;
}

interface Outcome {
  readonly family: Family | undefined;
  readonly samples: readonly Sample[];
}

/** Below the 10 s that Prometheus allows by default. */
const PATIENCE_MS: number = 8000;
const QUERIES_AT_ONCE: number = 4;
/** Each scrape leaves about 20 KiB in the old generation. */
const SCRAPES_PER_COLLECTION: number = 40;

/** A member's metrics. Nothing is done between scrapes, and no part that fails or hangs costs the others. */
export class Metrics {
  readonly #options: MetricsOptions;
  readonly #complaints: Complaints;
  readonly #reader: ServerReader;
  readonly #server: Patience<Sample[]>;
  readonly #volume: Patience<Sample[]>;
  #page: Promise<string> | undefined;
  #scrapes: number = 0;

  constructor(options: MetricsOptions) {
    this.#options = options;
    this.#complaints = new Complaints(options.log);
    this.#reader = new ServerReader(options.paths.sockets, this.#complaints);
    this.#server = new Patience(options.clock, PATIENCE_MS);
    this.#volume = new Patience(options.clock, PATIENCE_MS);
  }

  /** Scrapes that overlap share one reading, so their number does not add to the server's load. */
  readonly page = (): Promise<string> => {
    this.#page ??= this.#collect().finally(() => {
      this.#page = undefined;
      if (++this.#scrapes % SCRAPES_PER_COLLECTION === 0) collectGarbage();
    });
    return this.#page;
  };

  async #collect(): Promise<string> {
    const { paths, backups } = this.#options;
    const standing = this.#options.standing();
    const [server, volume, outcomes] = await Promise.all([
      this.#server.run(() => this.#reader.read(standing)),
      this.#volume.run(() => volumeSamples(paths.volume)),
      this.#runAll(queriesFor(standing)),
    ]);
    const samples = [
      ...samplesOf({ pgc_up: server !== undefined, pgc_agent_memory_bytes: process.memoryUsage.rss() }),
      ...standingSamples(standing),
      // Without this, every alert that rests on the server's metrics would fall silent, and none would say so.
      ...(server ?? (standing.ready ? samplesOf({ pgc_collector_success: false }, { collector: "server" }) : [])),
      ...(volume ?? []),
      ...samplesOf({ pgc_collector_success: volume !== undefined }, { collector: "volume" }),
      ...backupSamples(backups()),
      ...outcomes.flatMap((outcome) => outcome.samples),
    ];
    return renderPage([...familiesOf(samples), ...outcomes.flatMap(({ family }) => family ?? [])]);
  }

  async #runAll(queries: readonly OwnersQuery[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    const left = queries.entries();
    const lane = async (): Promise<void> => {
      for (const [at, query] of left) outcomes[at] = await this.#run(query);
    };
    await Promise.all(Array.from({ length: QUERIES_AT_ONCE }, lane));
    return outcomes;
  }

  async #run(query: OwnersQuery): Promise<Outcome> {
    const { paths, clock } = this.#options;
    const began = clock.monotonic();
    const family = await this.#complaints.attempt(`query ${query.name}`, async () =>
      familyFor(query, await runQuery(query, paths.sockets, clock)),
    );
    const seconds = Math.round(clock.monotonic() - began) / 1000;
    const readings = { pgc_query_success: family !== undefined, pgc_query_duration_seconds: seconds };
    return { family, samples: samplesOf(readings, { query: query.name }) };
  }
}

/** A server that is closed to clients may show commits that will be undone, so it runs none. */
function queriesFor(standing: Standing): OwnersQuery[] {
  const place = isPrimary(standing) ? "Primary" : "Standbys";
  return (standing.plan?.queries ?? []).filter(({ runOn }) => standing.ready && (runOn === "All" || runOn === place));
}

async function volumeSamples(path: string): Promise<Sample[]> {
  const { blocks, bavail, bsize } = await statfs(path);
  return samplesOf({ pgc_volume_size_bytes: blocks * bsize, pgc_volume_free_bytes: bavail * bsize });
}

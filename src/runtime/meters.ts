import { Counter, Gauge, Histogram, Registry } from "prom-client";

export type LabelValues = Readonly<Record<string, string>>;
export type Reading = readonly [labels: LabelValues, value: number];

/** The runtime's own metrics, for one operator. Asking twice for a name gives the same metric. */
export class Meters {
  readonly registry: Registry = new Registry();
  readonly #readers: Map<string, Set<() => Iterable<Reading>>> = new Map();

  counter(name: string, help: string, labelNames: readonly string[]): Counter {
    return this.#existing<Counter>(name) ?? new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  histogram(name: string, help: string, labelNames: readonly string[], buckets: readonly number[]): Histogram {
    const config = { name, help, labelNames, buckets: [...buckets], registers: [this.registry] };
    return this.#existing<Histogram>(name) ?? new Histogram(config);
  }

  /** A value that is read at each scrape. Several readers may each give some of its series. */
  sample(name: string, help: string, labelNames: readonly string[], read: () => Iterable<Reading>): void {
    const known = this.#readers.get(name);
    const readers = (known ?? new Set()).add(read);
    if (known) return;
    this.#readers.set(name, readers);
    const collect = (): void => {
      metric.reset();
      for (const reader of readers) for (const [labels, value] of reader()) metric.inc(labels, value);
    };
    const config = { name, help, labelNames, collect, registers: [this.registry] };
    const metric: Counter | Gauge = name.endsWith("_total") ? new Counter(config) : new Gauge(config);
  }

  #existing<Metric>(name: string): Metric | undefined {
    return this.registry.getSingleMetric(name) as Metric | undefined;
  }
}

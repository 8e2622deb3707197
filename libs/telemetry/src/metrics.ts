import { setTimeout as sleep } from 'node:timers/promises';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

/** Well within the 10 s that Prometheus waits. */
const PATIENCE_MS = 5000;

type Sample = readonly [labels: Record<string, string>, value: number];

/** Makes gauges whose values come from one `read` at each scrape. */
export function measuring<Reading>(registry: Registry, read: () => Promise<Reading>) {
  let reading: Promise<Reading | undefined> | undefined;
  // While Redis or the database is away its figures are unknown, and the rest must still be served.
  const shared = () =>
    (reading ??= read()
      .catch(() => undefined)
      .finally(() => (reading = undefined)));
  return (
    name: string,
    help: string,
    pick: (reading: Reading) => number | readonly Sample[],
    labelNames: readonly string[] = [],
  ) =>
    new Gauge({
      name,
      help,
      labelNames,
      registers: [registry],
      async collect() {
        const found = await Promise.race([shared(), sleep(PATIENCE_MS, undefined, { ref: false })]);
        const value = found === undefined ? NaN : pick(found);
        this.reset();
        if (typeof value !== 'number') for (const sample of value) this.set(...sample);
        else if (labelNames.length === 0) this.set(value);
      },
    });
}

/** One process may run several services, which then share the counters that they both name. */
export function metricsIn(registry: Registry) {
  const registers = [registry];
  return {
    counter: (name: string, help: string, ...labelNames: string[]) =>
      (registry.getSingleMetric(name) as Counter | undefined) ??
      new Counter({ name, help, labelNames, registers }),
    gauge: (name: string, help: string) => new Gauge({ name, help, registers }),
    histogram: (name: string, help: string, more?: { labelNames?: string[]; buckets?: number[] }) =>
      new Histogram({ name, help, registers, ...more }),
  };
}

/** The coordinator counts these for dead and stuck workers, and the results service for errors. */
export function healingCounters(registry: Registry) {
  const { counter } = metricsIn(registry);
  return {
    splits: counter('ludus_batch_splits_total', 'Batches split after they had gone wrong twice'),
    setAside: counter('ludus_matches_set_aside_total', 'Matches that took down their workers'),
  };
}

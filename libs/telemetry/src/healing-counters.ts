import { Counter, type Registry } from 'prom-client';

/** The coordinator counts these for dead and stuck workers, and the results service for errors. One process may be both. */
export function healingCounters(registry: Registry) {
  const counter = (name: string, help: string) =>
    (registry.getSingleMetric(name) as Counter | undefined) ??
    new Counter({ name, help, registers: [registry] });
  return {
    splits: counter('ludus_batch_splits_total', 'Batches split after they had gone wrong twice'),
    setAside: counter('ludus_matches_set_aside_total', 'Matches that took down their workers'),
  };
}

import { RATE_SECONDS, type ClusterActivity, type WorkerInfo } from '@ludus/contracts';
import { fitFor, lanesOf, loadDemand, whyWaiting } from '@ludus/scheduling';
import type { Context } from './context.ts';
import { listingOf } from './evaluations.ts';

const MOST_EVALUATIONS = 100;

/** All of it is read from the queue and the store, so every coordinator says the same. */
export async function describeActivity(
  { store, queue, kinds }: Pick<Context, 'store' | 'queue' | 'kinds'>,
  workers: readonly WorkerInfo[],
): Promise<ClusterActivity> {
  const [depths, bySecond] = await Promise.all([queue.depths(), queue.throughput.history()]);
  const history = bySecond
    .slice(RATE_SECONDS - 1)
    .map((_, first) => bySecond.slice(first, first + RATE_SECONDS))
    .map((counts) => counts.reduce((sum, count) => sum + count) / RATE_SECONDS);

  const running = await store.evaluations.running();
  const lanes = lanesOf(workers);
  const evaluations = [];
  for (const evaluation of running.slice(0, MOST_EVALUATIONS)) {
    const { number, spec } = evaluation;
    const leases = await store.leases.all(number);
    const demand = await loadDemand(store, evaluation, leases, fitFor(lanes, spec));
    evaluations.push({
      ...listingOf(await kinds.open(store, evaluation)),
      jobs: leases.filter(({ issued }) => issued).length,
      waiting: whyWaiting(workers, spec, demand) ?? evaluation.waiting,
    });
  }
  const matchesPerSecond = history.at(-1) ?? 0;
  return { ...depths, matchesPerSecond, history, running: running.length, evaluations };
}

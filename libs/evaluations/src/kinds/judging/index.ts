import { ERASED, type JudgeRequest, type JudgeSpec } from '@ludus/contracts';
import {
  FIRST_TURN_MS,
  botsOfCheck,
  quickMs,
  type Capacity,
  type FurthestBehind,
} from '@ludus/scheduling';
import type { QuickPairings } from '@ludus/store';
import { FIXED_SCHEDULE, namesIn } from '../fixed-schedule.ts';
import type { Kind } from '../kind.ts';
import { planJudging } from './plan.ts';
import { keepAside, onRefereeFailure, withoutWordsOn } from './referee-failures.ts';

/** Each mark stands by itself, so it does not wait for a slow bot's. */
async function nextPairing(
  furthestBehind: FurthestBehind,
  { slow, crowded }: Capacity,
  quick: QuickPairings,
) {
  const next = await furthestBehind();
  if (!next || (slow.length === 0 && (next.sampleMs ?? 0) <= FIRST_TURN_MS)) return next;
  return (await furthestBehind(quick)) ?? (crowded ? undefined : next);
}

function quickPairings({ slow }: Capacity): QuickPairings {
  const except = new Set(slow.flatMap((lease) => (lease.kind === 'batch' ? lease.pairing : [])));
  return { except: [...except], mostSampleMs: quickMs(slow) };
}

/** Each submission passes or fails against the same opponents, or a score. It runs strangers' code for marks, so every job is `exposed`. */
export const judging: Kind<JudgeSpec, JudgeRequest> = {
  ...FIXED_SCHEDULE,
  noun: 'judging',
  passesSlowBots: true,
  givesMarks: true,
  // Its feedback is to show each bot's log.
  reuse: { needsLogs: true },
  plan: planJudging,
  footprintOf: ({ sets, seats }) => ({
    spreadsSeats: seats <= 2,
    optionSets: sets.map(({ options }) => options),
  }),
  matchesPerPairing: ({ need }) => need.games,
  refill(_store, _evaluation, capacity) {
    const quick = quickPairings(capacity);
    return capacity.cutBatches((furthestBehind) => nextPairing(furthestBehind, capacity, quick));
  },

  /** An opponent that cannot play ends it. A submission that cannot play only fails. */
  completeCheck: ({ opponents, seats, sets }, { firstEntrant }, job) => ({
    ...job,
    exposed: true,
    ...(firstEntrant < opponents ? { trial: { seats, sets } } : { separately: true }),
  }),
  completeBatch: (_store, _evaluation, _range, job) => Promise.resolve({ ...job, exposed: true }),

  /** Keeps what each submission's build said, and takes those that cannot play out of the schedule. */
  async onChecked(store, evaluation, range, checks) {
    const { number, spec, planned } = evaluation;
    let dropped = 0;
    for (const [offset, { name }] of botsOfCheck(evaluation, range).entries()) {
      const [entrant, check] = [range.firstEntrant + offset, checks[offset]];
      if (!check || entrant < spec.opponents) continue;
      await store.checks.add(number, spec.submissions.indexOf(name), check);
      if (check.problem !== null) dropped += await store.pairings.dropEntrant(number, entrant);
    }
    // Even if nothing was dropped: a judging with no bot that can play is finished by this update.
    await store.evaluations.update(number, { planned: planned - dropped * spec.need.games });
  },

  onUnplayable: onRefereeFailure,

  async rewind(store, evaluation, voiding, batches) {
    await FIXED_SCHEDULE.rewind(store, evaluation, voiding, batches);
    await keepAside(store, evaluation, batches);
    return undefined;
  },

  /** In a game for one, each submission has seeds of its own, so there are no standings to make of them. */
  summarize: (store, evaluation) =>
    evaluation.spec.seats === 1
      ? Promise.resolve({ matches: evaluation.played, copies: 0, standings: [], crossTable: [] })
      : FIXED_SCHEDULE.summarize(store, evaluation),

  labelsIn: (spec) => [...namesIn(spec), ...spec.submissions],

  async anonymize(store, evaluation, { labels }) {
    const { number, spec } = evaluation;
    for (const [submission, name] of spec.submissions.entries()) {
      if (!labels.has(name)) continue;
      const [check] = (await store.checks.range(number, submission, submission + 1)).values();
      const problem = check?.problem === null ? null : ERASED;
      if (check) await store.checks.replace(number, submission, { problem, buildOutput: '' });
    }
    return {
      spec: { ...spec, submissions: spec.submissions.map((name) => labels.get(name) ?? name) },
      ...(evaluation.state !== null && {
        state: withoutWordsOn(evaluation, (name) => labels.has(name)),
      }),
    };
  },
};

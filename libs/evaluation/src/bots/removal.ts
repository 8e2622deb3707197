// What becomes of one evaluation when a bot in it is deleted.

import {
  parseMatchId,
  rotationsIn,
  type Entrant,
  type EvaluationSpec,
  type Summary,
} from '@ludus/contracts';
import {
  BUILD_ONLY,
  versionOf,
  type BotKey,
  type EvaluationChanges,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import { matchesLeft } from '../batch-store.ts';
import { tallyAgain } from '../ladder/rebuild.ts';
import { Search } from '../tune/search.ts';
import { Departure, WORKERS_FAILED } from './departure.ts';
import { takeOffLadder } from './ladder-removal.ts';

export interface Removal {
  /** `unlisted`: it only had the bot built. */
  readonly fate: 'changed' | 'deleted' | 'unlisted';
  readonly matches: number;
  /** Their jobs may be in the queue, and their reports will be ignored. */
  readonly unwanted: readonly Lease[];
}

const NO_SUMMARY: Summary = { matches: 0, copies: 0, digest: null, standings: [], crossTable: [] };

/** Nothing if the evaluation would have no meaning. */
function specWithout(spec: EvaluationSpec, departure: Departure): EvaluationSpec | undefined {
  const entrants = departure.without(spec.entrants);
  switch (spec.kind) {
    case 'judge': {
      const opponents = departure.placeOf(spec.opponents);
      const submissions = spec.submissions.filter((name) => !departure.labels.includes(name));
      const isLeft = opponents > 0 && submissions.length > 0;
      return isLeft ? { ...spec, entrants, opponents, submissions } : undefined;
    }
    case 'compare': {
      // The verdict rested on every match, but each of the others is still a fair one.
      const { seed, seedRule, conditions, seats, fresh } = spec;
      return { kind: 'tournament', seed, seedRule, conditions, entrants, seats, fresh };
    }
    case 'tune': {
      const closing = { ...spec.closing, entrants: departure.without(spec.closing.entrants) };
      return departure.has(0) ? undefined : { ...spec, entrants, closing };
    }
    default:
      return { ...spec, entrants };
  }
}

/** A report on an old check would be read against the new entrants, so each gets a new lease. */
async function renewChecks(store: Store, leases: readonly Lease[], departure: Departure) {
  for (const lease of leases.filter(({ pairing }) => pairing === null)) {
    await store.leases.delete(lease);
    const firstSample = departure.placeOf(lease.firstSample);
    const samples = departure.placeOf(lease.firstSample + lease.samples) - firstSample;
    if (samples > 0 || lease.samples === 0)
      await store.leases.add({ ...lease, firstSample, samples });
  }
}

/** The matches that are leased, or yet to be. */
async function matchesToCome(store: Store, number: number, spec: EvaluationSpec): Promise<number> {
  const pairings = new Map((await store.pairings.all(number)).map((row) => [row.pairing, row]));
  const ranges = [
    ...(await store.leases.all(number)),
    ...[...pairings.values()].map(({ pairing, nextSample, samples }) => ({
      pairing,
      firstSample: nextSample,
      samples: Math.max(0, samples - nextSample),
    })),
  ];
  return ranges.reduce((sum, { pairing, firstSample, samples }) => {
    const members = pairings.get(pairing ?? -1)?.members;
    if (!members || samples === 0) return sum;
    const { length } = rotationsIn(spec, members);
    return sum + Math.min(samples * length, matchesLeft(spec, firstSample, length));
  }, 0);
}

async function endSchedule(store: Store, number: number): Promise<void> {
  for (const lease of await store.leases.all(number)) await store.leases.delete(lease);
  await store.pairings.close(number);
}

/** An error may name the bot, or quote its compiler. Another bot's refusal stands. */
function withoutError(
  { status, error }: StoredEvaluation,
  staying: readonly Entrant[],
  { labels }: Departure,
): EvaluationChanges {
  if (error === null) return {};
  if (status !== 'rejected') return { error: WORKERS_FAILED };
  const blames = (name: string) => error.startsWith(`bot "${name}": `);
  const isOthers = staying.some(({ name }) => blames(name)) && !labels.some(blames);
  return isOthers ? {} : { status: 'cancelled', error: null };
}

/** What only its kind has to change, once the bot's pairings are gone. */
async function changesOfKind(
  store: Store,
  evaluation: StoredEvaluation,
  spec: EvaluationSpec,
  departure: Departure,
): Promise<EvaluationChanges> {
  const { number, spec: before, state } = evaluation;
  switch (before.kind) {
    case 'judge': {
      const gone = departure.labels.map((label) => before.submissions.indexOf(label));
      await store.erasure.dropSubmissions(
        number,
        gone.filter((submission) => submission >= 0),
      );
      return {};
    }
    case 'compare':
      await endSchedule(store, number);
      // It tallied no further than its test had read.
      for (const pairing of await store.pairings.all(number)) {
        const tally = await tallyAgain(store, { spec }, pairing);
        await store.pairings.update(pairing, {
          tally: tally.matches > 0 ? JSON.stringify(tally) : null,
        });
      }
      return { state: null, status: 'finished', error: null, setAside: [] };
    case 'tune': {
      await endSchedule(store, number);
      const search = new Search(before, state);
      search.close(null);
      const pairing = parseMatchId(search.describe().firstFault?.match ?? '')?.pairing;
      if (!(await store.pairings.find(number, pairing ?? -1))) search.forgetFirstFault();
      return { state: search.toText(), status: 'finished', error: null, setAside: [] };
    }
    case 'ladder':
      return takeOffLadder(store, { ...evaluation, spec: before }, departure);
    default:
      return {};
  }
}

/** In a transaction on the evaluation. It leaves an empty summary, marked as stale. */
export async function takeOut(
  store: Store,
  evaluation: StoredEvaluation,
  bot: BotKey,
): Promise<Removal | undefined> {
  const { number, spec: before, requestHash } = evaluation;
  const departure = new Departure(before.entrants, (each) => versionOf(each.bot).name === bot.name);
  if (departure.entrants.length === 0) return undefined;
  const leases = await store.leases.all(number);
  const spec = specWithout(before, departure);
  const matches = spec
    ? await store.erasure.dropEntrants(number, departure.entrants)
    : evaluation.played;
  const played = evaluation.played - matches;

  const isEmpty =
    spec?.kind === 'tournament' || spec?.kind === 'list'
      ? (await store.pairings.all(number)).length === 0 || (before.kind === 'compare' && !played)
      : false;
  if (!spec || isEmpty) {
    await store.evaluations.delete(number);
    return { fate: requestHash === BUILD_ONLY ? 'unlisted' : 'deleted', matches, unwanted: leases };
  }

  await renewChecks(store, leases, departure);
  const changes = await changesOfKind(store, evaluation, spec, departure);
  await store.evaluations.update(number, {
    ...withoutError(evaluation, spec.entrants, departure),
    setAside: evaluation.setAside.filter(
      ({ bots }) => !bots.some((name) => departure.labels.includes(name)),
    ),
    ...changes,
    spec,
    played,
    reused: Math.min(evaluation.reused, played),
    planned: played + (await matchesToCome(store, number, spec)),
  });
  await store.evaluations.saveSummary(number, NO_SUMMARY, true);
  const left = new Set((await store.leases.all(number)).map(({ id }) => id));
  return { fate: 'changed', matches, unwanted: leases.filter(({ id }) => !left.has(id)) };
}

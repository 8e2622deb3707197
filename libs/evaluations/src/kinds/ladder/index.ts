import {
  ERASED,
  InputError,
  anonymousName,
  type LadderRequest,
  type LadderSpec,
} from '@ludus/contracts';
import type { Cause } from '@ludus/scheduling';
import type { BatchLease, Deletion, Lease, Store } from '@ludus/store';
import { WORKERS_FAILED, isVersionOf, rename } from '../../bots/anonymous-names.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { chooseScoring } from '../../scoring/index.ts';
import { FIXED_SCHEDULE, loadTallies, tallySamples } from '../fixed-schedule.ts';
import type { Kind, Opened, Planned } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { seatRangeAt } from '../tables.ts';
import { loadContest, setTerms } from './contest.ts';
import { narrowDown } from './for-one.ts';
import { fileFailure } from './game-failures.ts';
import { firstGoal } from './goal.ts';
import { isHearing, noteHearing } from './inquiry.ts';
import {
  MAX_STRIKES,
  activate,
  admit,
  contentsOf,
  leaveLadder,
  putAside,
  resolveNewcomers,
  saveEntries,
} from './membership.ts';
import { keepRatings, rateLadder, ratePart } from './ratings.ts';
import { Roster, isIn, type LadderEntry } from './roster.ts';
import { hasTurnsLeft, takeTurns } from './turns.ts';

const GAME_FAILED = 'the game failed, beside a bot that has since been deleted';

/** Of a problem that may quote a deleted bot. */
function wordsInPlaceOf({ membership, strikes, gameFailures, failedAlone }: LadderEntry) {
  if (failedAlone) return undefined;
  if (membership !== 'aside' || gameFailures !== undefined) return GAME_FAILED;
  return strikes > 0 ? WORKERS_FAILED : undefined;
}

/** The names that versions share on a ladder are in its state. */
async function anonymousRoster(store: Store, evaluation: Opened<LadderSpec>, deletion: Deletion) {
  const roster = new Roster(evaluation);
  const { members } = roster.state;
  const own = members.filter((entry) => isVersionOf(deletion, roster.botOf(entry)));
  const names = rename(
    members.map(({ name }) => name),
    new Map(own.map(({ name }) => [name, [anonymousName(deletion.number)]])),
  );
  for (const entrant of (await store.ladders.problems(evaluation.number)).keys()) {
    const entry = roster.entry(entrant);
    const words = own.includes(entry) ? ERASED : wordsInPlaceOf(entry);
    if (words !== undefined) await store.ladders.setProblem(evaluation.number, entrant, words);
  }
  return JSON.stringify({
    ...roster.state,
    members: members.map((entry) =>
      own.includes(entry) ? { ...entry, name: names.get(entry.name) } : entry,
    ),
  });
}

async function onGameFailed(store: Store, roster: Roster, lease: BatchLease, words: string) {
  const { entrants: members, matches } = await contentsOf(store, roster, lease);
  const [first = -1] = members;
  await fileFailure(store, roster, { members, matches }, words);
  if (isHearing(members)) noteHearing(roster, first, 'failed');
  const again = roster.isForOne ? await narrowDown(store, roster.entry(first), lease) : 0;
  await saveEntries(store, roster, matches - again);
}

async function onWorkersFailed(store: Store, roster: Roster, lease: Lease, { error, code }: Cause) {
  const { entrants, matches } = await contentsOf(store, roster, lease);
  const all = [...new Set(entrants)].map((entrant) => roster.entry(entrant));
  // Or a service that cannot be called would take the newcomers that it meets out of play.
  const urls = all.filter((entry) => roster.botOf(entry).runner === 'url');
  const suspects = urls.length > 0 && code === 'url-out-of-reach' ? urls : all;
  const untried = suspects.filter((entry) => entry.matches === 0);
  // If one of them has left, it may well have been that one.
  for (const entry of suspects.every(isIn) ? (untried.length > 0 ? untried : suspects) : []) {
    entry.strikes++;
    if (lease.kind === 'check' || entry.strikes >= MAX_STRIKES)
      await putAside(store, roster, entry, error);
  }
  await saveEntries(store, roster, matches);
}

/** Standings that never end: bots come and go, and each plays until its rating is precise. */
export const ladder: Kind<LadderSpec, LadderRequest> = {
  ...FIXED_SCHEDULE,
  noun: 'ladder',
  schedule: 'endless',
  passesSlowBots: true,
  describe: ({ spec }) => ({ ladder: spec.name }),
  wouldOrder: (evaluation, canRun) => hasTurnsLeft(new Roster(evaluation), canRun),
  refill: (store, evaluation, capacity) => takeTurns(store, new Roster(evaluation), capacity),
  completeCheck: (_spec, _range, job) => ({ ...job, separately: true }),
  summarize: async (store, evaluation) =>
    rateLadder(evaluation, await loadTallies(store, evaluation)),
  rate: (_store, evaluation, pairings) => Promise.resolve(ratePart(evaluation, pairings)),
  onSummary: (store, evaluation, figures, played) =>
    keepRatings(store, new Roster(evaluation), figures, played),
  dropEntrants: leaveLadder,
  anonymize: async (store, evaluation, { deletion }) => ({
    spec: evaluation.spec,
    state: await anonymousRoster(store, evaluation, deletion),
  }),

  async plan(request, planner) {
    const { name, seed, seats: wanted } = request;
    const { game, quotas } = planner;
    const bots = await resolveNewcomers(request.bots, planner);
    const sizes = seatRangeAt(game.rules.seats, wanted);
    const terms = { conditions: resolveConditions(game, request, bots), seats: sizes.max };
    const spec: LadderSpec = {
      kind: 'ladder',
      name,
      ...chooseSeeds(seed, game, { graded: true }),
      conditions: terms.conditions,
      entrants: [],
      seats: sizes.max,
      ...(sizes.min < sizes.max && { minSeats: sizes.min }),
      goal: firstGoal(terms, request),
    };
    const storeMore = async (store: Store, { number, id }: Planned) => {
      if (!(await store.ladders.add(name, number)))
        throw new InputError(`there is a ladder "${name}" already`, 'conflict');
      const scoring = chooseScoring(game.rules, sizes, spec.conditions);
      const opened = {
        ...(await store.evaluations.get(id)),
        spec,
        kind: ladder,
        scoring,
        width: 1,
      };
      const roster = new Roster(opened);
      await setTerms(store, roster, request);
      await admit(store, roster, bots, await loadContest(store, roster), quotas);
    };
    return { spec, pairings: [], matches: 0, checks: [], storeMore };
  },

  async onChecked(store, evaluation, { firstEntrant }, [check]) {
    const roster = new Roster(evaluation);
    const entry = roster.entry(firstEntrant);
    const problem = check?.problem ?? null;
    if (problem === null) activate(roster, entry);
    else await putAside(store, roster, entry, problem);
    await saveEntries(store, roster);
  },

  async onStored(store, evaluation, stored) {
    await tallySamples(store, evaluation, stored);
    const roster = new Roster(evaluation);
    for (const { pairing, samples } of stored)
      for (const entry of [...new Set(pairing.members)].map((entrant) => roster.entry(entrant))) {
        const matches = samples.flat().length;
        if (isHearing(pairing.members)) {
          entry.heard = (entry.heard ?? 0) + matches;
          noteHearing(roster, entry.entrant, samples.length);
        } else {
          entry.matches += matches;
        }
        entry.playedAt = Date.now();
        entry.lastTurn = roster.state.turn;
        entry.strikes = 0;
        entry.paceMs = Math.min(entry.paceMs ?? Infinity, Math.ceil(pairing.sampleMs ?? 0));
      }
    await roster.save(store);
    return undefined;
  },

  async onUnplayable(store, evaluation, lease, cause) {
    await store.leases.delete(lease);
    const roster = new Roster(evaluation);
    if (cause.gameFailed && lease.kind === 'batch')
      await onGameFailed(store, roster, lease, cause.error);
    else await onWorkersFailed(store, roster, lease, cause);
    return true;
  },

  /** Ratings that included the batches leave the history. The next refit hands on the new ones. */
  async rewind(store, evaluation, voiding, batches) {
    await FIXED_SCHEDULE.rewind(store, evaluation, voiding, batches);
    const since = batches.reduce((first, { storedAt }) => Math.min(first, storedAt), Infinity);
    for (const { matches, at } of await store.ladders.history(evaluation.number))
      if (at >= since) await store.ladders.deletePoint(evaluation.number, matches);
    const roster = new Roster(evaluation);
    roster.state.rated = 0;
    for (const { pairing, matches } of batches) {
      const { members } = await store.pairings.get({ evaluation: evaluation.number, pairing });
      const entry = roster.entry(members[0] ?? -1);
      if (isHearing(members) && entry.heard) entry.heard -= matches;
      // It has no place until it has played those seeds again.
      if (roster.isForOne) entry.matches -= matches;
    }
    // Batches that it had given up are gaps too, and are now leased with the rest.
    let planned = evaluation.played;
    for (const lease of await store.leases.all(evaluation.number))
      planned += (await contentsOf(store, roster, lease)).matches;
    await roster.save(store, { planned });
    return undefined;
  },
};

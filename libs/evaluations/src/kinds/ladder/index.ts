import {
  DEFAULT_LADDER_GOAL,
  ERASED,
  InputError,
  anonymousName,
  type GoalChange,
  type LadderGoal,
  type LadderRequest,
  type LadderSpec,
} from '@ludus/contracts';
import type { Deletion, Store } from '@ludus/store';
import { WORKERS_FAILED, isVersionOf, rename } from '../../bots/anonymous-names.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { chooseScoring } from '../../scoring/index.ts';
import { FIXED_SCHEDULE, loadTallies, tallySamples } from '../fixed-schedule.ts';
import type { Kind, Opened, Planned } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { seatsAt } from '../tables.ts';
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
import { keepRatings, rateLadder } from './ratings.ts';
import { Roster, isIn } from './roster.ts';
import { hasTurnsLeft, takeTurns } from './turns.ts';

export const goalAfter = (goal: LadderGoal, { precision, budget }: GoalChange): LadderGoal => ({
  precision: precision ?? goal.precision,
  budget: budget ?? goal.budget,
});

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
    const isBuildProblem = entry.membership === 'aside' && entry.strikes === 0;
    if (own.includes(entry)) await store.ladders.setProblem(evaluation.number, entrant, ERASED);
    else if (!isBuildProblem)
      await store.ladders.setProblem(evaluation.number, entrant, WORKERS_FAILED);
  }
  return JSON.stringify({
    ...roster.state,
    members: members.map((entry) =>
      own.includes(entry) ? { ...entry, name: names.get(entry.name) } : entry,
    ),
  });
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
    const spec: LadderSpec = {
      kind: 'ladder',
      name,
      ...chooseSeeds(seed, game, { graded: true }),
      conditions: resolveConditions(game, request, bots),
      entrants: [],
      seats: seatsAt(game.rules.seats, wanted),
      goal: goalAfter(DEFAULT_LADDER_GOAL, request),
    };
    const storeMore = async (store: Store, { number, id }: Planned) => {
      if (!(await store.ladders.add(name, number)))
        throw new InputError(`there is a ladder "${name}" already`, 'conflict');
      const scoring = chooseScoring(game.rules, spec.seats, spec.conditions.options);
      const opened = {
        ...(await store.evaluations.get(id)),
        spec,
        kind: ladder,
        scoring,
        width: 1,
      };
      await admit(store, new Roster(opened), bots, quotas);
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
      for (const entry of pairing.members.map((entrant) => roster.entry(entrant))) {
        entry.matches += samples.flat().length;
        entry.playedAt = Date.now();
        entry.lastTurn = roster.state.turn;
        entry.strikes = 0;
        entry.paceMs = Math.min(entry.paceMs ?? Infinity, Math.ceil(pairing.sampleMs ?? 0));
      }
    await roster.save(store);
    return undefined;
  },

  async onUnplayable(store, evaluation, lease, { error, code }) {
    await store.leases.delete(lease);
    const roster = new Roster(evaluation);
    const { entrants, matches } = await contentsOf(store, roster, lease);
    const all = entrants.map((entrant) => roster.entry(entrant));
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
    // Batches that it had given up are gaps too, and are now leased with the rest.
    let planned = evaluation.played;
    for (const lease of await store.leases.all(evaluation.number))
      planned += (await contentsOf(store, roster, lease)).matches;
    await roster.save(store, { planned });
    return undefined;
  },
};

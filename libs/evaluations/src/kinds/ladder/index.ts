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
import { seatsAt } from '../tournament/round-robin.ts';
import {
  MAX_STRIKES,
  activate,
  admit,
  contentsOf,
  leaveLadder,
  putAside,
  resolveNewcomers,
  saveMembers,
} from './membership.ts';
import { keepRatings, rateLadder } from './ratings.ts';
import { Roster, isIn } from './roster.ts';
import { takeTurns } from './turns.ts';

export const goalAfter = (goal: LadderGoal, { precision, budget }: GoalChange): LadderGoal => ({
  precision: precision ?? goal.precision,
  budget: budget ?? goal.budget,
});

/** The names that versions share on a ladder are in its state. */
async function anonymousRoster(store: Store, evaluation: Opened<LadderSpec>, deletion: Deletion) {
  const roster = new Roster(evaluation);
  const { members } = roster.state;
  const own = members.filter((member) => isVersionOf(deletion, roster.botOf(member)));
  const names = rename(
    members.map(({ name }) => name),
    new Map(own.map(({ name }) => [name, [anonymousName(deletion.number)]])),
  );
  for (const entrant of (await store.ladders.problems(evaluation.number)).keys()) {
    const member = roster.member(entrant);
    const isBuildProblem = member.membership === 'aside' && member.strikes === 0;
    if (own.includes(member)) await store.ladders.setProblem(evaluation.number, entrant, ERASED);
    else if (!isBuildProblem)
      await store.ladders.setProblem(evaluation.number, entrant, WORKERS_FAILED);
  }
  return JSON.stringify({
    ...roster.state,
    members: members.map((member) =>
      own.includes(member) ? { ...member, name: names.get(member.name) } : member,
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
      seats: seatsAt({ allowed: game.rules.seats, wanted }, 2),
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
    const member = roster.member(firstEntrant);
    const problem = check?.problem ?? null;
    if (problem === null) activate(roster, member);
    else await putAside(store, roster, member, problem);
    await saveMembers(store, roster);
  },

  async onStored(store, evaluation, stored) {
    await tallySamples(store, evaluation, stored);
    const roster = new Roster(evaluation);
    const { members, sampleMs } = stored.pairing;
    for (const member of members.map((entrant) => roster.member(entrant))) {
      member.matches += stored.samples.flat().length;
      member.playedAt = Date.now();
      member.lastTurn = roster.state.turn;
      member.strikes = 0;
      member.paceMs = Math.min(member.paceMs ?? Infinity, Math.ceil(sampleMs ?? 0));
    }
    await roster.save(store);
    return undefined;
  },

  async onUnplayable(store, evaluation, lease, { error, code }) {
    await store.leases.delete(lease);
    const roster = new Roster(evaluation);
    const { entrants, matches } = await contentsOf(store, roster, lease);
    const all = entrants.map((entrant) => roster.member(entrant));
    // Or a service that cannot be called would take the newcomers that it meets out of play.
    const urls = all.filter((member) => roster.botOf(member).runner === 'url');
    const suspects = urls.length > 0 && code === 'url-out-of-reach' ? urls : all;
    const untried = suspects.filter((member) => member.matches === 0);
    // If one of them has left, it may well have been that one.
    for (const member of suspects.every(isIn) ? (untried.length > 0 ? untried : suspects) : []) {
      member.strikes++;
      if (lease.kind === 'check' || member.strikes >= MAX_STRIKES)
        await putAside(store, roster, member, error);
    }
    await saveMembers(store, roster, matches);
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

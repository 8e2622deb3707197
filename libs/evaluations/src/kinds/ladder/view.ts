// A ladder as its users see it: the standings, and why each bot is or is not playing.

import {
  isDeleted,
  ladderStatusOf,
  ranksOf,
  unmetNeeds,
  type Activity,
  type Ladder,
  type LadderBot,
  type LadderListing,
  type LadderRecord,
  type Summary,
  type WorkerInfo,
} from '@ludus/contracts';
import { PATIENCE } from '@ludus/stats';
import type { Store } from '@ludus/store';
import { loadOwners } from '../../owners.ts';
import { loadContest } from './contest.ts';
import { isStuck } from './for-one.ts';
import { latestWords, openFailures, timesAt } from './game-failures.ts';
import { suspectsOn } from './inquiry.ts';
import { contentsOf } from './membership.ts';
import { rankedStandings, standingsByBot } from './ratings.ts';
import { isIn, type LadderEntry, type Rest, type Roster } from './roster.ts';

/** A scheduler renews a job's deadline as it passes, so one that is this far gone has no scheduler. */
const ABANDONED_MS = 5000;

const isoOf = (time: number) => new Date(time).toISOString();

export async function loadListing(store: Store, roster: Roster): Promise<LadderListing> {
  const { evaluation, spec, active } = roster;
  const { id, game, status, played, createdAt } = evaluation;
  return {
    name: spec.name,
    evaluation: id,
    game,
    status: ladderStatusOf(status),
    matches: played,
    activeBots: active.length,
    createdAt: isoOf(createdAt),
    ...(await loadContest(store, roster)),
  };
}

interface Scene {
  readonly roster: Roster;
  readonly active: readonly LadderEntry[];
  readonly suspects: readonly LadderEntry[];
  /** The entrants that have a job with a worker or in the queue. */
  readonly busy: ReadonlySet<number>;
  /** Unknown while the queue is away, or while another process plays the ladder by itself. */
  readonly workers: readonly WorkerInfo[] | undefined;
}

function whyOut({ roster }: Scene, entry: LadderEntry): string {
  const { name, membership, strikes } = entry;
  if (isDeleted(roster.botOf(entry))) return 'deleted';
  if (membership === 'retired') return 'retired';
  if (membership === 'aside' && entry.gameFailures !== undefined)
    return 'set aside: the game kept failing in its matches';
  if (membership === 'aside')
    return `set aside: ${strikes > 0 ? 'workers kept failing on it' : 'it does not build or start'}`;
  const heir = roster.called(name).findLast(isIn);
  return `replaced by ${heir ? roster.botOf(heir).name : 'another version'}`;
}

function whyResting({ roster, active }: Scene, rest: Rest): string {
  const { goal, conditions } = roster.spec;
  const budget = goal.budget.toLocaleString('en');
  if (rest === 'settled') return `rated to within ${String(goal.precision)} Elo`;
  if (roster.isForOne) return `has played every ${conditions.cases ? 'case' : 'seed'}`;
  if (rest === 'spent') return `has played its budget of ${budget} matches`;
  if (active.length < roster.sizes.min) return `a match needs ${roster.sizes.min} active bots`;
  return 'no active bot can take the other seat';
}

function activityOf(scene: Scene, entry: LadderEntry): [Activity, string] {
  const { roster, active, busy, workers } = scene;
  if (!isIn(entry)) return ['out', whyOut(scene, entry)];
  const joining = entry.membership === 'joining';
  const status = ladderStatusOf(roster.evaluation.status);
  const isBusy = busy.has(entry.entrant);
  if (status !== 'paused' && scene.suspects.includes(entry))
    return [
      isBusy ? 'playing' : 'queued',
      'the game has failed in its matches, so it is tried against itself',
    ];
  if (isBusy && !joining) return ['playing', 'playing'];
  if (!joining && isStuck(entry))
    return ['queued', 'the game fails with it on one seed, which other bots have yet to get past'];

  const rest = joining ? undefined : roster.restOf(entry, active);
  if (rest) return [rest, whyResting(scene, rest)];

  if (status === 'paused') return ['paused', 'the ladder is paused'];
  const unmet = workers && unmetNeeds(workers, [roster.botOf(entry)], roster.spec.conditions);
  if (unmet !== undefined) return ['no-worker', unmet];
  if (joining) return ['building', 'being built'];
  if (roster.isForOne) return ['queued', 'waits for a slot'];
  const runsWith = (other: LadderEntry) =>
    roster.canMeet(entry, other) &&
    !(workers && unmetNeeds(workers, [roster.botOf(entry), roster.botOf(other)]));
  if (!active.some(runsWith)) return ['no-worker', 'no worker can run it with any opponent'];
  const waited = roster.state.turn - entry.lastTurn;
  return [
    'queued',
    `waits for a slot: it has sat out ${waited} turns, and goes first after ${PATIENCE * active.length}`,
  ];
}

async function busyEntrants(store: Store, roster: Roster): Promise<Set<number>> {
  const { number, status } = roster.evaluation;
  const busy = new Set<number>();
  for (const lease of status === 'running' ? await store.leases.all(number) : []) {
    if (!lease.issued || lease.deadline < Date.now() - ABANDONED_MS) continue;
    for (const entrant of (await contentsOf(store, roster, lease)).entrants) busy.add(entrant);
  }
  return busy;
}

/** Its results are only those of the batches in which the game did not fail, which may be just its wins. */
const isCensored = ({ isForOne }: Roster, { gameFailures }: LadderEntry) =>
  !isForOne && gameFailures !== undefined;

function gameFailuresOn(roster: Roster, problems: ReadonlyMap<number, string>) {
  const words = latestWords(roster, problems);
  if (words === undefined) return undefined;
  const labelOf = (entrant: number) => roster.botOf(roster.entry(entrant)).name;
  const keptApart = roster.pairsApart.map((pair) => pair.map(labelOf));
  return { batches: timesAt(openFailures(roster)), words, keptApart };
}

export async function describeLadder(
  store: Store,
  roster: Roster,
  summary: Summary,
  workers: readonly WorkerInfo[] | undefined,
): Promise<Ladder> {
  const busy = await busyEntrants(store, roster);
  const playedElsewhere = busy.size > 0 && workers?.length === 0;
  const scene = {
    roster,
    active: roster.active,
    suspects: suspectsOn(roster),
    busy,
    workers: playedElsewhere ? undefined : workers,
  };
  const problems = await store.ladders.problems(roster.evaluation.number);
  const owners = await loadOwners(store, roster.evaluation.game, roster.spec.entrants);
  const standings = standingsByBot(summary);

  const ranked = new Set(rankedStandings(roster, standings).values());
  const ranks = ranksOf([...standings.values()].filter((standing) => ranked.has(standing)));

  const bots = roster.state.members.map((entry): LadderBot => {
    const { name: bot, bot: registered, hash, seats, parameters } = roster.botOf(entry);
    const { name, membership, strikes, matches, joinedAt, playedAt, gameFailures } = entry;
    const [activity, reason] = activityOf(scene, entry);
    return {
      bot,
      name,
      registered,
      hash,
      seats,
      parameters,
      membership,
      activity,
      reason,
      ...(owners.has(bot) && { owner: owners.get(bot) }),
      problem: membership === 'aside' ? (problems.get(entry.entrant) ?? null) : null,
      strikes,
      ...(membership === 'aside' &&
        gameFailures !== undefined && {
          gameFailure: { batches: gameFailures, alone: entry.failedAlone === true },
        }),
      rank: ranks.get(bot) ?? null,
      matches,
      standing: isCensored(roster, entry) ? null : (standings.get(bot) ?? null),
      joinedAt: isoOf(joinedAt),
      playedAt: playedAt === null ? null : isoOf(playedAt),
    };
  });
  // Those without a rating come last. So do those without a place in a game for one, whose figures may be of other seeds.
  const places = new Map([...standings.keys()].map((bot, place) => [bot, place]));
  const placeOf = ({ bot, rank, standing }: LadderBot) =>
    (standing ? (places.get(bot) ?? 0) : places.size) +
    (roster.isForOne && rank === null ? places.size : 0);
  bots.sort((one, other) => placeOf(one) - placeOf(other));
  const { seed, seedRule, seats, minSeats, conditions, goal } = roster.spec;
  const { error } = roster.evaluation;
  const heard = roster.state.members.reduce((sum, { heard = 0 }) => sum + heard, 0);
  const { copies, sideAdvantage, moveTimes } = summary;
  return {
    ...(await loadListing(store, roster)),
    seed,
    seedRule,
    seats,
    minSeats,
    conditions,
    goal,
    problem: error ?? undefined,
    gameFailures: gameFailuresOn(roster, problems),
    hearingMatches: heard > 0 ? heard : undefined,
    copies,
    sideAdvantage,
    moveTimes,
    bots,
  };
}

/** In the order of the standings. */
export function opponentsOf(own: string, summary: Summary): LadderRecord['opponents'] {
  const records = new Map<string, { wins: number; draws: number; losses: number }>();
  for (const { bot, opponent, wins, draws, losses } of summary.crossTable) {
    if (bot === own) records.set(opponent, { wins, draws, losses });
    if (opponent === own) records.set(bot, { wins: losses, draws, losses: wins });
  }
  return summary.standings.flatMap(({ bot: opponent }) => {
    const record = records.get(opponent);
    return record ? { opponent, ...record } : [];
  });
}

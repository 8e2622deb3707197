// A ladder as its users see it: the standings, and why each bot is or is not playing.

import {
  isDeleted,
  ladderStatusOf,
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
import { contentsOf } from './membership.ts';
import { standingsByBot } from './ratings.ts';
import { isIn, type LadderEntry, type Roster } from './roster.ts';

/** A scheduler renews a job's deadline as it passes, so one that is this far gone has no scheduler. */
const ABANDONED_MS = 5000;

const isoOf = (time: number) => new Date(time).toISOString();

export function ladderListingOf({ evaluation, spec, active }: Roster): LadderListing {
  const { id, game, status, played, createdAt } = evaluation;
  return {
    name: spec.name,
    evaluation: id,
    game,
    status: ladderStatusOf(status),
    matches: played,
    activeBots: active.length,
    createdAt: isoOf(createdAt),
  };
}

interface Scene {
  readonly roster: Roster;
  readonly active: readonly LadderEntry[];
  /** The entrants that have a job with a worker or in the queue. */
  readonly busy: ReadonlySet<number>;
  /** Unknown while the queue is away, or while another process plays the ladder by itself. */
  readonly workers: readonly WorkerInfo[] | undefined;
}

function whyOut({ roster }: Scene, entry: LadderEntry): string {
  const { name, membership, strikes } = entry;
  if (isDeleted(roster.botOf(entry))) return 'deleted';
  if (membership === 'retired') return 'retired';
  if (membership === 'aside')
    return `set aside: ${strikes > 0 ? 'workers kept failing on it' : 'it does not build or start'}`;
  const heir = roster.called(name).findLast(isIn);
  return `replaced by ${heir ? roster.botOf(heir).name : 'another version'}`;
}

function activityOf(scene: Scene, entry: LadderEntry): [Activity, string] {
  const { roster, active, busy, workers } = scene;
  const { goal, seats } = roster.spec;
  if (!isIn(entry)) return ['out', whyOut(scene, entry)];
  const joining = entry.membership === 'joining';
  const { status } = ladderListingOf(roster);
  if (busy.has(entry.entrant) && !joining) return ['playing', 'playing'];

  const rest = joining ? undefined : roster.restOf(entry, active);
  if (rest === 'settled') return [rest, `rated to within ${goal.precision} Elo`];
  if (rest === 'spent')
    return [rest, `has played its budget of ${goal.budget.toLocaleString('en')} matches`];
  if (rest && active.length < seats) return [rest, `a match needs ${seats} active bots`];
  if (rest) return [rest, 'no active bot can take the other seat'];

  if (status === 'paused') return ['paused', 'the ladder is paused'];
  const unmet = workers && unmetNeeds(workers, [roster.botOf(entry)], roster.spec.conditions);
  if (unmet !== undefined) return ['no-worker', unmet];
  if (joining) return ['building', 'being built'];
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

/** Those without a rating come last. */
function inOrder({ standing: one }: LadderBot, { standing: other }: LadderBot): number {
  if (!one || !other) return Number(!one) - Number(!other);
  return one.group - other.group || other.elo - one.elo;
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
    busy,
    workers: playedElsewhere ? undefined : workers,
  };
  const problems = await store.ladders.problems(roster.evaluation.number);
  const standings = standingsByBot(summary);

  const bots = roster.state.members.map((entry): LadderBot => {
    const { name: bot, bot: registered, hash, seats, parameters } = roster.botOf(entry);
    const { name, membership, strikes, matches, joinedAt, playedAt } = entry;
    const [activity, reason] = activityOf(scene, entry);
    return {
      ...{ bot, name, registered, hash, seats, parameters, membership, activity, reason },
      problem: membership === 'aside' ? (problems.get(entry.entrant) ?? null) : null,
      strikes,
      rank: null,
      matches,
      standing: standings.get(bot) ?? null,
      joinedAt: isoOf(joinedAt),
      playedAt: playedAt === null ? null : isoOf(playedAt),
    };
  });
  const ranked = new Map<number, number>();
  for (const bot of bots.sort(inOrder)) {
    if (!bot.standing || bot.membership !== 'active') continue;
    bot.rank = (ranked.get(bot.standing.group) ?? 0) + 1;
    ranked.set(bot.standing.group, bot.rank);
  }
  const { seed, seedRule, seats, conditions, goal } = roster.spec;
  const { copies, sideAdvantage } = summary;
  return {
    ...ladderListingOf(roster),
    seed,
    seedRule,
    seats,
    conditions,
    goal,
    copies,
    sideAdvantage,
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

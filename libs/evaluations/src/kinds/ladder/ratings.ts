import {
  boundOf,
  type Bound,
  type LadderHistory,
  type LadderSpec,
  type Standing,
  type Summary,
} from '@ludus/contracts';
import type { Moments } from '@ludus/stats';
import type { Store } from '@ludus/store';
import { summarize, type Figures } from '../../scoring/standings.ts';
import type { TalliedPairing } from '../../scoring/tally.ts';
import { namesIn } from '../fixed-schedule.ts';
import type { Opened } from '../kind.ts';
import { Roster, type LadderEntry } from './roster.ts';

export const MAX_HISTORY_POINTS = 200;

type Past = [
  entrant: number,
  elo: number,
  low: number,
  high: number,
  shaky: 0 | 1,
  group: number,
  bound?: Bound,
];

/** The blocks measure the luck that pairings share, and a ladder's share none. */
const unblocked = (moments: Moments): Moments => ({ ...moments, blocks: {} });

function withOwnSeeds(pairing: TalliedPairing): TalliedPairing {
  const { table, winnings } = pairing.tally;
  const tally = { ...pairing.tally };
  if (table) tally.table = { ...table, moments: unblocked(table.moments) };
  if (winnings) {
    const { totals, signs } = winnings;
    tally.winnings = { totals: unblocked(totals), ...(signs && { signs: unblocked(signs) }) };
  }
  return { ...pairing, tally };
}

/** From the sums of each pairing, so the number of matches makes no difference to the work. */
export function rateLadder(
  evaluation: Opened<LadderSpec>,
  pairings: readonly TalliedPairing[],
): Figures {
  const { id, spec, scoring } = evaluation;
  const active = new Set(new Roster(evaluation).active.map(({ entrant }) => entrant));
  const ranked = (entrant: number) => (active.has(entrant) ? 0 : undefined);
  return summarize(id, namesIn(spec), pairings.map(withOwnSeeds), scoring, ranked);
}

export const matchesOf = ({ places, wins, draws, losses }: Standing) =>
  places?.seats ?? wins + draws + losses;

/** Of the bots that have played. */
export const standingsByBot = ({ standings }: Pick<Summary, 'standings'>) =>
  new Map(standings.filter(matchesOf).map((standing) => [standing.bot, standing]));

/** The point whose loss leaves the smallest gap for its age. The first and the last stay. */
export function leastMissed(milestones: readonly number[]): number | undefined {
  const latest = milestones.at(-1) ?? 0;
  const costs = milestones.slice(1, -1).map((matches, index) => {
    const [before = 0, , after = 0] = milestones.slice(index, index + 3);
    return { matches, cost: (after - before) / Math.sqrt(latest - before) };
  });
  return costs.sort((one, other) => one.cost - other.cost)[0]?.matches;
}

function pastOf(entrant: number, standing: Standing): Past {
  const { elo, eloLow, eloHigh, provisional, group } = standing;
  const past: Past = [entrant, elo, eloLow, eloHigh, provisional ? 1 : 0, group];
  const bound = boundOf(standing);
  if (bound) past.push(bound);
  return past;
}

async function addToHistory(
  store: Store,
  roster: Roster,
  standings: ReadonlyMap<string, Standing>,
  matches: number,
): Promise<void> {
  const evaluation = roster.evaluation.number;
  const past = roster.active.flatMap((entry) => {
    const standing = standings.get(roster.botOf(entry).name);
    return standing ? [pastOf(entry.entrant, standing)] : [];
  });
  await store.ladders.savePoint({
    evaluation,
    matches,
    at: Date.now(),
    ratings: JSON.stringify(past),
  });
  const milestones = await store.ladders.milestones(evaluation);
  const surplus = milestones.length > MAX_HISTORY_POINTS ? leastMissed(milestones) : undefined;
  if (surplus !== undefined) await store.ladders.deletePoint(evaluation, surplus);
}

/** Hands a refit to the matchmaking and the history. It began when `played` matches were stored. */
export async function keepRatings(
  store: Store,
  roster: Roster,
  summary: Figures,
  played: number,
): Promise<void> {
  const { state, evaluation } = roster;
  if (played < state.rated) return;
  const standings = standingsByBot(summary);
  for (const entry of state.members) {
    const standing = standings.get(roster.botOf(entry).name);
    const matches = standing ? matchesOf(standing) : 0;
    if (played === evaluation.played) entry.matches = matches;
    if (standing) {
      const { elo, eloLow, eloHigh, provisional, group } = standing;
      entry.rated = { elo, eloLow, eloHigh, provisional, group, matches };
    } else {
      entry.rated = null;
    }
  }
  if (played > state.rated) await addToHistory(store, roster, standings, summary.matches);
  state.rated = played;
  await roster.save(store);
}

export async function loadHistory(
  store: Store,
  roster: Roster,
  members: readonly LadderEntry[],
): Promise<LadderHistory> {
  const labels = new Map(members.map((entry) => [entry.entrant, roster.botOf(entry).name]));
  const points = (await store.ladders.history(roster.evaluation.number)).map((point) => ({
    at: new Date(point.at).toISOString(),
    matches: point.matches,
    ratings: (JSON.parse(point.ratings) as Past[]).flatMap(
      ([entrant, elo, eloLow, eloHigh, shaky, group, bound]) => {
        const bot = labels.get(entrant);
        return bot === undefined
          ? []
          : { bot, elo, eloLow, eloHigh, provisional: shaky === 1, group, bound };
      },
    ),
  }));
  return { points: points.filter(({ ratings }) => ratings.length > 0) };
}

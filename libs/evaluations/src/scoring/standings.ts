import { makeMatchId, type Standing, type Summary } from '@ludus/contracts';
import { FAULT_KINDS, addTimes, type MoveTimes } from '@ludus/match';
import type { Ranked } from '@ludus/stats';
import { certaintyOf, rounded } from './figures.ts';
import { itemAt } from './item-at.ts';
import { summarizeTimes } from './move-time.ts';
import type { Scoring } from './scoring.ts';
import {
  addRareCounts,
  distinctIn,
  noFaults,
  recordAgainst,
  type TalliedPairing,
} from './tally.ts';

export type Figures = Omit<Summary, 'digest'>;

function distinctSamplesOf(bots: number, pairings: readonly TalliedPairing[]): number[] {
  const distinct = new Array<number>(bots).fill(0);
  for (const { members, tally } of pairings) {
    const samples = distinctIn(tally);
    for (const entrant of new Set(members)) distinct[entrant] = itemAt(distinct, entrant) + samples;
  }
  return distinct;
}

export type WinRecord = Pick<Standing, 'wins' | 'draws' | 'losses'>;

export function addRecord(total: WinRecord, { wins, draws, losses }: WinRecord): void {
  total.wins += wins;
  total.draws += draws;
  total.losses += losses;
}

/** One row for every two bots that met, however many pairings they have. */
function crossTableOf(names: readonly string[], pairings: readonly TalliedPairing[]) {
  const rows: Summary['crossTable'] = [];
  const places = new Int32Array(names.length ** 2);
  for (const { members, tally } of pairings) {
    members.forEach((first, one) => {
      members.forEach((second, other) => {
        if (other <= one || first === second) return;
        const key = Math.min(first, second) * names.length + Math.max(first, second);
        const [bot, opponent] = [itemAt(names, first), itemAt(names, second)];
        const place = (places[key] ||= rows.length + 1);
        const row = (rows[place - 1] ??= { bot, opponent, wins: 0, draws: 0, losses: 0 });
        addRecord(
          row,
          row.bot === bot ? recordAgainst(tally, one, other) : recordAgainst(tally, other, one),
        );
      });
    });
  }
  return rows;
}

/** `pairings` come in schedule order. */
export function summarize(
  evaluation: string,
  names: readonly string[],
  pairings: readonly TalliedPairing[],
  scoring: Scoring,
  ranked?: Ranked,
): Figures {
  const {
    ratings,
    advantage,
    winnings = [],
    scores,
    places,
    sides,
    countsPlaces,
  } = scoring.standings(
    names,
    scoring.ownSeeds ? pairings.map((each) => ({ ...each, ownSeeds: true })) : pairings,
    ranked,
  );
  const distinct = distinctSamplesOf(names.length, pairings);
  const players = names.map((bot, entrant) => ({ bot, distinct: itemAt(distinct, entrant) }));
  const standings = ratings
    .map(rounded)
    .map(({ elo, eloLow, eloHigh, group }, entrant): Standing => ({
      bot: itemAt(names, entrant),
      elo,
      eloLow,
      eloHigh,
      ...(winnings[entrant] && { winnings: winnings[entrant] }),
      ...(scores?.[entrant] && { score: scores[entrant] }),
      wins: 0,
      draws: 0,
      losses: 0,
      ...(countsPlaces && { places: { seats: 0, firsts: 0 } }),
      faults: noFaults(),
      substitutions: 0,
      ...certaintyOf(entrant, ratings, players),
      distinct: itemAt(distinct, entrant),
      group,
      firstFault: null,
    }));

  const summary = { matches: 0, copies: 0, standings, crossTable: crossTableOf(names, pairings) };
  const times = new Map<Standing, MoveTimes>();
  for (const { pairing, members, tally } of pairings) {
    if (tally.matches === 0) continue;
    summary.matches += tally.matches;
    summary.copies += tally.copies;
    tally.members.forEach((own, member) => {
      const { wins, draws, faults, substitutions, firstFault } = own;
      const standing = itemAt(standings, itemAt(members, member));
      members.forEach((entrant, other) => {
        if (entrant !== members[member]) addRecord(standing, recordAgainst(tally, member, other));
      });
      if (standing.places) {
        standing.places.seats += tally.matches;
        standing.places.firsts += wins + draws;
      }
      standing.substitutions += substitutions;
      addRareCounts(standing, own);
      if (own.times) times.set(standing, addTimes(times.get(standing), own.times));
      for (const kind of FAULT_KINDS) standing.faults[kind] += faults[kind];
      standing.firstFault ??= firstFault && {
        ...firstFault.fault,
        match: makeMatchId(evaluation, { ...firstFault, pairing }),
      };
    });
  }
  const placeOf = new Map(standings.map((standing, entrant) => [standing, places?.[entrant] ?? 0]));
  standings.sort(
    (one, other) =>
      one.group - other.group ||
      other.elo - one.elo ||
      (placeOf.get(one) ?? 0) - (placeOf.get(other) ?? 0),
  );
  const moveTimes = standings.flatMap((standing) => {
    const own = times.get(standing);
    return own ? { bot: standing.bot, ...summarizeTimes(own) } : [];
  });
  return {
    ...summary,
    ...(moveTimes.length > 0 && { moveTimes }),
    ...(scores && { unrated: true }),
    ...(sides && { sides }),
    ...(advantage !== undefined && { sideAdvantage: advantage && rounded(advantage) }),
  };
}

import { makeMatchId, type Standing, type Summary } from '@ludus/contracts';
import { FAULT_KINDS, type Game, type OptionValues } from '@ludus/match';
import {
  ratePool,
  rateTables,
  ratesOf,
  type Advantage,
  type Ranked,
  type RankedRating,
} from '@ludus/stats';
import { certaintyOf } from './certainty.ts';
import { round, rounded } from './rounding.ts';
import { hasSingles, rateWithAdvantage, sidesOf } from './sides.ts';
import {
  addRareCounts,
  WINNINGS_SCALE,
  distinctIn,
  noFaults,
  recordAgainst,
  type Tally,
} from './tally.ts';

export interface TalliedPairing {
  readonly pairing: number;
  readonly members: readonly number[];
  readonly tally: Tally;
}

/** What was played, as far as it decides what the tallies mean. */
export interface Contest {
  readonly seats: number;
  readonly rules?:
    (Pick<Game, 'seats' | 'winnings'> & { readonly sides?: readonly string[] }) | undefined;
  readonly options: OptionValues;
  /** By default, every entrant. */
  readonly ranked?: Ranked;
}

/** There is an advantage to speak of only where some bots met in one seating alone. */
function rate(
  bots: number,
  pairings: readonly TalliedPairing[],
  { seats, rules, ranked }: Contest,
): { ratings: RankedRating[]; advantage?: Advantage | null } {
  if (seats > 2) {
    const tables = pairings.flatMap(({ members, tally: { table } }) =>
      table ? [{ ...table, members, gamesPerSample: seats }] : [],
    );
    return { ratings: rateTables(bots, tables, ranked) };
  }
  // Heads-up, good cards win each match. Only the sum over both seatings says who played them better.
  if (rules?.winnings && rules.seats.max === 2) {
    const duels = pairings.flatMap(({ members, tally }) => {
      const moments = tally.winnings?.signs;
      if (!moments) return [];
      const [first = 0, second = 0] = moments.sums.map(Number);
      const halfPoints = [
        [0, first],
        [second, 0],
      ];
      return [{ members, moments, halfPoints, gamesPerSample: 1 }];
    });
    return {
      ratings: rateTables(bots, duels, ranked),
      ...(hasSingles(pairings) && { advantage: null }),
    };
  }
  if (hasSingles(pairings)) return rateWithAdvantage(bots, pairings, ranked);
  const ratings = ratePool(
    bots,
    pairings.map(({ members, tally }) => ({
      first: members[0] ?? 0,
      second: members[1] ?? 0,
      counts: tally.counts,
    })),
    ranked,
  );
  return { ratings };
}

function winningsOf(
  bots: number,
  pairings: readonly TalliedPairing[],
  { rules, options }: Contest,
): Standing['winnings'][] {
  const measure = rules?.winnings;
  if (!measure) return [];
  const standard = measure.standard(options);
  const series = pairings.flatMap(({ members, tally: { winnings } }) =>
    winnings ? [{ members, moments: winnings.totals }] : [],
  );
  return ratesOf(bots, series).map((found) => {
    if (!found) return undefined;
    const { samples, mean, margin } = found;
    const measured = (unit: string, perUnit: number) => {
      const convert = (value: number) => round((value * perUnit) / WINNINGS_SCALE, 4);
      return {
        unit: `${unit}/${measure.round}`,
        mean: convert(mean),
        low: margin === null ? null : convert(mean - margin),
        high: margin === null ? null : convert(mean + margin),
      };
    };
    return {
      ...measured(measure.unit, 1),
      samples,
      standard: measured(standard.unit, standard.perUnit),
    };
  });
}

function distinctSamplesOf(bots: number, pairings: readonly TalliedPairing[]): number[] {
  const distinct = new Array<number>(bots).fill(0);
  for (const { members, tally } of pairings) {
    const samples = distinctIn(tally);
    for (const entrant of new Set(members)) distinct[entrant] = (distinct[entrant] ?? 0) + samples;
  }
  return distinct;
}

type Record3 = Pick<Standing, 'wins' | 'draws' | 'losses'>;

function addRecord(total: Record3, { wins, draws, losses }: Record3): void {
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
        const [bot, opponent] = [names[first] ?? '', names[second] ?? ''];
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
  contest: Contest = { seats: 2, options: {} },
): Omit<Summary, 'digest'> {
  const winnings = winningsOf(names.length, pairings, contest);
  const { ratings, advantage } = rate(names.length, pairings, contest);
  const distinct = distinctSamplesOf(names.length, pairings);
  const players = names.map((bot, entrant) => ({ bot, distinct: distinct[entrant] ?? 0 }));
  const standings = ratings
    .map(rounded)
    .map(({ elo, eloLow, eloHigh, group }, entrant): Standing => ({
      bot: names[entrant] ?? '',
      elo,
      eloLow,
      eloHigh,
      ...(winnings[entrant] && { winnings: winnings[entrant] }),
      wins: 0,
      draws: 0,
      losses: 0,
      ...(contest.seats > 2 && { places: { seats: 0, firsts: 0 } }),
      faults: noFaults(),
      substitutions: 0,
      ...certaintyOf(entrant, ratings, players),
      distinct: distinct[entrant] ?? 0,
      group,
      firstFault: null,
    }));

  const summary = { matches: 0, copies: 0, standings, crossTable: crossTableOf(names, pairings) };
  for (const { pairing, members, tally } of pairings) {
    summary.matches += tally.matches;
    summary.copies += tally.copies;
    tally.members.forEach((own, member) => {
      const { wins, draws, faults, substitutions, firstFault } = own;
      const standing = standings[members[member] ?? -1];
      if (!standing) throw new Error(`pairing ${pairing} has an unknown entrant`);
      members.forEach((entrant, other) => {
        if (entrant !== members[member]) addRecord(standing, recordAgainst(tally, member, other));
      });
      if (standing.places) {
        standing.places.seats += tally.matches;
        standing.places.firsts += wins + draws;
      }
      standing.substitutions += substitutions;
      addRareCounts(standing, own);
      for (const kind of FAULT_KINDS) standing.faults[kind] += faults[kind];
      standing.firstFault ??= firstFault && {
        ...firstFault.fault,
        match: makeMatchId(evaluation, { ...firstFault, pairing }),
      };
    });
  }
  standings.sort((one, other) => one.group - other.group || other.elo - one.elo);
  const sides = sidesOf(names, pairings, contest);
  return {
    ...summary,
    ...(sides && { sides }),
    ...(advantage !== undefined && { sideAdvantage: advantage && rounded(advantage) }),
  };
}

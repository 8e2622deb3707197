import { makeMatchId, type Standing, type Summary } from '@ludus/contracts';
import { FAULT_KINDS } from '@ludus/match';
import { ratePool } from '@ludus/stats';
import { noFaults, type Tally } from './tally.ts';

export interface TalliedPairing {
  readonly pairing: number;
  readonly members: readonly number[];
  readonly tally: Tally;
}

/** Adding 0 turns -0 into 0. */
const roundElo = (elo: number) => Math.round(elo * 100) / 100 + 0;

/** One row for every two bots that met, however many pairings they have. */
function crossTableOf(names: readonly string[], pairings: readonly TalliedPairing[]) {
  const rows = new Map<number, Summary['crossTable'][number]>();
  for (const { members, tally } of pairings) {
    const [first = 0, second = 0] = members;
    const key = Math.min(first, second) * names.length + Math.max(first, second);
    const [bot = '', opponent = ''] = [names[first], names[second]];
    const row = rows.get(key) ?? { bot, opponent, wins: 0, draws: 0, losses: 0 };
    rows.set(key, row);
    const record = tally.members[row.bot === bot ? 0 : 1];
    for (const result of ['wins', 'draws', 'losses'] as const) row[result] += record?.[result] ?? 0;
  }
  return [...rows.values()];
}

/** `pairings` come in schedule order. */
export function summarize(
  evaluation: string,
  names: readonly string[],
  pairings: readonly TalliedPairing[],
): Omit<Summary, 'digest'> {
  const ratings = ratePool(
    names.length,
    pairings.map(({ members: [first = 0, second = 0], tally }) => ({
      first,
      second,
      counts: tally.counts,
    })),
  );
  const standings = ratings.map(
    ({ elo, eloLow, eloHigh, provisional, group }, entrant): Standing => ({
      bot: names[entrant] ?? '',
      elo: roundElo(elo),
      eloLow: roundElo(eloLow),
      eloHigh: roundElo(eloHigh),
      wins: 0,
      draws: 0,
      losses: 0,
      faults: noFaults(),
      substitutions: 0,
      provisional,
      group,
      firstFault: null,
    }),
  );

  const summary = { matches: 0, copies: 0, standings, crossTable: crossTableOf(names, pairings) };
  for (const { pairing, members, tally } of pairings) {
    summary.matches += tally.matches;
    summary.copies += tally.copies;
    tally.members.forEach(({ wins, draws, losses, faults, substitutions, firstFault }, member) => {
      const standing = standings[members[member] ?? -1];
      if (!standing) throw new Error(`pairing ${pairing} has an unknown entrant`);
      standing.wins += wins;
      standing.draws += draws;
      standing.losses += losses;
      standing.substitutions += substitutions;
      for (const kind of FAULT_KINDS) standing.faults[kind] += faults[kind];
      standing.firstFault ??= firstFault && {
        ...firstFault.fault,
        match: makeMatchId(evaluation, { ...firstFault, pairing }),
      };
    });
  }
  standings.sort((one, other) => one.group - other.group || other.elo - one.elo);
  return summary;
}

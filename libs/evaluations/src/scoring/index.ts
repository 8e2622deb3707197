import type { OptionValues } from '@ludus/match';
import type { GameFacts } from '@ludus/games';
import { duel } from './duel.ts';
import type { Scoring } from './scoring.ts';
import { table } from './table.ts';
import { headsUp, winnings } from './winnings.ts';

/** Without the game's facts, matches are scored by their ranks. */
export function chooseScoring(
  rules:
    | (Pick<GameFacts['rules'], 'seats' | 'winnings'> & { readonly sides?: readonly string[] })
    | undefined,
  seats: number,
  options: OptionValues,
): Scoring {
  const ranks = seats > 2 ? table(seats) : duel(rules);
  if (!rules?.winnings) return ranks;
  return winnings(rules.seats.max === 2 ? headsUp(rules) : ranks, rules.winnings, options);
}

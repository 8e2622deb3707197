// Ratings from results that were played elsewhere. They need no store, so this loads none.

import { InputError, readQuotas } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import {
  DEFAULT_PRIOR_DRAWS,
  Ties,
  findSweep,
  isAdvantageUnbounded,
  rateIndependent,
  type Advantage,
} from '@ludus/stats';
import { textIn } from '../table-reader.ts';
import { quoted } from './game.ts';
import { readGames } from './read.ts';
import { Scoreboard, isProvisional } from './scoreboard.ts';

export type { Scoreboard };

export type Anchor = readonly [bot: string, elo: number];

export interface FitOptions {
  readonly priorDraws?: number;
  readonly seatAdvantage?: boolean;
  readonly anchor?: readonly Anchor[];
}

const NAMES_SHOWN = 8;

function listed(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${count(names.length - NAMES_SHOWN)} more` : '';
  return names.slice(0, NAMES_SHOWN).map(quoted).join(', ') + more;
}

/** Finer than those of a run, since they can be checked against other programs. */
function rounded({ elo, eloLow, eloHigh }: Advantage): Advantage {
  const round = (value: number) => Number(value.toFixed(4)) + 0;
  return { elo: round(elo), eloLow: round(eloLow), eloHigh: round(eloHigh) };
}

function anchorsIn(board: Scoreboard, given: readonly Anchor[]): Map<number, number> {
  const anchors = new Map<number, number>();
  for (const [name, elo] of given) {
    const bot = board.bots.get(textIn(name));
    if (!bot) {
      throw new InputError(
        `--anchor: no bot is named ${quoted(name)}; there are ${listed([...board.bots.keys()])}`,
      );
    }
    if ((anchors.get(bot.index) ?? elo) !== elo)
      throw new InputError(`--anchor: ${quoted(name)} is given two ratings`);
    anchors.set(bot.index, elo);
  }
  return anchors;
}

function checkFinite(
  board: Scoreboard,
  withAdvantage: boolean,
  anchors: Map<number, number>,
): void {
  const names = [...board.bots.keys()];
  const ties = new Ties(names.length, board, anchors);
  const meetings = { [Symbol.iterator]: () => ties.merged() };
  const refusal = (cause: string) =>
    new InputError(
      `with --prior-draws 0 the ratings are not finite: ${cause}. Give a prior above 0`,
    );
  const sweep = findSweep(names.length, meetings);
  if (sweep) {
    const namesOf = (bots: readonly number[]) => listed(bots.map((bot) => names[bot] ?? ''));
    throw refusal(`${namesOf(sweep.losers)} took no point from ${namesOf(sweep.winners)}`);
  }
  if (!withAdvantage) return;
  // If both directions are open, the advantage cannot be told from strength, and is not fitted.
  const [up, down] = ([1, -1] as const).map((way) =>
    isAdvantageUnbounded(names.length, meetings, way),
  );
  if (up !== down)
    throw refusal(`no result limits the advantage of the ${up ? 'first' : 'second'} seat`);
}

/** Best first within each group, and the largest group first, whatever the order of the rows. */
export function standingsOf(board: Scoreboard, fit: FitOptions) {
  const { priorDraws = DEFAULT_PRIOR_DRAWS, seatAdvantage: withAdvantage = false } = fit;
  const hasLargerTables = board.seats.max > 2;
  if (withAdvantage && hasLargerTables) {
    throw new InputError(
      `--seat-advantage is for matches of two seats, and these have up to ${board.seats.max}`,
    );
  }
  const anchors = anchorsIn(board, fit.anchor ?? []);
  if (priorDraws === 0) checkFinite(board, withAdvantage, anchors);
  const bots = [...board.bots.values()];
  const doubtful = new Set(bots.filter(isProvisional).map(({ index }) => index));
  const whole = hasLargerTables
    ? { games: board.wholeGames(), isProvisional: (bot: number) => doubtful.has(bot) }
    : undefined;
  const options = { priorDraws, withAdvantage, anchors, whole };
  const { ratings, advantage, los } = rateIndependent(bots.length, board, options);

  const ranked = ratings
    .map((rating, index) => {
      const bot = bots[index];
      if (!bot) throw new Error(`there is no bot for rating ${index}`);
      const { name, record } = bot;
      const provisional = doubtful.has(index);
      return { index, bot: name, ...rounded(rating), ...record, provisional, group: rating.group };
    })
    .sort((one, other) => other.elo - one.elo || (one.bot < other.bot ? -1 : 1));
  const standings = [...new Set(ranked.map(({ group }) => group))]
    .map((number) => ranked.filter(({ group }) => group === number))
    .sort((one, other) => other.length - one.length)
    .flatMap((members, group) =>
      members.map(({ index, ...standing }, place) => {
        const next = members[place + 1];
        const aheadOf = next && {
          bot: next.bot,
          los: Number(los(index, next.index).toFixed(6)),
          provisional: standing.provisional || next.provisional,
        };
        return { ...standing, group, aheadOf: aheadOf ?? null };
      }),
    );
  return {
    matches: board.games,
    ...(hasLargerTables && { seats: board.seats }),
    ...(board.unfinished > 0 && { unfinished: board.unfinished }),
    priorDraws,
    standings,
    ...(withAdvantage && { sideAdvantage: advantage && rounded(advantage) }),
  };
}

export type RatedResults = ReturnType<typeof standingsOf>;

export async function readScoreboard(input: AsyncIterable<Buffer>): Promise<Scoreboard> {
  const board = new Scoreboard(readQuotas(process.env));
  board.unfinished = await readGames(input, (game) => board.add(game));
  if (board.games === 0)
    throw new InputError(
      board.unfinished > 0 ? 'none of its games has a result' : 'it has a header, but no results',
    );
  return board;
}

export function* doubtsAbout({
  standings,
  sideAdvantage,
  unfinished,
}: RatedResults): Generator<string> {
  if (unfinished) yield `left out: ${counted(unfinished, 'game')} with the result "*"`;
  if (standings.some(({ group }) => group > 0))
    yield 'some bots have not met, even by way of others, so their ratings cannot be compared';
  if (sideAdvantage === null)
    yield "the first seat's advantage cannot be told from strength, as too few bots played both seats. The ratings include it";
  const spellings = new Map<string, string>();
  for (const { bot } of standings) {
    const spelling = bot
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\p{C}]|\.$/gu, '');
    const other = spellings.get(spelling);
    if (other) yield `${quoted(other)} and ${quoted(bot)} are rated as two bots`;
    spellings.set(spelling, bot);
  }
}

// Who should play next in a pool that is rated as it goes. A turn is one batch of samples at one table.

import { LOGITS_PER_ELO, Z_95, expectedScore } from './elo.ts';
import type { Rating } from './pool.ts';

/** A bot goes first once it has sat out this many turns for each bot in the pool. */
export const PATIENCE = 3;
/** Of each size. With more than two seats the possible tables are too many, and each one that is opened is refitted. */
export const MAX_TABLES_PER_BOT = 20;
/** Two samples show a table's spread. Beyond that, a turn adds this share to its newest bot's games. */
const [LEAST_SAMPLES, GROWTH] = [2, 1 / 16];
/** What a bot's rating matters even when its place is certain. A close rival adds about 1. */
const LEAST_DOUBT = 0.1;
/** An opponent that has had a quarter of a bot's games is worth half as much as a new one. */
const VARIETY = 4;
/** An opponent that has played a tenth more at this size than at its least is worth half as much. */
const BALANCE = 7;
const EVEN_GAME = LOGITS_PER_ELO ** 2 / 4;

export interface Contender {
  readonly rating: Omit<Rating, 'provisional'>;
  /** Played or under way. */
  readonly games: number;
  /** By the size of the table, where there are several. */
  readonly gamesAt?: Readonly<Record<number, number>> | undefined;
  /** Those of them that the rating includes. */
  readonly ratedGames: number;
  /** Turns since its last one, or 0 while that is under way. */
  readonly waited: number;
  /** Its rating is not good enough yet. The others play as opponents, and when their wait is up. */
  readonly needy: boolean;
}

interface KnownTable {
  readonly members: readonly number[];
  readonly games: number;
  /** Games that repeated earlier ones, and so told nothing. */
  readonly copies: number;
}

/** Whether these bots can play together now. It is also asked about tables that are not yet full. */
type Fits = (members: readonly number[]) => boolean;

interface Choice {
  readonly known: readonly KnownTable[];
  /** Of each bot as an opponent. */
  readonly worth: readonly number[];
  readonly fits: Fits;
}

interface Estimate {
  readonly elo: number;
  variance: number;
  /** How fast the expected number of wrongly ordered pairs falls with its variance. */
  stake: number;
  group: number;
  games: number;
  readonly gamesAt: Record<number, number>;
  waited: number;
  needy: boolean;
}

const afterGames = (variance: number, games: number) => 1 / (1 / variance + games * EVEN_GAME);

function estimatesOf(contenders: readonly Contender[]): Estimate[] {
  const all = contenders.map(({ rating: { elo, eloHigh, group }, games, ratedGames, ...rest }) => {
    const variance = Math.max(1, ((eloHigh - elo) / Z_95) ** 2);
    const unrated = Math.max(0, games - ratedGames);
    const gamesAt = { ...rest.gamesAt };
    return {
      ...rest,
      elo,
      group,
      games,
      gamesAt,
      variance: afterGames(variance, unrated),
      stake: 0,
    };
  });
  for (const one of all) {
    one.stake = LEAST_DOUBT / Math.sqrt(2 * one.variance);
    for (const other of all) {
      if (other === one) continue;
      const variance = one.variance + other.variance;
      one.stake += Math.exp(-((one.elo - other.elo) ** 2) / (2 * variance)) / Math.sqrt(variance);
    }
  }
  return all;
}

/** What one game between two bots is expected to take from the doubt about the order of all. */
function gainOf(one: Estimate, other: Estimate): number {
  const variance = one.variance + other.variance;
  // An uncertain lead predicts less, by the usual probit approximation.
  const damping = Math.sqrt(1 + (Math.PI / 8) * LOGITS_PER_ELO ** 2 * variance);
  const score = expectedScore((one.elo - other.elo) / damping);
  const information = LOGITS_PER_ELO ** 2 * score * (1 - score);
  const atStake = one.stake * one.variance ** 2 + other.stake * other.variance ** 2;
  return (information * atStake) / (1 + information * variance);
}

/** Plans turns from one set of ratings. Bots are numbered by their place among the contenders. */
export class Matchmaker {
  private readonly bots: Estimate[];

  constructor(
    contenders: readonly Contender[],
    private readonly sizes: { readonly min: number; readonly max: number },
    private readonly random: () => number,
  ) {
    this.bots = estimatesOf(contenders);
  }

  /** Whose turn it is, and who follows if no table fits: the overdue, then those with most to learn. */
  queue(): number[] {
    if (!this.bots.some(({ needy }) => needy)) return [];
    const patience = PATIENCE * this.bots.length;
    return this.bots
      .map((own, bot) => ({
        bot,
        overdue: own.waited >= patience ? own.waited : 0,
        gain: own.needy ? gainOf(own, own) : 0,
      }))
      .filter(({ overdue, gain }) => overdue > 0 || gain > 0)
      .sort((one, other) => other.overdue - one.overdue || other.gain - one.gain)
      .map(({ bot }) => bot);
  }

  /**
   * The best table for a bot, lowest number first. `known` are those that it has sat at. It has the size at which the
   * bot has played least: a bot may be better at some sizes, so all must be rated on the same mixture.
   */
  tableFor(bot: number, known: readonly KnownTable[], fits: Fits): number[] | undefined {
    const worth = this.worthOfOpponents(bot, known);
    const { min } = this.sizes;
    const max = Math.min(this.sizes.max, this.bots.length);
    const sizes = Array.from({ length: max - min + 1 }, (_, more) => min + more);
    const gamesAt = (bot: number, seats: number) => 1 + (this.at(bot).gamesAt[seats] ?? 0);
    const lagOf = (bot: number, seats: number) =>
      Math.min(...sizes.map((size) => gamesAt(bot, size))) / gamesAt(bot, seats);
    for (const seats of sizes.toSorted((one, other) => gamesAt(bot, one) - gamesAt(bot, other))) {
      const table = this.tableOfSize(bot, seats, {
        known: known.filter(({ members }) => members.length === seats),
        worth: worth.map((gain, other) => gain * lagOf(other, seats) ** BALANCE),
        fits,
      });
      if (table) return table;
    }
    return undefined;
  }

  private tableOfSize(bot: number, seats: number, { known, worth, fits }: Choice) {
    const bridges = (members: readonly number[]) =>
      members.some((other) => this.at(other).group !== this.at(bot).group);
    const fresh = this.newTable(bot, seats, worth, fits);
    if (seats === 2 || known.length < MAX_TABLES_PER_BOT) return fresh;
    if (fresh && bridges(fresh) && !known.some(({ members }) => bridges(members))) return fresh;

    const [best] = known
      .filter(({ members }) => fits(members))
      .map(({ members, games }) => ({
        members,
        bridging: Number(bridges(members)),
        gain:
          members.reduce((sum, other) => sum + (worth[other] ?? 0), 0) * this.novelty(bot, games),
      }))
      .sort((one, other) => other.bridging - one.bridging || other.gain - one.gain);
    return best && [...best.members];
  }

  /** The most that a turn should have: ratings must not move far before they are looked at again. */
  samplesFor(members: readonly number[]): number {
    const games = Math.min(...members.map((bot) => this.at(bot).games));
    return Math.max(LEAST_SAMPLES, Math.floor((GROWTH * games) / members.length));
  }

  /** Takes a turn into account before its results are known. */
  book(members: readonly number[], games: number): void {
    const seated = members.map((bot) => this.at(bot));
    const groups = seated.map(({ group }) => group);
    for (const bot of this.bots) {
      bot.waited++;
      if (groups.includes(bot.group)) bot.group = Math.min(...groups);
    }
    for (const bot of seated) {
      bot.variance = afterGames(bot.variance, games);
      bot.games += games;
      bot.gamesAt[members.length] = (bot.gamesAt[members.length] ?? 0) + games;
      bot.waited = 0;
    }
  }

  /** It needs no more turns of its own. */
  satisfy(bot: number): void {
    this.at(bot).needy = false;
  }

  /** One number cannot describe a bot, so no single opponent should decide its rating. */
  private novelty(bot: number, gamesTogether: number): number {
    return 1 / (1 + (VARIETY * gamesTogether) / (this.at(bot).games + 1));
  }

  private worthOfOpponents(bot: number, known: readonly KnownTable[]): number[] {
    const met = this.bots.map(() => ({ games: 0, copies: 0 }));
    for (const { members, games, copies } of known) {
      for (const together of members.flatMap((other) => met[other] ?? [])) {
        together.games += games;
        together.copies += copies;
      }
    }
    return met.map(({ games, copies }, other) => {
      if (other === bot) return 0;
      const distinct = 1 - copies / (games + 1);
      return gainOf(this.at(bot), this.at(other)) * distinct * this.novelty(bot, games);
    });
  }

  private newTable(bot: number, seats: number, worth: readonly number[], fits: Fits) {
    const others = worth
      .map((gain, other) => ({ other, gain, lot: this.random() }))
      .filter(({ other }) => other !== bot)
      .sort((one, other) => other.gain - one.gain || one.lot - other.lot);
    const ofOtherGroup = others.find(
      ({ other }) => this.at(other).group !== this.at(bot).group && fits([bot, other]),
    );
    const seated = [{ other: bot, lot: this.random() }, ...(ofOtherGroup ? [ofOtherGroup] : [])];
    for (const next of others) {
      if (seated.length === seats) break;
      if (next !== ofOtherGroup && fits([...seated, next].map(({ other }) => other)))
        seated.push(next);
    }
    if (seated.length < seats) return undefined;
    // Rotations keep a bot's neighbours, so the order round the table falls by lot.
    const ring = seated.sort((one, other) => one.lot - other.lot).map(({ other }) => other);
    const start = ring.indexOf(Math.min(...ring));
    return [...ring.slice(start), ...ring.slice(0, start)];
  }

  private at(bot: number): Estimate {
    const found = this.bots[bot];
    if (!found) throw new Error(`there is no contender ${bot}`);
    return found;
  }
}

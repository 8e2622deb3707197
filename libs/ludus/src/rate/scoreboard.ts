import { enforceQuota, type Quotas, type Summary } from '@ludus/contracts';
import { MIN_SAMPLES, type Meeting } from '@ludus/stats';
import type { Game } from './game.ts';

interface Seat {
  readonly player: number;
  readonly rank: number;
}

/** As a cell's number: twice the points. */
const RESULTS = ['losses', 'draws', 'wins'] as const;
/** After the results: the pairs' weights, and their points times their weights. */
const [WEIGHT, POINTS] = [3, 4];

/** A bot's sums against each opponent, all 0 at first. */
class Sums {
  private cells: Uint32Array | Float64Array;

  constructor(
    private readonly Cells: Uint32ArrayConstructor | Float64ArrayConstructor,
    private readonly width: number,
  ) {
    this.cells = new Cells();
  }

  get opponents(): number {
    return this.cells.length / this.width;
  }

  get(opponent: number, cell: number): number {
    return this.cells[this.width * opponent + cell] ?? 0;
  }

  results(opponent: number) {
    const [losses, draws, wins] = [
      this.get(opponent, 0),
      this.get(opponent, 1),
      this.get(opponent, 2),
    ];
    return { wins, draws, losses, games: wins + draws + losses };
  }

  add(opponent: number, cell: number, amount = 1): void {
    if (opponent >= this.opponents) {
      const grown = new this.Cells(this.width * Math.ceil(1.25 * (opponent + 1)));
      grown.set(this.cells);
      this.cells = grown;
    }
    this.cells[this.width * opponent + cell] = this.get(opponent, cell) + amount;
  }
}

interface Bot {
  readonly index: number;
  readonly name: string;
  matches: number;
  /** One for each opponent in each match. */
  readonly record: { wins: number; draws: number; losses: number };
  /** In the first of two seats. */
  readonly asFirst: Sums;
  /** At larger tables, against the bots of a lower index. */
  readonly atTables: Sums;
}

export const isProvisional = ({ matches, record }: Bot) =>
  matches < MIN_SAMPLES || Object.values(record).filter(Boolean).length < 2;

/** The matches of more than two seats, at 8 bytes a seat. Their errors can be worked out only after the fit. */
class LargerTables implements Iterable<Seat[]> {
  private numbers = new Uint32Array(1024);
  private used = 0;

  add(seats: readonly Seat[]): void {
    const placeOf = (own: Seat) => seats.filter(({ rank }) => rank < own.rank).length;
    const entry = [seats.length, ...seats.flatMap((seat) => [seat.player, placeOf(seat)])];
    if (this.used + entry.length > this.numbers.length) {
      const grown = new Uint32Array(2 * this.numbers.length);
      grown.set(this.numbers);
      this.numbers = grown;
    }
    this.numbers.set(entry, this.used);
    this.used += entry.length;
  }

  *[Symbol.iterator](): Iterator<Seat[]> {
    let at = 0;
    const next = () => this.numbers[at++] ?? NaN;
    while (at < this.used)
      yield Array.from({ length: next() }, () => ({ player: next(), rank: next() }));
  }
}

/** Games, summed for each two bots. With two seats, its size does not depend on how many there are. */
export class Scoreboard implements Iterable<Meeting> {
  readonly bots = new Map<string, Bot>();
  readonly seats = { min: Infinity, max: 0 };
  games = 0;
  /** Games in PGN that have no result yet. */
  unfinished = 0;
  /** The number of meetings. */
  length = 0;
  private readonly tables = new LargerTables();

  constructor(private readonly quotas: Quotas) {}

  private botNamed(name: string): Bot {
    const known = this.bots.get(name);
    if (known) return known;
    enforceQuota(this.quotas, 'bots', this.bots.size + 1);
    const bot = {
      index: this.bots.size,
      name,
      matches: 0,
      record: { wins: 0, draws: 0, losses: 0 },
      asFirst: new Sums(Uint32Array, RESULTS.length),
      atTables: new Sums(Float64Array, POINTS + 1),
    };
    this.bots.set(name, bot);
    return bot;
  }

  add(game: Game): void {
    const seats = game.map(({ bot, rank }) => ({ bot: this.botNamed(bot), rank }));
    const isDuel = seats.length === 2;
    const weight = 1 / (seats.length - 1);
    seats.forEach(({ bot, rank }, seat) => {
      if (seats.findIndex((each) => each.bot === bot) === seat) bot.matches++;
      for (const other of seats) {
        if (other.bot === bot) continue;
        const result = rank < other.rank ? 2 : rank > other.rank ? 0 : 1;
        bot.record[RESULTS[result]]++;
        const opponent = other.bot.index;
        if (isDuel ? seat > 0 : opponent > bot.index) continue;
        const sums = isDuel ? bot.asFirst : bot.atTables;
        if (sums.results(opponent).games === 0) this.length++;
        sums.add(opponent, result);
        if (isDuel) continue;
        sums.add(opponent, WEIGHT, weight);
        sums.add(opponent, POINTS, (weight * result) / 2);
      }
    });
    if (!isDuel) this.tables.add(seats.map(({ bot, rank }) => ({ player: bot.index, rank })));
    this.seats.min = Math.min(this.seats.min, seats.length);
    this.seats.max = Math.max(this.seats.max, seats.length);
    this.games++;
  }

  *[Symbol.iterator](): Iterator<Meeting> {
    for (const { index: first, asFirst, atTables } of this.bots.values()) {
      for (let second = 0; second < asFirst.opponents; second++) {
        const { wins, draws, games } = asFirst.results(second);
        if (games > 0) yield { first, second, games, firstPoints: wins + draws / 2 };
      }
      for (let second = 0; second < atTables.opponents; second++) {
        const games = atTables.get(second, WEIGHT);
        if (games > 0) yield { first, second, games, firstPoints: atTables.get(second, POINTS) };
      }
    }
  }

  /** Every match, with how often it came about. */
  *wholeGames(): Generator<{ seats: Seat[]; times: number }> {
    for (const seats of this.tables) yield { seats, times: 1 };
    for (const { index, asFirst } of this.bots.values()) {
      for (let second = 0; second < asFirst.opponents; second++) {
        for (const result of RESULTS.keys()) {
          const times = asFirst.get(second, result);
          if (times === 0) continue;
          const first = { player: index, rank: 2 - result };
          yield { seats: [first, { player: second, rank: result }], times };
        }
      }
    }
  }

  /** One row for every two of these bots that met, in any seats. */
  crossTable(names: readonly string[]): Summary['crossTable'] {
    const bots = names.map((name) => this.botNamed(name));
    const kept = ({ asFirst, atTables }: Bot, { index }: Bot, result: number) =>
      asFirst.get(index, result) + atTables.get(index, result);
    return bots.flatMap((one, place) =>
      bots.slice(place + 1).flatMap((other) => {
        const times = (result: number) => kept(one, other, result) + kept(other, one, 2 - result);
        const [wins, draws, losses] = [times(2), times(1), times(0)];
        if (wins + draws + losses === 0) return [];
        return { bot: one.name, opponent: other.name, wins, draws, losses };
      }),
    );
  }
}

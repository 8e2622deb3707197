import { enforceQuota, type Quotas, type Summary } from '@ludus/contracts';
import type { Meeting } from '@ludus/stats';
import type { Game } from './rows.ts';

interface Bot {
  readonly index: number;
  readonly name: string;
  readonly record: { wins: number; draws: number; losses: number };
  /** Its games in the first seat: losses, draws and wins against each opponent in turn. */
  cells: Uint32Array;
}

const RESULTS = ['losses', 'draws', 'wins'] as const;

const asFirst = ({ cells }: Bot, opponent: number) => ({
  losses: cells[3 * opponent] ?? 0,
  draws: cells[3 * opponent + 1] ?? 0,
  wins: cells[3 * opponent + 2] ?? 0,
});

/** Games, summed for each two bots and seating. Its size does not depend on how many there are. */
export class Scoreboard implements Iterable<Meeting> {
  readonly bots = new Map<string, Bot>();
  games = 0;
  /** The number of meetings. */
  length = 0;

  constructor(private readonly quotas: Quotas) {}

  private botNamed(name: string): Bot {
    const known = this.bots.get(name);
    if (known) return known;
    enforceQuota(this.quotas, 'bots', this.bots.size + 1);
    const record = { wins: 0, draws: 0, losses: 0 };
    const bot = { index: this.bots.size, name, record, cells: new Uint32Array() };
    this.bots.set(name, bot);
    return bot;
  }

  add({ first, second, firstPoints }: Game): void {
    const [one, other] = [this.botNamed(first), this.botNamed(second)];
    if (one.cells.length <= 3 * other.index) {
      const grown = new Uint32Array(3 * Math.min(2 * this.bots.size, this.quotas.bots));
      grown.set(one.cells);
      one.cells = grown;
    }
    const { wins, draws, losses } = asFirst(one, other.index);
    if (wins + draws + losses === 0) this.length++;
    const cell = 3 * other.index + 2 * firstPoints;
    one.cells[cell] = (one.cells[cell] ?? 0) + 1;
    one.record[RESULTS[2 * firstPoints] ?? 'draws']++;
    other.record[RESULTS[2 - 2 * firstPoints] ?? 'draws']++;
    this.games++;
  }

  *[Symbol.iterator](): Iterator<Meeting> {
    for (const bot of this.bots.values()) {
      for (let second = 0; 3 * second < bot.cells.length; second++) {
        const { wins, draws, losses } = asFirst(bot, second);
        const games = wins + draws + losses;
        if (games > 0) yield { first: bot.index, second, games, firstPoints: wins + draws / 2 };
      }
    }
  }

  /** One row for every two of these bots that met, in either seating. */
  crossTable(names: readonly string[]): Summary['crossTable'] {
    const bots = names.map((name) => this.botNamed(name));
    return bots.flatMap((one, place) =>
      bots.slice(place + 1).flatMap((other) => {
        const [home, away] = [asFirst(one, other.index), asFirst(other, one.index)];
        const wins = home.wins + away.losses;
        const draws = home.draws + away.draws;
        const losses = home.losses + away.wins;
        if (wins + draws + losses === 0) return [];
        return { bot: one.name, opponent: other.name, wins, draws, losses };
      }),
    );
  }
}

import {
  InputError,
  canSit,
  enforceQuota,
  sideName,
  tellApart,
  type Entrant,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { BotRegistry } from '../../bots/registry.ts';
import { seatsAt } from '../tables.ts';

/** Each has a tally, and a refit holds all of them in memory. */
const MAX_SEATINGS = 100_000;

export interface Seating {
  readonly pairing: number;
  /** Entrants, by seat. */
  readonly members: readonly number[];
  samples: number;
}

/** The bots of a list, and the ways in which it seats them. Each way is one pairing. */
export class Seatings {
  private readonly found: Entrant[] = [];
  /** A name is looked up once, so that an upload meanwhile cannot change what it means. */
  private readonly entrantsByText = new Map<string, number>();
  private readonly byMembers = new Map<string, Seating>();

  constructor(
    private readonly game: GameFacts,
    private readonly registry: BotRegistry,
    private readonly quotas: Quotas,
  ) {}

  get all(): Seating[] {
    return [...this.byMembers.values()];
  }

  get entrants(): Entrant[] {
    const names = tellApart(this.found.map(({ name, bot }) => [name, bot]));
    return this.found.map((entrant, index) => ({ ...entrant, name: names[index] ?? entrant.name }));
  }

  async of(bots: readonly string[]): Promise<Seating> {
    seatsAt(this.game.rules.seats, bots.length);
    const members = [];
    for (const bot of bots) members.push(this.entrantsByText.get(bot) ?? (await this.enter(bot)));
    return this.byMembers.get(members.join()) ?? this.add(members);
  }

  botsOf({ members }: Seating): Entrant[] {
    return members.flatMap((member) => this.found[member] ?? []);
  }

  private add(members: readonly number[]): Seating {
    if (this.byMembers.size === MAX_SEATINGS) {
      throw new InputError(
        `a list may seat its bots in at most ${MAX_SEATINGS.toLocaleString('en')} different ways`,
        'too-large',
      );
    }
    members.forEach((member, seat) => {
      const entrant = this.found[member];
      if (entrant && !canSit(entrant, seat)) {
        const side = sideName(this.game.rules, seat);
        throw new InputError(`the "seats" of ${entrant.bot} do not include ${side}`);
      }
    });
    const seating = { pairing: this.byMembers.size, members, samples: 0 };
    this.byMembers.set(members.join(), seating);
    return seating;
  }

  private async enter(text: string): Promise<number> {
    const resolved = await this.registry.resolveEntrants(this.game, [text]);
    const known = this.found.findIndex(({ bot }) => bot === resolved[0]?.bot);
    const index = known >= 0 ? known : this.found.push(...resolved) - 1;
    enforceQuota(this.quotas, 'bots', this.found.length);
    this.entrantsByText.set(text, index);
    return index;
  }
}

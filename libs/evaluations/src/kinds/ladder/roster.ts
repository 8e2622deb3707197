import {
  InputError,
  parseBotReference,
  rotationsOf,
  tellApart,
  versionsCalled,
  type Entrant,
  type LadderSpec,
  type Membership,
} from '@ludus/contracts';
import type { Rating } from '@ludus/stats';
import type { EvaluationChanges, Store } from '@ludus/store';
import { isDeepStrictEqual } from 'node:util';
import { isOfKind, type Opened } from '../kind.ts';

/** What a ladder knows of one entrant. Its matches and rating are copies of what the log gives. */
export interface LadderEntry {
  readonly entrant: number;
  /** Shared by the versions of one bot. */
  readonly name: string;
  membership: Membership;
  joinedAt: number;
  /** Of several versions that build, the one that joined last plays. */
  joinOrder: number;
  playedAt: number | null;
  matches: number;
  rated: (Rating & { matches: number }) | null;
  lastTurn: number;
  /** For one sample, in the quickest batch that it was part of. */
  paceMs: number | null;
  /** Jobs with it that were given up, since the last one that worked. */
  strikes: number;
}

interface State {
  /** Batches that were ordered so far. */
  turn: number;
  joins: number;
  pairings: number;
  /** The matches that the ratings include. */
  rated: number;
  readonly members: LadderEntry[];
}

/** Why a bot asks for no more matches. */
export type Rest = 'settled' | 'spent' | 'no-opponent';

export const isIn = ({ membership }: LadderEntry) =>
  membership === 'joining' || membership === 'active';

export const isSameVersion = (one: Entrant, other: Entrant) =>
  one.hash === other.hash && isDeepStrictEqual(one.parameters, other.parameters);

/** A ladder's bots, as one transaction sees and changes them. */
export class Roster {
  readonly state: State;
  readonly spec: LadderSpec;
  private readonly knownEntrants: number;

  constructor(readonly evaluation: Opened<LadderSpec>) {
    const { spec, state } = evaluation;
    this.spec = { ...spec, entrants: [...spec.entrants] };
    this.knownEntrants = spec.entrants.length;
    this.state =
      state === null
        ? { turn: 0, joins: 0, pairings: 0, rated: 0, members: [] }
        : (JSON.parse(state) as State);
  }

  get active(): LadderEntry[] {
    return this.state.members.filter(({ membership }) => membership === 'active');
  }

  entry(entrant: number): LadderEntry {
    const entry = this.state.members[entrant];
    if (!entry) throw new Error(`ladder ${this.spec.name} has no entrant ${entrant}`);
    return entry;
  }

  botOf({ entrant }: LadderEntry): Entrant {
    const bot = this.spec.entrants[entrant];
    if (!bot) throw new Error(`ladder ${this.spec.name} has no entrant ${entrant}`);
    return bot;
  }

  /** Every version of a name, in the order of joining; or the one version that is meant. */
  called(text: string): LadderEntry[] {
    const { members } = this.state;
    const versions = members.map((one) => ({ one, name: one.name, bot: this.botOf(one).name }));
    const found = versionsCalled(versions, text).map(({ one }) => one);
    if (found.length > 0) return found.sort((one, other) => one.joinOrder - other.joinOrder);
    const names = [...new Set(members.map(({ name }) => name))].slice(0, 20).join(', ');
    throw new InputError(
      `ladder ${this.spec.name} has no bot "${text}" (it has: ${names || 'none'})`,
      'not-found',
    );
  }

  /** The strongest active bots, by the names that their versions share. */
  leaders(count: number) {
    return this.active
      .flatMap(({ name, rated }) => (rated ? { bot: name, ...rated } : []))
      .sort((one, other) => one.group - other.group || other.elo - one.elo)
      .slice(0, count);
  }

  /** The same code and parameters under the same name are the same member again, with its results. */
  enrol(name: string, bot: Entrant): LadderEntry {
    const { members } = this.state;
    const known = members.find((one) => one.name === name && isSameVersion(this.botOf(one), bot));
    if (known) return known;
    const { version } = parseBotReference(bot.bot);
    const labels = tellApart([
      ...this.spec.entrants.map((each) => [each.name] as const),
      [typeof version === 'number' ? `${name}@${version}` : name],
    ]);
    this.spec.entrants.push({ ...bot, name: labels.at(-1) ?? name });
    const entry: LadderEntry = {
      entrant: members.length,
      name,
      membership: 'retired',
      joinedAt: Date.now(),
      joinOrder: 0,
      playedAt: null,
      matches: 0,
      rated: null,
      lastTurn: 0,
      paceMs: null,
      strikes: 0,
    };
    members.push(entry);
    return entry;
  }

  canMeet(one: LadderEntry, other: LadderEntry): boolean {
    return one !== other && rotationsOf([this.botOf(one), this.botOf(other)]).length > 0;
  }

  /** `underWay` are its matches that have been ordered and not yet stored. */
  restOf(entry: LadderEntry, active: readonly LadderEntry[], underWay = 0): Rest | undefined {
    const { seats, goal } = this.spec;
    if (active.length < seats || !active.some((other) => this.canMeet(entry, other)))
      return 'no-opponent';
    const { rated } = entry;
    const apart = (other: LadderEntry) =>
      other.rated && other.rated.group !== rated?.group && this.canMeet(entry, other);
    const precise = rated && !rated.provisional && rated.eloHigh - rated.elo <= goal.precision;
    if (precise && !active.some(apart)) return 'settled';
    return entry.matches + underWay >= goal.budget ? 'spent' : undefined;
  }

  save(store: Store, changes: EvaluationChanges = {}): Promise<void> {
    return store.evaluations.update(this.evaluation.number, {
      state: JSON.stringify(this.state),
      ...(this.spec.entrants.length > this.knownEntrants && { spec: this.spec }),
      ...changes,
    });
  }
}

export function rosterOf(evaluation: Opened): Roster {
  if (!isOfKind(evaluation, 'ladder')) throw new Error(`evaluation ${evaluation.id} is no ladder`);
  return new Roster(evaluation);
}

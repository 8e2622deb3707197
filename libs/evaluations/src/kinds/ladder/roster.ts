import {
  InputError,
  parseBotReference,
  rotationsOf,
  tellApart,
  versionsCalled,
  type Entrant,
  type LadderSpec,
  type Membership,
  type SeatRange,
} from '@ludus/contracts';
import type { Rating } from '@ludus/stats';
import type { EvaluationChanges, Store } from '@ludus/store';
import { isDeepStrictEqual } from 'node:util';
import { sizesIn } from '../../scoring/index.ts';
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
  /** In a game for one, in place of a rating, while it has a place. */
  score?: { mean: number | null; relative: number };
  /** On a ladder with several sizes of table: the matches that were ordered for it at each. */
  orderedAt?: Record<number, number>;
  lastTurn: number;
  /** For one sample, in the quickest batch that it was part of. */
  paceMs: number | null;
  /** Jobs with it that were given up, since the last one that worked. */
  strikes: number;
  /** Its stored matches against copies of itself, which are not among `matches`. */
  heard?: number;
  /** Its stored problem is the game's words about a table with no other bot. */
  failedAlone?: true;
  /** How often the game had failed with it, if it was set aside for that. */
  gameFailures?: number;
  /** In a game for one: how often the game has failed on each sample that was played by itself. */
  failedSamples?: Record<number, number>;
}

/** The batches in which the game has failed with one set of bots. */
export interface FailedTable {
  /** Each entrant once, lowest first. */
  readonly bots: number[];
  seats: number;
  times: number;
  /** Those of them that an inquiry has looked into. */
  weighed: number;
  /** About how many matches they had played. */
  lost: number;
}

/** One bot's matches against copies of itself, in one inquiry. */
export interface Hearing {
  readonly entrant: number;
  samples: number;
  /** The samples since its last failure. */
  streak: number;
  failures: number;
}

export interface Inquiry {
  readonly seats: number;
  readonly hearings: Hearing[];
}

interface State {
  /** Batches that were ordered so far. */
  turn: number;
  joins: number;
  pairings: number;
  /** The matches that the ratings include. */
  rated: number;
  readonly members: LadderEntry[];
  /** The table of the latest comes last. */
  failures: FailedTable[];
  inquiry: Inquiry | null;
  /** Pairs of entrants that no longer meet, since the game fails only when they do. None is in two. */
  apart: [number, number][];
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
    this.state = {
      turn: 0,
      joins: 0,
      pairings: 0,
      rated: 0,
      members: [],
      failures: [],
      inquiry: null,
      apart: [],
      ...(state !== null && (JSON.parse(state) as Partial<State>)),
    };
  }

  get isForOne(): boolean {
    return this.spec.seats === 1;
  }

  get sizes(): SeatRange {
    return sizesIn(this.spec);
  }

  /** Of active bots. */
  get pairsApart(): [number, number][] {
    return this.state.apart.filter((pair) =>
      pair.every((bot) => this.entry(bot).membership === 'active'),
    );
  }

  /** The most active bots that can sit together. */
  get largestTable(): number {
    return this.active.length - this.pairsApart.length;
  }

  hasPairApart(entrants: readonly number[]): boolean {
    return this.state.apart.some((pair) => pair.every((bot) => entrants.includes(bot)));
  }

  get active(): LadderEntry[] {
    return this.state.members.filter(({ membership }) => membership === 'active');
  }

  /** Each name's last version, if it was set aside because a worker or the game failed. */
  get retriable(): LadderEntry[] {
    const last = new Map<string, LadderEntry>();
    for (const entry of this.state.members.toSorted((a, b) => a.joinOrder - b.joinOrder))
      last.set(entry.name, entry);
    return [...last.values()].filter(
      ({ membership, strikes, gameFailures }) =>
        membership === 'aside' && (strikes > 0 || gameFailures !== undefined),
    );
  }

  /** Those that play, or will once they are built or tried again. */
  get entered(): LadderEntry[] {
    return [...this.state.members.filter(isIn), ...this.retriable];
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

  botsOf(entries: readonly LadderEntry[]): Entrant[] {
    return entries.map((entry) => this.botOf(entry));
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

  /** The strongest active bots. Each has a rating, or in a game for one a score. */
  leaders(count: number): LadderEntry[] {
    return this.active
      .flatMap((entry) => {
        const worth = entry.score?.relative ?? entry.rated?.elo;
        return worth === undefined ? [] : { entry, worth, group: entry.rated?.group ?? 0 };
      })
      .sort((one, other) => one.group - other.group || other.worth - one.worth)
      .slice(0, count)
      .map(({ entry }) => entry);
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
    if (one === other || this.hasPairApart([one.entrant, other.entrant])) return false;
    return rotationsOf([this.botOf(one), this.botOf(other)]).length > 0;
  }

  /** `underWay` are its matches that have been ordered and not yet stored. */
  restOf(entry: LadderEntry, active: readonly LadderEntry[], underWay = 0): Rest | undefined {
    const { precision, budget } = this.spec.goal;
    const spent = entry.matches + underWay >= budget ? 'spent' : undefined;
    if (this.isForOne || precision === undefined) return spent;
    const canFill = active.length - this.pairsApart.length >= this.sizes.min;
    if (!canFill || !active.some((other) => this.canMeet(entry, other))) return 'no-opponent';
    const { rated } = entry;
    const apart = (other: LadderEntry) =>
      other.rated && other.rated.group !== rated?.group && this.canMeet(entry, other);
    const precise = rated && !rated.provisional && rated.eloHigh - rated.elo <= precision;
    return precise && !active.some(apart) ? 'settled' : spent;
  }

  /** Nothing is left to play. It rests once its ratings have all results. */
  async rest(store: Store): Promise<void> {
    const { number, played } = this.evaluation;
    if (this.state.rated === played) await store.evaluations.update(number, { status: 'finished' });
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

import {
  FAULT_KINDS,
  ILLEGAL_POLICIES,
  createRandom,
  playSync,
  positions,
  randomBelow,
  type AnyAction,
  type Game,
  type IllegalPolicy,
  type OptionValues,
  type PlayedMatch,
  type Protocol,
  type Random,
} from '@ludus/match';
import type { PlayableGame } from '../game.ts';

const MAX_EXCHANGES = 5_000_000;
const POSITIONS_PER_MATCH = 8;
const GARBAGE = [
  ...['', ' ', '\r', '\0', 'pass', 'NaN', 'null', '__proto__', '1e3', '0.5', '٣', '9'.repeat(400)],
  ...['-1', '0', '1', '2', '10', '0 0', '-1 -1', '99999 99999', '1 2 3', '5 R', '13 W', '14 B'],
  ...['{}', '[]', '[null]', 'true', '""', '"constructor"', '{"length":1}'],
];

/** What all matches of one run of the checks share. */
export interface TrialSetup {
  readonly game: PlayableGame;
  readonly seats: number;
  readonly options: OptionValues;
}

/** The chances that a bot answers garbage, and that it fails, also while it only listens. */
interface FaultRates {
  readonly seed: number;
  readonly onIllegal?: IllegalPolicy;
  readonly garbage?: number;
  readonly faults?: number;
}

export interface Trial extends FaultRates {
  /** Every action in it is one that the rules offered. */
  readonly orderly: boolean;
}

export interface TrialMatch extends PlayedMatch {
  readonly seed: number;
  readonly seats: number;
  readonly options: OptionValues;
  /** The one that was played on, if it is known. */
  readonly state?: unknown;
}

const pick = <Item>(random: Random, items: readonly Item[]) =>
  items[randomBelow(random, items.length)];

export const seatCountsOf = ({ seats: { min, max } }: Game) => [
  ...new Set([min, Math.round((min + max) / 2), max]),
];

/** One match of legal moves, and one for each level of faults under each policy. */
export function trialsOf(seats: number, round: number): Trial[] {
  const levels = [
    { garbage: 0.05, faults: 0.02 },
    { garbage: 0.3, faults: 0.1 },
    { garbage: 1 },
    { faults: seats },
  ];
  const unruly = ILLEGAL_POLICIES.flatMap((onIllegal, index) =>
    levels.map((rates, level) => ({
      seed: 100 * round + 10 * (index + 1) + level,
      orderly: false,
      onIllegal,
      ...rates,
    })),
  );
  return [{ seed: 100 * round + 1, orderly: true }, ...unruly];
}

/** Plays through the match loop and the game's own protocol. */
export function playAtRandom(
  { game: { rules, protocols }, seats, options }: TrialSetup,
  { seed, onIllegal = 'forfeit', garbage = 0, faults = 0 }: FaultRates,
): TrialMatch {
  const [protocol] = protocols;
  const random = createRandom(seed, 100);
  let state: unknown;
  const converse: Protocol['converse'] = (place) => {
    const conversation = protocol.converse(place);
    const read = () => {
      if (random() < garbage) return conversation.read(pick(random, GARBAGE) ?? '');
      const legal = rules.legalActions?.(state, place.seat) ?? [];
      const action = pick(random, legal) ?? rules.substitute?.(state, place.seat, random);
      return { action: JSON.parse(JSON.stringify(action)) as AnyAction };
    };
    return { ...conversation, read };
  };
  const game: Game = { ...rules, setup: (...given) => (state = rules.setup(...given)) };
  const setup = {
    game,
    options,
    seed,
    protocols: new Array<Protocol>(seats).fill({ ...protocol, converse }),
    onIllegal,
    maxLogLength: 0,
  };
  let exchanges = 0;
  const played = playSync(setup, ({ message }) => {
    if (++exchanges > MAX_EXCHANGES) throw new Error('outcome never ends the match');
    const fails = random() < (message.reply === 'none' ? faults / seats : faults);
    const kind = fails ? pick(random, FAULT_KINDS) : undefined;
    return { reply: '', cpuMs: 0, log: '', fault: kind && { kind, message: 'on purpose' } };
  });
  return { ...played, options, seed, seats, state };
}

/** Copies of the first and last positions, and of some spread between them. */
export function somePositions(rules: Game, match: TrialMatch): unknown[] {
  const { length } = match.replay.turns;
  const stride = Math.ceil(length / POSITIONS_PER_MATCH);
  const states = [];
  for (const { turn, state } of positions(rules, match, match.replay))
    if (turn % stride === 0 || turn === length) states.push(structuredClone(state));
  return states;
}

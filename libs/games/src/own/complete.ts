// Makes a full game of a user's definition: fills in the defaults, and checks all that it returns.

import {
  excerpt,
  isSameJson,
  randomBelow,
  rankByScore,
  type Announcement,
  type AnyAction,
  type Game,
  type GameDefinition,
  type GameFunction,
  type Seat,
} from '@ludus/match';
import type { PlayableGame } from '../game.ts';
import { throughJson } from './json-values.ts';
import { describeAsJson, factsOf, type Outline } from './outline.ts';
import * as returns from './returns.ts';

/** The game's own doing, and no bot's. The message starts with the name of the function. */
export class BrokenRules extends Error {}

/** Hears of each call into the game's code, so that it can end one that does not return. */
export interface CallWatcher {
  enter(name: GameFunction): void;
  leave(): void;
  /** Such as "TypeError: … (game.ts:12)". */
  describe(thrown: unknown): string;
  /** The error to throw for a problem, in place of `BrokenRules`. */
  readonly errorFor?: (problem: string) => Error;
}

interface Position {
  /** The user's. */
  readonly state: unknown;
  readonly seats: number;
  turns: number;
  faults: number;
  /** Seats whose bots can answer no more. */
  readonly stopped: Seat[];
  /** Seats that lost by the default rule for faults. */
  readonly forfeited: Seat[];
}

const isPowerOfTwo = (count: number) => (count & (count - 1)) === 0;
const copyOf = <Value>(value: Value) => (typeof value === 'object' ? throughJson(value) : value);

export function completeGame(
  game: GameDefinition,
  outline: Outline,
  hash: string,
  watcher: CallWatcher,
): PlayableGame<Position> {
  const { errorFor = (problem) => new BrokenRules(problem) } = watcher;

  function refuse(name: GameFunction, problem: string | undefined): void {
    if (problem !== undefined) throw errorFor(`${name} ${problem}`);
  }

  function call<Value>(
    name: GameFunction,
    work: () => Value,
    problemWith?: (value: Value) => string | undefined,
  ): Value {
    let value: Value;
    let problem: string | undefined;
    watcher.enter(name);
    try {
      value = work();
      problem = problemWith?.(value);
    } catch (thrown) {
      throw errorFor(`${name} threw ${watcher.describe(thrown)}`);
    } finally {
      watcher.leave();
    }
    refuse(name, problem);
    return value;
  }

  function change(name: GameFunction, { state, seats }: Position, work: () => unknown) {
    const told = call(name, work, (value) =>
      value === state ? undefined : returns.announcementsProblem(value, seats),
    );
    // Copied, since bots hear of it only after the turn's other changes.
    return told !== state && Array.isArray(told) ? throughJson(told as Announcement[]) : [];
  }

  const checkState = (name: GameFunction, { state }: Position) =>
    refuse(name, returns.jsonProblem(state, 'state', 'made'));

  const listed = ({ state }: Position, seat: Seat) =>
    call('legalActions', () => game.legalActions(state, seat), returns.actionsProblem);

  function whyUnlisted(position: Position, seat: Seat, action: AnyAction) {
    const legal = listed(position, seat);
    if (legal.includes(action) || legal.some((each) => isSameJson(each, action))) return undefined;
    return `${excerpt(JSON.stringify(action), 100)} is not one of the legal actions`;
  }

  const rules: Game<Position> = {
    ...outline,

    setup(seats, options, random) {
      const { min, max } = outline.seats;
      if (seats < min || seats > max) refuse('setup', `has no match for ${seats} seats`);
      const state = call('setup', () => game.setup(seats, { ...options }, random));
      const position = { state, seats, turns: 0, faults: 0, stopped: [], forfeited: [] };
      checkState('setup', position);
      return position;
    },

    toAct(position) {
      const { state, seats, stopped, turns, faults } = position;
      const limit = outline.limits.turns;
      // Where the rules forgive every fault, turns can pass without an action.
      if (turns >= limit || faults > limit * seats) {
        refuse(
          'outcome',
          `never ends the match: it gave no result in ${limit} turns (a longer game raises limits.turns)`,
        );
      }
      return call(
        'toAct',
        () => game.toAct(state),
        (actors) => returns.actorsProblem(actors, seats, stopped),
      );
    },

    view: ({ state }, seat) =>
      game.view
        ? call(
            'view',
            () => game.view?.(state, seat),
            (view) => returns.jsonProblem(view, 'view'),
          )
        : state,

    legalActions: listed,

    whyIllegal(position, seat, action) {
      if (!game.whyIllegal) return whyUnlisted(position, seat, action);
      const ask = () => game.whyIllegal?.(position.state, seat, action) ?? undefined;
      return call('whyIllegal', ask, returns.reasonProblem);
    },

    apply(position, turn, random) {
      // Copied, since the replay keeps the turn and the game may keep and change it.
      const told = change('apply', position, () =>
        game.apply(position.state, turn.map(copyOf), random),
      );
      position.turns++;
      // Walking a large state every turn would cost more than the game. The default view is sent whole anyway.
      if (!game.view || isPowerOfTwo(position.turns)) checkState('apply', position);
      return told;
    },

    applyFault(position, seat, fault, random) {
      position.faults++;
      if (fault.kind !== 'illegal') position.stopped.push(seat);
      if (!game.applyFault) {
        position.forfeited.push(seat);
        return [];
      }
      const told = change('applyFault', position, () =>
        game.applyFault?.(position.state, seat, { ...fault }, random),
      );
      checkState('applyFault', position);
      return told;
    },

    excuses: ({ state }, seat, fault) =>
      Boolean(call('excuses', (): unknown => game.excuses?.(state, seat, fault))),

    outcome(position) {
      const { state, seats, forfeited } = position;
      if (forfeited.length > 0)
        return rankByScore(Array.from({ length: seats }, (_, seat) => +!forfeited.includes(seat)));
      const outcome = call(
        'outcome',
        () => game.outcome(state) ?? undefined,
        (given) => (given === undefined ? undefined : returns.outcomeProblem(given, seats)),
      );
      if (outcome) checkState('apply', position);
      return outcome?.map(({ rank, score }) => ({ rank, score }));
    },

    substitute(position, seat, random) {
      const choose = () => game.substitute?.(position.state, seat, random);
      const choices = game.substitute
        ? [call('substitute', choose, returns.actionProblem)]
        : listed(position, seat);
      // Copied, since it may be a part of the state.
      return copyOf(choices[randomBelow(random, choices.length)]) as AnyAction;
    },

    ...(game.attributes && {
      attributes: ({ state, seats }) =>
        call(
          'attributes',
          () => game.attributes?.(state),
          (given) => returns.attributesProblem(given, seats),
        ) ?? {},
    }),

    ...(game.redeal && {
      redeal: ({ state }, seat, random) => call('redeal', () => game.redeal?.(state, seat, random)),
    }),
  };

  return {
    ...factsOf(outline, hash),
    rules,
    drawText: ({ state }) =>
      game.drawText
        ? [...(call('drawText', () => game.drawText?.(state), returns.linesProblem) ?? [])]
        : [JSON.stringify(state)],
    ...(game.drawSvg && {
      drawSvg: ({ state }, previous) =>
        call('drawSvg', () => game.drawSvg?.(state, previous?.state), returns.svgProblem) ?? '',
    }),
    describeAction: (action) =>
      game.describeAction
        ? (call('describeAction', () => game.describeAction?.(action), returns.textProblem) ?? '')
        : describeAsJson(action),
  };
}

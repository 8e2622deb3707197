import {
  FAULT_KINDS,
  ILLEGAL_POLICIES,
  createRandom,
  parseOptions,
  playSync,
  positions,
  randomBelow,
} from '@ludus/match';
import { isDeepStrictEqual } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { playLines } from '#test/lines.ts';
import { GAMES, findGame } from './index.ts';

/** Those in which no seat holds anything that another cannot see. */
const OPEN_GAMES = ['fruitbots', 'filler', 'hive', 'connect4'];
const MAX_EXCHANGES = 500_000;
const POSITIONS_PER_MATCH = 8;
const GARBAGE = [
  ...['', ' ', '\r', '\0', 'pass', 'NaN', 'null', '__proto__', '1e3', '0.5', '٣', '9'.repeat(400)],
  ...['-1', '0', '1', '2', '10', '0 0', '-1 -1', '99999 99999', '1 2 3', '5 R', '13 W', '14 B'],
];

const pick = (random, items) => items[randomBelow(random, items.length)];
const throughJson = (value) => JSON.parse(JSON.stringify(value));
const seatCountsOf = ({ seats: { min, max } }) => [
  ...new Set([min, Math.round((min + max) / 2), max]),
];

/**
 * Plays through the match loop and the game's own protocol. A bot makes legal moves, but answers
 * garbage or fails, also while it only listens, with the given chances.
 */
function playAtRandom(game, { seats, seed, onIllegal = 'forfeit', garbage = 0, faults = 0 }) {
  const {
    rules,
    protocols: [protocol],
  } = game;
  const { options } = parseOptions(rules.options, {});
  const random = createRandom(seed, 100);
  let state;
  const converse = (place) => {
    const conversation = protocol.converse(place);
    const read = () => {
      if (random() < garbage) return conversation.read(pick(random, GARBAGE));
      const legal = rules.legalActions?.(state, place.seat) ?? [];
      return { action: pick(random, legal) ?? rules.substitute(state, place.seat, random) };
    };
    return { ...conversation, read };
  };
  const setup = {
    game: { ...rules, setup: (...given) => (state = rules.setup(...given)) },
    options,
    seed,
    protocols: new Array(seats).fill({ ...protocol, converse }),
    onIllegal,
    maxLogLength: 0,
  };
  let exchanges = 0;
  const played = playSync(setup, ({ message }) => {
    if (++exchanges > MAX_EXCHANGES) throw new Error('the match does not end');
    const fails = random() < (message.reply === 'none' ? faults / seats : faults);
    const fault = fails ? { kind: pick(random, FAULT_KINDS), message: 'on purpose' } : undefined;
    return { reply: '', cpuMs: 0, log: '', fault };
  });
  return { ...played, options, seed, seats, state };
}

/** Copies of the first and last positions, and of some spread between them. */
function somePositions({ rules }, match) {
  const { length } = match.replay.turns;
  const stride = Math.ceil(length / POSITIONS_PER_MATCH);
  const states = [];
  for (const { turn, state } of positions(rules, match, match.replay))
    if (turn % stride === 0 || turn === length) states.push(structuredClone(state));
  return states;
}

/** By seat, the seats whose views change when all that it cannot see is dealt again. */
function viewsChangedByRedeal(rules, state, seats, random) {
  const everySeat = [...Array(seats).keys()];
  const viewsOf = (position) => everySeat.map((seat) => JSON.stringify(rules.view(position, seat)));
  const before = viewsOf(state);
  return everySeat.map((seat) => {
    const redealt = throughJson(state);
    rules.redeal(redealt, seat, random);
    const after = viewsOf(redealt);
    return everySeat.filter((viewer) => after[viewer] !== before[viewer]);
  });
}

/** A `redeal` that left a secret in place would hide its leak, so it must change all other views. */
function secrecyProblems(rules, states, seats) {
  const random = createRandom(1, 0);
  const changes = states.map((state) => viewsChangedByRedeal(rules, state, seats, random));
  return [...Array(seats).keys()].flatMap((seat) => {
    const changed = new Set(changes.flatMap((bySeat) => bySeat[seat]));
    if (changed.has(seat)) return `seat ${seat} sees what is hidden`;
    return changed.size < seats - 1 ? `for seat ${seat}, another's cards are never redealt` : [];
  });
}

function matchesOf(game, seats) {
  const play = (seed, mischief) => playAtRandom(game, { seats, seed, ...mischief });
  const { builtinBots, protocols } = game;
  const playBuiltins = (seed) => {
    const names = Array.from(
      { length: seats },
      (_, seat) => builtinBots.at(-1 - (seat % builtinBots.length)).name,
    );
    return { ...playLines(game, names, { seed }), seed, seats };
  };
  const orderly = [play(1), ...(protocols[0].transport.kind === 'lines' ? [playBuiltins(2)] : [])];
  const unruly = ILLEGAL_POLICIES.flatMap((onIllegal, index) =>
    [
      { garbage: 0.05, faults: 0.02 },
      { garbage: 0.3, faults: 0.1 },
      { garbage: 1 },
      { faults: seats },
    ].map((mischief, level) => play(10 * (index + 1) + level, { onIllegal, ...mischief })),
  );
  const all = [...orderly, ...unruly];
  for (const match of all) match.states = somePositions(game, match);
  return { orderly, unruly, all, states: all.flatMap(({ states }) => states) };
}

describe.each(GAMES)('$rules.name', (game) => {
  const { rules } = game;

  it('has a built-in bot called random, and another', () => {
    const names = game.builtinBots.map(({ name }) => name);
    expect(names).toContain('random');
    expect(new Set(names).size).toBeGreaterThan(1);
  });

  describe.each(seatCountsOf(rules))('with %i seats', (seats) => {
    let matches;
    beforeAll(() => {
      matches = matchesOf(game, seats);
    });

    it('ends, whatever the bots do, with ranks that count the seats ahead', () => {
      expect(matches.unruly.some(({ replay }) => replay.substitutions.length > 0)).toBe(true);
      for (const { outcome } of matches.all) {
        const ranks = outcome.map(({ rank }) => rank);
        expect(ranks).toHaveLength(seats);
        expect(ranks).toEqual(
          ranks.map((rank) => 1 + ranks.filter((other) => other < rank).length),
        );
        expect(outcome.filter(({ score }) => !Number.isFinite(score))).toEqual([]);
      }
    });

    it('finds no fault with legal moves, or with the built-in bots', () => {
      const faults = matches.orderly.flatMap(({ replay }) => replay.faults);
      expect(faults.filter(({ excused }) => !excused)).toEqual([]);
    });

    it('replays to the same result, on the last turn and not before', () => {
      for (const match of matches.all) {
        const endings = [];
        for (const { turn, state } of positions(rules, match, throughJson(match.replay))) {
          const outcome = rules.outcome(state);
          if (outcome) endings.push({ turn, outcome });
        }
        expect(endings).toEqual([{ turn: match.replay.turns.length, outcome: match.outcome }]);
        if (match.state) expect(match.states.at(-1)).toEqual(match.state);
      }
    });

    it('has states and views that survive JSON, and plays on the same from them', () => {
      for (const state of matches.states) {
        const seen = [state, rules.view(state, 0), rules.view(state, seats - 1)];
        expect(isDeepStrictEqual(throughJson(seen), seen)).toBe(true);
      }
      for (const match of matches.all) {
        let last;
        for (const { turn, state } of positions(rules, match, match.replay)) {
          // Parts of the state that were one object are now copies.
          if (turn < 20 || turn % 20 === 0) Object.assign(state, throughJson(state));
          last = state;
        }
        expect(last).toEqual(match.states.at(-1));
      }
    });

    it('lists and substitutes only legal actions, and changes nothing by being asked', () => {
      const random = createRandom(1, 0);
      for (const state of matches.states.filter((each) => !rules.outcome(each))) {
        const before = JSON.stringify(state);
        expect(rules.toAct(state)).not.toEqual([]);
        for (const seat of rules.toAct(state)) {
          const actions = [
            ...(rules.legalActions?.(state, seat) ?? []),
            ...(rules.substitute ? [rules.substitute(state, seat, random)] : []),
          ];
          expect(actions).not.toEqual([]);
          expect(actions.flatMap((action) => rules.whyIllegal(state, seat, action) ?? [])).toEqual(
            [],
          );
          rules.view(state, seat);
        }
        expect(JSON.stringify(state)).toBe(before);
      }
    });

    it('shows no seat a hidden card', () => {
      if (rules.redeal)
        expect(
          secrecyProblems(
            rules,
            matches.orderly.flatMap(({ states }) => states),
            seats,
          ),
        ).toEqual([]);
      else expect(OPEN_GAMES, 'a game with secrets needs redeal').toContain(rules.name);
    });

    it('can be drawn, and its actions described', () => {
      const actions = matches.all.flatMap(({ replay }) => replay.turns.flat());
      const texts = [
        ...matches.states.map((state) => game.drawText(state).join(' ')),
        ...actions.filter((action) => action !== null).map((action) => game.describeAction(action)),
      ];
      expect(texts.filter((text) => /^\s*$|undefined|NaN|null|\[object|\n/.test(text))).toEqual([]);
    });
  });
});

describe('the check for hidden cards', () => {
  const uno = findGame('uno');
  const problemsWith = (changes) => {
    const states = somePositions(uno, playAtRandom(uno, { seats: 2, seed: 1, faults: 0.02 }));
    return secrecyProblems({ ...uno.rules, ...changes }, states, 2);
  };
  const leaking = (secretOf) => ({
    view: (state, seat) => [uno.rules.view(state, seat), secretOf(state)],
  });

  it("catches a view that shows one card of another's hand", () => {
    expect(problemsWith(leaking((state) => state.players[1].hand[0]))).toEqual([
      'seat 0 sees what is hidden',
    ]);
  });

  it('catches a view that shows the next card of the pile', () => {
    expect(problemsWith(leaking((state) => state.drawPile.at(-1)))).toHaveLength(2);
  });

  it('is not fooled by a redeal that leaves the hands alone', () => {
    const redeal = (state) => state.drawPile.reverse();
    expect(problemsWith({ ...leaking((state) => state.players), redeal })).toEqual([
      "for seat 0, another's cards are never redealt",
      "for seat 1, another's cards are never redealt",
    ]);
  });
});

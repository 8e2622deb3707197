import { defineGame, jsonProtocol, playSync, rankByScore } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { checkConformance, completeGame } from '../index.ts';

/** Seats take one or two from a pile in turn, and whoever takes the last wins. */
const NIM = {
  name: 'nim',
  setup: () => ({ pile: 7, next: 0 }),
  toAct: ({ next }) => [next],
  legalActions: ({ pile }) => [1, 2].filter((n) => n <= pile).map((take) => ({ take, from: 0 })),
  apply(state, turn) {
    state.pile -= turn[state.next].take;
    state.next = 1 - state.next;
  },
  outcome: ({ pile, next }) => (pile > 0 ? undefined : rankByScore([next, 1 - next])),
};
const OUTLINE = { name: 'nim', seats: { min: 2, max: 2 }, options: {}, limits: { turns: 50 } };
const WATCHER = { enter() {}, leave() {}, describe: String };

const nimWith = (changes) => completeGame({ ...NIM, ...changes }, OUTLINE, 'hash', WATCHER);

/** Each seat always gives the same reply, or has the same fault. */
function play(changes, replies = ['{"from":0,"take":1}', '{"take":1,"from":0}']) {
  const setup = {
    game: nimWith(changes).rules,
    options: {},
    seed: 1,
    protocols: [jsonProtocol, jsonProtocol],
    onIllegal: 'forfeit',
    maxLogLength: 0,
  };
  return playSync(setup, ({ seat }) => ({
    cpuMs: 0,
    log: '',
    ...(typeof replies[seat] === 'string' ? { reply: replies[seat] } : { fault: replies[seat] }),
  }));
}

const CRASH = { kind: 'crash', message: 'on purpose' };
const boom = () => {
  throw new Error('boom');
};

describe('a definition', () => {
  it.each([
    [{ ...NIM, veiw: () => 0 }, 'a game has no "veiw"'],
    [{ ...NIM, toAct: undefined, apply: undefined }, 'the game lacks toAct, apply'],
    [{ ...NIM, view: {} }, "the game's view must be a function"],
    [null, 'a game must be an object'],
  ])('is refused with a reason (%#)', (definition, reason) => {
    expect(() => defineGame(definition)).toThrow(reason);
  });

  it('ranks by score, with ties', () => {
    expect(rankByScore([2, 5, 2, -1]).map(({ rank }) => rank)).toEqual([2, 1, 2, 4]);
  });
});

describe('the defaults', () => {
  it('accept a listed action in any order of keys', () => {
    const { outcome, replay } = play({});
    expect([outcome.map(({ rank }) => rank), replay.turns.length]).toEqual([[1, 2], 7]);
  });

  it.each([
    ['{"take":3,"from":0}', 'illegal'],
    [CRASH, 'crash'],
  ])('make a seat lose at once for %j', (reply, kind) => {
    const { outcome, replay } = play({}, [reply, '']);
    expect(outcome.map(({ rank }) => rank)).toEqual([2, 1]);
    expect(replay.faults).toMatchObject([{ seat: 0, turn: 1, kind }]);
  });

  it('keep the replay from a game that changes the actions it was given', () => {
    const apply = (state, turn) => {
      NIM.apply(state, turn);
      turn[1 - state.next].take = 9;
    };
    expect(play({ apply }).replay.turns[0]).toEqual([{ take: 1, from: 0 }, null]);
  });
});

describe('a broken game is stopped, and the function named', () => {
  const result = (rank, score = 0) => ({ rank, score });
  const circular = () => {
    const state = { pile: 1, next: 0 };
    return Object.assign(state, { self: state });
  };

  it.each(['setup', 'toAct', 'view', 'legalActions', 'whyIllegal', 'apply', 'outcome'])(
    'when %s throws',
    (name) => expect(() => play({ [name]: boom })).toThrow(`${name} threw Error: boom`),
  );

  it.each([
    [
      { outcome: () => undefined, legalActions: () => [{ take: 1, from: 0 }] },
      /^outcome never ends.* 50 turns/,
    ],
    [{ outcome: () => 0 }, /^outcome returned 0, but/],
    [{ outcome: () => [result(1)] }, /^outcome .* an array with .* each of the 2 seats/],
    [{ outcome: () => [result(0), result(1)] }, /^outcome .* a rank is 1 plus/],
    [{ outcome: () => [result(1), result(2, NaN)] }, /^outcome .*\[1\]\.score is NaN/],
    [{ toAct: () => 0 }, /^toAct returned 0, but it must return a list/],
    [{ toAct: () => [2] }, /^toAct .* seats from 0 to 1/],
    [{ toAct: () => [] }, /^toAct .* the match goes on/],
    [{ toAct: () => [0, 0] }, /^toAct .* only once/],
    [{ legalActions: () => [] }, /^legalActions returned \[\]/],
    [{ whyIllegal: () => false }, /^whyIllegal returned false/],
    [{ setup: () => undefined }, /^setup .* state is undefined/],
    [{ setup: circular }, /^setup .* is circular/],
    [{ view: () => [1n] }, /^view .* view\[0\] is a bigint/],
    [
      { apply: (state) => void (state.seen = new Set()) },
      /^apply .* state.seen is an instance of Set/,
    ],
    [{ apply: (state) => ({ ...state }) }, /^apply .* change the state in place/],
  ])('when it returns what it must not (%#)', (changes, message) => {
    expect(() => play(changes)).toThrow(message);
  });

  it('when its applyFault leaves a stopped bot to act, or forgives for ever', () => {
    const applyFault = () => undefined;
    expect(() => play({ applyFault }, [CRASH])).toThrow(/^toAct .* seat 0 has stopped/);
    expect(() => play({ applyFault }, ['0'])).toThrow(/^outcome never ends/);
  });
});

describe('the conformance suite', () => {
  function problemsOf(changes) {
    const { findings } = checkConformance({ game: nimWith(changes), seats: 2, options: {} });
    return findings.flatMap(({ problem }) => problem ?? []).join('\n');
  }
  let matches = 0;
  const shared = () => {
    const count = { moves: 0 };
    return { ...NIM.setup(), one: count, other: count };
  };
  const counting = (state, turn) => {
    NIM.apply(state, turn);
    state.one.moves++;
  };

  it('passes a sound game', () => expect(problemsOf({})).toBe(''));

  it.each([
    [
      'state outside the state',
      { setup: () => ({ ...NIM.setup(), id: matches++ }) },
      'outside its state',
    ],
    [
      'a view that changes it',
      { view: (state) => (state.seen = (state.seen ?? 0) + 1) },
      'view changed the state',
    ],
    ['two parts that are one object', { setup: shared, apply: counting }, 'one object'],
    ['a legal action refused', { whyIllegal: () => 'no' }, 'whyIllegal refused'],
    [
      'a throw on garbage',
      { whyIllegal: (_state, _seat, { take }) => void take.toFixed() },
      'whyIllegal threw',
    ],
    ['a hole in a drawing', { drawText: (state) => [`${state.piles} left`] }, 'drawText gave'],
    ['a picture that is no text', { drawSvg: () => ['<svg/>'] }, 'it must return SVG as text'],
    ['a picture without xmlns', { drawSvg: () => '<svg/>' }, '<svg> needs xmlns='],
    [
      'a picture that needs a previous state at the start',
      { drawSvg: (_state, previous) => previous.pile },
      'drawSvg threw TypeError',
    ],
    [
      'a hole in a picture',
      { drawSvg: ({ piles }) => `<svg xmlns="http://www.w3.org/2000/svg" width="${2 * piles}"/>` },
      'drawSvg gave',
    ],
    ['a leak', { redeal: (state) => state.pile++ }, 'seat 0 sees what is hidden'],
  ])('finds %s', (_name, changes, problem) => expect(problemsOf(changes)).toContain(problem));
});

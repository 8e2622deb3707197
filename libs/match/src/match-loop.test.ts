import { describe, expect, it, vi } from 'vitest';
import { firstDifference, gameReferee, playSync, positions, randomBelow } from './index.ts';

/** Seats take turns to bid on their own hidden card. One that fails sits out, and the rest play on. */
const bidding = {
  name: 'bidding',
  setup: (seats, _options, random) => ({
    cards: Array.from({ length: seats }, () => 100 + randomBelow(random, 900)),
    scores: new Array(seats).fill(0),
    out: new Array(seats).fill(false),
    queue: [0, 1].flatMap(() => Array.from({ length: seats }, (_, seat) => seat)),
  }),
  toAct: (state) => state.queue.slice(0, 1),
  view: (state, seat) => ({ card: state.cards[seat] }),
  whyIllegal: (_state, _seat, bid) => (bid >= 1 && bid <= 9 ? undefined : `${bid} is not a bid`),
  legalActions: () => [1, 2, 3],
  apply(state, turn, random) {
    const seat = state.queue.shift();
    state.scores[seat] += turn[seat];
    state.cards[seat] = 100 + randomBelow(random, 900);
    return [
      { to: 'all', event: `bid ${seat} ${turn[seat]}` },
      { to: [seat], event: `drew ${state.cards[seat]}` },
    ];
  },
  applyFault(state, seat) {
    state.out[seat] = true;
    state.queue = state.queue.filter((other) => other !== seat);
    return [{ to: 'all', event: `out ${seat}` }];
  },
  outcome({ queue, scores, out }) {
    if (queue.length > 0) return undefined;
    const worth = scores.map((score, seat) => (out[seat] ? -1 : score));
    return scores.map((score, seat) => ({
      score,
      rank: 1 + worth.filter((other) => other > worth[seat]).length,
    }));
  },
};

const lines = {
  name: 'lines',
  transport: { kind: 'lines' },
  converse: ({ seat }) => ({
    open: () => [{ text: `hello ${seat}`, reply: 'none' }],
    hear: (event) => [{ text: event, reply: 'none' }],
    prompt: ({ card }) => ({ text: `card ${card}`, reply: 'one' }),
    read: (reply) =>
      /^\d+$/.test(reply) ? { action: Number(reply) } : { unreadable: `"${reply}" is no number` },
    close: () => [{ text: 'bye', reply: 'none' }],
  }),
};

const setupOf = (seats, changes = {}) => ({
  game: bidding,
  options: {},
  seed: 7,
  protocols: new Array(seats).fill(lines),
  onIllegal: 'forfeit',
  maxLogLength: 1000,
  ...changes,
});

const CRASH = { kind: 'crash', message: 'gone' };
const answer = (seat, changes = {}) => ({
  reply: `${seat + 1}`,
  cpuMs: 1,
  log: '',
  fault: undefined,
  ...changes,
});

/** Each seat bids its number plus one, unless `stray` says otherwise. */
function play(seats, stray = () => undefined, changes = {}) {
  const heard = Array.from({ length: seats }, () => []);
  const played = playSync(setupOf(seats, changes), ({ seat, message }) => {
    heard[seat].push(message.text);
    return answer(seat, stray(seat, message.text));
  });
  return { ...played, heard, ranks: played.outcome.map(({ rank }) => rank) };
}

describe('the match loop', () => {
  it('lets nine seats take turns', () => {
    const { ranks, replay } = play(9);
    expect(ranks).toEqual([9, 8, 7, 6, 5, 4, 3, 2, 1]);
    expect(replay.turns).toHaveLength(18);
    expect(replay.turns[2]).toEqual([null, null, 3, null, null, null, null, null, null]);
  });

  it('tells every seat of public events, and only its own cards', () => {
    const { heard } = play(2);
    const drawn = heard[0][3].slice('drew '.length);
    expect(heard[0].map((text) => text.replace(/\d{3}/, 'N'))).toEqual([
      'hello 0',
      'card N',
      'bid 0 1',
      'drew N',
      'bid 1 2',
      'card N',
      'bid 0 1',
      'drew N',
      'bid 1 2',
      'bye',
    ]);
    expect(heard[0][5]).toBe(`card ${drawn}`);
    expect(heard[1].join()).not.toContain(drawn);
  });

  it('plays on without a seat that crashed, and sends it nothing more', () => {
    const { ranks, heard, replay } = play(
      3,
      (seat, text) => seat === 2 && text.startsWith('card') && { fault: CRASH },
    );
    expect(ranks).toEqual([2, 1, 3]);
    expect(replay.faults).toEqual([{ ...CRASH, seat: 2, turn: 3 }]);
    expect(heard[2].at(-1)).toMatch(/^card/);
    expect(heard[0]).toContain('out 2');
  });

  it('never prompts a seat that crashed while it listened', () => {
    const { ranks, heard } = play(
      3,
      (seat, text) => seat === 1 && text === 'bid 0 1' && { fault: CRASH },
    );
    expect(ranks).toEqual([2, 3, 1]);
    expect(heard[1]).toEqual(['hello 1', 'bid 0 1']);
  });

  it('does not blame a bot that quits on hearing the result', () => {
    expect(play(2, (_seat, text) => text === 'bye' && { fault: CRASH }).replay.faults).toEqual([]);
  });

  it.each([
    ['12', '12 is not a bid'],
    ['what', '"what" is no number'],
  ])('forfeits or substitutes the reply %s', (reply, reason) => {
    const stray = (seat) => seat === 1 && { reply };
    expect(play(2, stray).replay.faults).toEqual([
      { kind: 'illegal', message: reason, seat: 1, turn: 2 },
    ]);
    const { replay, chance } = play(2, stray, { onIllegal: 'substitute' });
    expect(replay.faults).toEqual([]);
    expect(replay.substitutions).toEqual([2, 4].map((turn) => ({ seat: 1, turn, reason })));
    expect(chance, 'substitution has a random stream of its own').toBe(play(2).chance);
  });

  it('keeps the end of a log, with the turn of each part', () => {
    const { replay } = play(1, (_seat, text) => text.startsWith('card') && { log: 'abcdef' }, {
      maxLogLength: 8,
    });
    expect(replay.logs).toEqual([
      { seat: 0, turn: 1, text: 'ef' },
      { seat: 0, turn: 2, text: 'abcdef' },
    ]);
  });

  it("gives each exchange its seat's time, and the first allowance only until the first reply", () => {
    const timeControls = [
      { moveMs: 10, firstMoveMs: 500 },
      { moveMs: 20, firstMoveMs: 20 },
    ];
    const budgets = [[], []];
    playSync(setupOf(2, { timeControls }), ({ seat, budgetMs }) => {
      budgets[seat].push(budgetMs);
      return answer(seat);
    });
    expect(budgets).toEqual([[500, 500, ...new Array(8).fill(10)], new Array(10).fill(20)]);
  });
});

describe('a referee', () => {
  it('gives the same match although it has to wait for its answers', async () => {
    const { replay } = await gameReferee(bidding).play(setupOf(3), async ({ seat }) =>
      answer(seat),
    );
    expect(replay).toEqual(play(3).replay);
  });

  it('asks nothing more once it is told to stop', async () => {
    const stop = new AbortController();
    const ask = vi.fn(async ({ seat }) => (stop.abort(new Error('enough')), answer(seat)));
    await expect(gameReferee(bidding).play(setupOf(2), ask, stop.signal)).rejects.toThrow('enough');
    expect(ask).toHaveBeenCalledOnce();
  });
});

describe('a replay', () => {
  it('leads to the same end, through faults and chance', () => {
    const { replay, outcome, heard } = play(
      4,
      (seat, text) => seat === 1 && text === 'bid 2 3' && { fault: CRASH },
    );
    const { state } = [...positions(bidding, { seats: 4, options: {}, seed: 7 }, replay)].at(-1);
    expect(bidding.outcome(state)).toEqual(outcome);
    expect(heard[3]).toContain(`drew ${state.cards[3]}`);
  });

  it('parts from another at the first other move, or where one ends', () => {
    expect(firstDifference([[1], [2]], [[1], [2]])).toBeUndefined();
    expect(firstDifference([[1], [2]], [[1], [3]])).toBe(2);
    expect(firstDifference([[1]], [[1], [3]])).toBe(2);
  });
});

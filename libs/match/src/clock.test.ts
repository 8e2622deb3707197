import { describe, expect, it } from 'vitest';
import { jsonProtocol } from './json-protocol.ts';
import { SILENCE } from './exchange.ts';
import { playSync } from './match-loop.ts';
import { OpeningError } from './opening.ts';
import { positions } from './replay.ts';

/** Seats take turns to say a digit. A 0 loses at once, and the match is drawn after 12 turns. */
const game = {
  name: 'digits',
  setup: () => ({ said: [], loser: null }),
  toAct: ({ said }) => [said.length % 2],
  view: ({ said }) => said,
  legalActions: () => [0, 1, 2, 3],
  whyIllegal: () => undefined,
  apply(state, turn) {
    const seat = state.said.length % 2;
    if (state.said[state.said.push(turn[seat]) - 1] === 0) state.loser = seat;
    return [{ to: 'all', event: turn[seat] }];
  },
  applyFault: (state, seat) => ((state.loser = seat), []),
  outcome: ({ said, loser }) =>
    loser === null && said.length < 12
      ? undefined
      : [0, 1].map((seat) => ({ rank: seat === loser ? 2 : 1, score: 0 })),
};

/** The first seat takes these times, and then none. It times out as under a runner. */
function play(control, times = [], more = {}) {
  const asked = [];
  const usual = { moveMs: 10, firstMoveMs: 500 };
  const setup = {
    ...{ game, options: {}, seed: 1, onIllegal: 'forfeit', maxLogLength: 0, ...more },
    protocols: [jsonProtocol, jsonProtocol],
    timeControls: [{ ...usual, ...control }, usual],
  };
  const played = playSync(setup, ({ seat, message, budgetMs }) => {
    const cpuMs = seat === 0 ? (times[asked.filter((turn) => turn.seat === 0).length] ?? 0) : 0;
    asked.push({ ...JSON.parse(message.text), budgetMs });
    const fault = cpuMs > budgetMs ? { kind: 'timeout', message: 'late' } : undefined;
    return { ...SILENCE, reply: '1', cpuMs, fault };
  });
  return { ...played, asked, own: asked.filter(({ seat }) => seat === 0) };
}
const timesLeft = ({ own }) => own.map(({ clock }) => clock.leftMs);

describe('a clock', () => {
  it('carries time over, and adds the increment after each move', () => {
    const played = play({ tc: { baseMs: 1000, incrementMs: 10 } }, [100, 300.5]);
    expect(timesLeft(played)).toEqual([1000, 910, 619, 629, 639, 649]);
    expect(played.own[1].clock).toEqual({ leftMs: 910, incrementMs: 10, bySeat: [910, null] });
    expect(played.asked[1]).not.toHaveProperty('clock');
  });

  it('adds the base again after so many moves', () => {
    const played = play({ tc: { baseMs: 100, incrementMs: 0, moves: 2 } }, [30, 30, 30]);
    expect(timesLeft(played)).toEqual([100, 70, 140, 110, 210, 210]);
    expect(played.own.map(({ clock }) => clock.movesToGo)).toEqual([2, 1, 2, 1, 2, 1]);
  });

  it('loses the match when it has run out', () => {
    const { outcome, replay } = play({ tc: { baseMs: 100, incrementMs: 5 } }, [60, 46]);
    expect(outcome.map(({ rank }) => rank)).toEqual([2, 1]);
    expect(replay.faults).toEqual([
      {
        kind: 'timeout',
        seat: 0,
        turn: 3,
        message: 'lost on time, in a move that it began with 45 ms',
      },
    ]);
  });

  it('grants its margin once, and not at every move', () => {
    const { own, replay } = play(
      { tc: { baseMs: 100, incrementMs: 0 }, marginMs: 50 },
      [130, 15, 15],
    );
    expect(own.map(({ budgetMs }) => budgetMs)).toEqual([150, 20, 5]);
    expect(replay.faults).toMatchObject([{ kind: 'timeout', turn: 5 }]);
  });

  it("does not pay for a process's start-up", () => {
    const played = play({ tc: { baseMs: 100, incrementMs: 0 }, startsOnTheClock: true }, [520, 10]);
    expect(timesLeft(played).slice(0, 3)).toEqual([100, 80, 70]);
  });

  it('is absent from a turn that has a fixed time', () => {
    const { own } = play({});
    expect(own.map(({ budgetMs }) => budgetMs).slice(0, 2)).toEqual([500, 10]);
    expect(Object.keys(own[0])).toEqual([
      'seat',
      'seats',
      'options',
      'view',
      'legal',
      'events',
      'budgetMs',
    ]);
  });
});

describe('an opening', () => {
  const openingOf = (seed) => play({}, [], { seed, openings: 3 });

  it('is played before any bot is asked, and is told to them', () => {
    const { replay, asked } = openingOf(1);
    const said = replay.turns.slice(0, 3).map((turn, index) => turn[index % 2]);
    expect(asked[0]).toMatchObject({ seat: 1, view: said, events: said });
    expect(asked).toHaveLength(9);
    expect(replay.openingTurns).toBe(3);
    const { state } = [...positions(game, { seats: 2, options: {}, seed: 1 }, replay)].at(-1);
    expect(state.said).toEqual([...said, ...Array(9).fill(1)]);
  });

  it('follows from the seed, and may be any that does not end the match', () => {
    const all = () =>
      Array.from({ length: 300 }, (_, seed) => openingOf(seed).asked[0].view.join(''));
    expect(all()).toEqual(all());
    expect(new Set(all()).size).toBe(27);
    expect(all().join()).not.toContain('0');
  });

  it('is refused if it would be the whole match', () => {
    expect(() => play({}, [], { openings: 12 })).toThrow(OpeningError);
  });
});

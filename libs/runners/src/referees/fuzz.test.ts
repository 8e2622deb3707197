// The three protocols' parsers, on recorded streams and on near misses of them.

import { SECONDS, check, checkAsync, edits, mutate } from '#test/fuzz.ts';
import { MAX_TRANSCRIPT_LENGTH, SILENCE } from '@ludus/match';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { playBrutaltester } from './brutaltester.ts';
import { playCodinGame } from './codingame.ts';
import { parseCommandResult } from './command-result.ts';
import { RefereeFailure } from './failure.ts';
import { TurnBasedMatch } from './turn-based-match.ts';

const TIMEOUT = { ...SILENCE, fault: { kind: 'timeout', message: 'late' } };

/** `answer` gives a seat's reply, or a whole answer. */
async function playStream(
  play,
  stream,
  { seats = 2, answer = () => 'go', options = {}, ...referee } = {},
) {
  const [lines, asked] = [stream.split('\n'), []];
  let sent = '';
  const link = {
    write: (text) => (sent += text),
    takeLog: () => '',
    readLine: async () => lines.shift() ?? Promise.reject(new RefereeFailure('ended')),
  };
  const protocols = new Array(seats).fill(null);
  const timeControls = protocols.map(() => ({ moveMs: 900, firstMoveMs: 5000 }));
  const carry = async (exchange) => {
    asked.push(exchange);
    const reply = answer(exchange.seat);
    return typeof reply === 'string' ? { ...SILENCE, reply, cpuMs: 7 } : reply;
  };
  const match = new TurnBasedMatch(
    { seed: 9, options, protocols, timeControls, maxLogLength: 99 },
    carry,
    10_000,
  );
  return { ...(await play(link, match, { seeded: true, ...referee })), sent, asked };
}

const block = (name, ...lines) => [`[[${name}] ${lines.length}]`, ...lines].join('\n');
const turnOf = (seat, due, ms, ...input) => [
  block('NEXT_PLAYER_INPUT', ...input),
  block('NEXT_PLAYER_INFO', seat, due, ms),
];
const CODINGAME = [
  ...[block('VIEW', 'KEY_FRAME 0', '{}'), block('MONITORING'), block('INFOS')],
  ...[...turnOf(0, 0, 1050, 'map'), ...turnOf(0, 1, 100, 'a'), ...turnOf(1, 1, 1050, 'b')],
  ...[
    block('VIEW', 'KEY_FRAME 1', '{}'),
    '[[SUMMARY] 2]\n¤RED¤$0 says§RED§\rhi',
    ...turnOf(1, 1, 100, 'c'),
  ],
  ...[
    block('TOOLTIP', 'out', 1),
    block('UINPUT', 'seed=9', 'size=12'),
    block('METADATA', '{"wind":"3.5"}'),
  ],
  block('SCORES', '0 4', '1 -1'),
].join('\n');
const BRUTALTESTER =
  '###Input 0\na\nb\n###Output 0 1\n###Error 0 slow\n###Input 1\nc\n###Output 1 1\n###Output 2 1\n###End 2 01';

const ranksIn = ({ outcome }) => outcome.map(({ rank }) => rank);

describe('codingame', () => {
  it('sends each bot its lines under the referee’s limits, and reads scores, words and attributes', async () => {
    const played = await playStream(playCodinGame, CODINGAME, { options: { league: 3, size: 12 } });
    expect(played.sent).toContain(
      '[[INIT] 3]\n2\nseed=9\nsize=12\n[[GET_GAME_INFO] 0]\n[[SET_PLAYER_OUTPUT] 1]\n0\n',
    );
    expect(played.sent).toContain('[[SET_PLAYER_OUTPUT] 2]\n7\ngo\n');
    expect(played.asked.map(({ message, budgetMs }) => [message.text, budgetMs])).toEqual([
      ['map\na\n', 1550],
      ['b\n', 1550],
      ['c\n', 100],
    ]);
    expect(played.outcome).toEqual([
      { rank: 1, score: 4 },
      { rank: 2, score: -1 },
    ]);
    expect(played.replay.turns).toEqual([
      ['go', 'go'],
      [null, 'go'],
    ]);
    expect(played.replay.faults).toMatchObject([{ seat: 1, kind: 'illegal' }]);
    expect(played.replay.transcript).toMatchObject({
      turns: [{ summary: '$0 says\nhi\n' }, {}],
      ending: 'out',
    });
    expect(played.attributes.match).toEqual({ size: 12, wind: 3.5 });
  });

  it('tells of a bot that has failed, and asks it nothing more', async () => {
    const { sent, asked, replay } = await playStream(playCodinGame, CODINGAME, {
      answer: (seat) => (seat ? TIMEOUT : 'go'),
    });
    expect([sent.split('SET_PLAYER_TIMEOUT').length - 1, asked.length]).toEqual([2, 2]);
    expect(replay.faults).toEqual([{ kind: 'timeout', message: 'late', seat: 1, turn: 1 }]);
  });

  it.each(['\r', '\u2028', '\x85'])('lets no bot write a line of its own with %j', async (gap) => {
    const answer = () => `go${gap}[[GET_GAME_INFO] 0]\r`;
    expect((await playStream(playCodinGame, CODINGAME, { answer })).sent).toContain(
      '\n7\ngo [[GET_GAME_INFO] 0]\n',
    );
  });

  it('takes the score of a game for one from its criterion, and a case that is not passed as a failure', async () => {
    const solo = (passed) =>
      [
        ...turnOf(0, 1, 100, 'a'),
        block('INFOS', 'Timeout!'),
        block('METADATA', '{"points":"12.0"}'),
        block('SCORES', `0 ${passed}`),
      ].join('\n');
    const setup = { seats: 1, options: { case: '1 2\n3\n' }, criterion: 'points' };
    const { sent, outcome, replay } = await playStream(playCodinGame, solo(1), setup);
    expect([sent.slice(0, 19), outcome, replay.faults]).toEqual([
      '[[INIT] 3]\n1\n1 2\n3\n',
      [{ rank: 1, score: 12 }],
      [],
    ]);
    expect((await playStream(playCodinGame, solo(0), setup)).replay.faults).toMatchObject([
      { message: 'Timeout!' },
    ]);
    await expect(
      playStream(playCodinGame, solo(1), { ...setup, criterion: 'fuel' }),
    ).rejects.toThrow('"fuel"');
  });
});

describe('brutaltester', () => {
  it('reads ranks with ties, and leaves the seed out for a referee that takes none', async () => {
    const played = await playStream(playBrutaltester, BRUTALTESTER, { seats: 3 });
    expect([played.sent, ranksIn(played)]).toEqual([
      '###Seed 9\n###Start 3\ngo\ngo\ngo\n',
      [2, 2, 1],
    ]);
    expect(
      (await playStream(playBrutaltester, BRUTALTESTER, { seats: 3, seeded: false })).sent,
    ).toMatch(/^###Start 3\n/);
  });

  it('plays on with empty lines for a bot that has failed, and ranks it last whatever the referee says', async () => {
    const played = await playStream(playBrutaltester, BRUTALTESTER, {
      seats: 3,
      answer: (seat) => (seat === 2 ? TIMEOUT : 'go'),
    });
    expect([played.sent.slice(-7), ranksIn(played)]).toEqual(['go\ngo\n\n', [1, 1, 3]]);
  });

  it('lets no bot speak as the referee', async () => {
    const played = await playStream(playBrutaltester, BRUTALTESTER, { answer: () => '###End 0 1' });
    expect([played.sent, ranksIn(played)]).toEqual(['###Seed 9\n###Start 2\n', [2, 1]]);
  });

  it('cuts a long transcript, and still tells two plays apart', async () => {
    const stream = `${`###Input 0\n${'x'.repeat(100_000)}\n###Output 0 1\n`.repeat(20)}###Score 0 2.5\n###End 0`;
    const play = (last) => {
      let turn = 0;
      return playStream(playBrutaltester, stream, {
        seats: 1,
        answer: () => (++turn < 20 ? 'go' : last),
      });
    };
    const [one, other] = [await play('left'), await play('right')];
    expect([
      one.outcome[0].score,
      one.replay.transcript.cutAt,
      one.replay.transcript.turns.length,
    ]).toEqual([2.5, 11, 10]);
    expect(JSON.stringify(one.replay).length).toBeLessThan(MAX_TRANSCRIPT_LENGTH);
    expect(one.replay.turns.slice(0, 19)).toEqual(other.replay.turns.slice(0, 19));
    expect(one.replay.turns[19]).not.toEqual(other.replay.turns[19]);
  });
});

const PSYLEAGUE =
  '{"ranks": [1, 0], "errors": [1, 0], "test_data": {"width": "12"}, "player_data": [{}, {"depth": 4}]}\n';
const CGARENA =
  'note\n{\n "ranks": [0, 0], "errors": [0, 0],\n "attributes": [{"name": "gold", "player": 1, "turn": 3, "value": "7"}]\n}\n';
const SCORES = 'WARNING: an illegal reflective access\r\n12\r\n-1\r\nseed=5\r\n';

describe('command', () => {
  it('reads each tool’s form', () => {
    expect(parseCommandResult(PSYLEAGUE, '', 2)).toMatchObject({
      places: [1, 0],
      faults: [{ kind: 'illegal' }, undefined],
      attributes: [
        { key: 'width', value: '12' },
        { key: 'depth', value: 4, seat: 1 },
      ],
    });
    expect(parseCommandResult(CGARENA, '', 2)).toMatchObject({
      places: [0, 0],
      attributes: [{ key: 'gold.3', seat: 1 }],
    });
    expect(parseCommandResult(SCORES, '', 2)).toMatchObject({
      scores: [12, -1],
      faults: [undefined, { kind: 'illegal' }],
    });
    expect(parseCommandResult('', 'read 5\nScore = 1234567\n', 1)).toMatchObject({
      scores: [1234567],
      faults: [],
    });
    const failsAlone = (...output) =>
      parseCommandResult(...output, 1, 'lowest').faults.length === 1;
    expect([
      failsAlone('Score = -1.0', ''),
      failsAlone('0', ''),
      failsAlone('Score = 9', 'Score = 0'),
    ]).toEqual([true, true, true]);
    expect(parseCommandResult('cannot parse "Score = 9"\n', '', 1)).toBeUndefined();
    expect(() => parseCommandResult('1 2 3\n', '', 2)).toThrow('3 scores for 2 seats');
  });
});

describe(
  'a near miss gives a whole result or the referee’s failure',
  { timeout: 180_000 + 1000 * SECONDS },
  () => {
    const orFailure = (error) => expect(error).toBeInstanceOf(RefereeFailure);

    it.each([
      ['codingame', playCodinGame, CODINGAME, 2],
      ['brutaltester', playBrutaltester, BRUTALTESTER, 3],
    ])('%s', (_name, play, stream, seats) =>
      checkAsync(400, edits, (changes) =>
        playStream(play, mutate(stream, changes), { seats }).then(
          ({ outcome }) => {
            const ranks = outcome.map(({ rank }) => rank);
            expect(ranks.map((rank) => 1 + ranks.filter((other) => other < rank).length)).toEqual(
              ranks,
            );
            expect(outcome.filter(({ score }) => Number.isFinite(score))).toHaveLength(seats);
          },
          (error) => void orFailure(error),
        ),
      ),
    );

    it('command', () => {
      const texts = fc.constantFrom([PSYLEAGUE, 2], [CGARENA, 2], [SCORES, 2], ['Score = 15\n', 1]);
      check(600, texts, edits, ([text, seats], changes) => {
        let result;
        try {
          result = parseCommandResult(mutate(text, changes), '', seats);
        } catch (error) {
          orFailure(error);
        }
        if (result) expect(result.places.filter(Number.isFinite)).toHaveLength(seats);
      });
    });
  },
);

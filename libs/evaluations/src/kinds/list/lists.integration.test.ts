// The store, the queue, the scheduler, the worker's logic and the result keeper are real. The arena is
// a stand-in, in which the seed decides the ranks. test/match-list.system.test.ts plays real matches.

import { botFiles } from '#test/files.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { Job, allPages, readQuotas } from '@ludus/contracts';
import { matchesCsv } from '@ludus/format';
import { createStoredApi } from '@ludus/ludus';
import { describe, it } from 'vitest';
import { carryOut } from '../../../../jobs/src/play.ts';
import { createContext } from '../../context.ts';

const [RANDOM, NEAREST] = ['builtin:random', 'builtin:nearest'];
const GOOD = { bots: [RANDOM, NEAREST], seed: 1 };
const FRUITBOTS = { game: 'fruitbots' };
const SIZE_NAMES = ['small', 'large'];
/** The stand-in plays no more at a stretch, as a real arena may stop early. */
const STRETCH = 70;

const arena = {
  check: async () => '',
  play: async ({ conditions: { options }, hashes, seed: seeds, first }) =>
    seeds.slice(first, first + STRETCH).map((seed) => ({
      result: {
        seed,
        turns: options.board ?? 0,
        actionHash: Buffer.from(String(seed)).toString('hex'),
        chanceHash: '00',
        seats: hashes.map((_, seat) => ({
          rank: seat === Number(seed % 4 === 0) ? 1 : 2,
          score: 0,
          fault: null,
          substitutions: 0,
        })),
      },
      replay: JSON.stringify({ format: 1, turns: [[seed]] }),
    })),
};

const workIn = (arena) => async (job) => [
  { ticket: job.ticket, worker: 'stand-in', ...(await carryOut(arena, Job.parse(job))) },
];

const textOf = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

async function* inPieces(text, size = 65_536) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += size)
    yield bytes.subarray(start, start + size);
}

async function open(context, { locate }) {
  const cluster = await openCluster(context, await locate());
  const { api } = cluster;
  const submitList = (text, request = FRUITBOTS, key = undefined) =>
    api.submitList(request, inPieces(text), key);
  async function play(body, request = FRUITBOTS) {
    const { id } = await api.submitList(request, body);
    const evaluation = await cluster.until(id, 'finished');
    const matches = [];
    for await (const page of allPages((query) => api.listMatches(id, query))) matches.push(...page);
    return { ...evaluation, matches: matches.sort((one, other) => one.line - other.line) };
  }
  return {
    ...cluster,
    expect: context.expect,
    submitList,
    play,
    startWorker: () => cluster.addWorker({ work: workIn(arena) }),
  };
}

describe.each(SIZES)('a list on $name', (size) => {
  it.runIf(size.available)(
    'takes no more evidence from lines that are given again',
    async (context) => {
      const { expect, play, startWorker } = await open(context, size);
      await startWorker();
      const lines = times(40, (seed) => ({ ...GOOD, seed }));
      const summaryOf = async (all) => (await play(inPieces(textOf(all)))).summary;
      const [once, tenfold] = [
        await summaryOf(lines),
        await summaryOf(times(10, () => lines).flat()),
      ];
      const { elo, eloLow, distinct, wins } = once.standings[0];
      expect(tenfold.standings[0]).toMatchObject({ elo, eloLow, distinct, wins: 10 * wins });
      expect([distinct, tenfold.copies]).toEqual([40, 360]);
      const uneven = await summaryOf([...lines, ...times(60, () => lines[4])]);
      expect(uneven.standings[0]).toMatchObject({ elo, eloLow, distinct });
      const boards = times(8, (line) => ({ ...GOOD, options: { size: SIZE_NAMES[line % 2] } }));
      const { eloLow: ofTwo } = (await summaryOf(boards.slice(0, 2))).standings[0];
      expect((await summaryOf(boards)).standings[0].eloLow).toBe(ofTwo);
      expect((await summaryOf(boards.slice(0, 1))).standings[0].eloLow).not.toBe(ofTwo);
    },
  );

  it.runIf(size.available)(
    'ranks by all matches of one seed, where the losses are alike and the wins are not',
    async (context) => {
      const { expect, play, addWorker } = await open(context, size);
      let played = 0;
      const unseeded = {
        ...arena,
        async play(range) {
          const seed = range.seed.map(() => (played++ % 4 === 0 ? 4 * played + 1 : 0));
          return (await arena.play({ ...range, seed })).map(({ result, replay }) => ({
            result: { ...result, seed: GOOD.seed },
            replay,
          }));
        },
      };
      await addWorker({ work: workIn(unseeded) });
      const { summary } = await play(inPieces(textOf(times(120, () => GOOD))));
      expect(summary.standings).toMatchObject([
        { bot: 'nearest', wins: 90, losses: 30, distinct: 1, provisional: true },
        { bot: 'random' },
      ]);
      expect(summary.standings[0].elo).toBeGreaterThan(0);
    },
  );

  it.runIf(size.available)('plays each line once, as written, in batches', async (context) => {
    const { expect, api, store, issued, play, startWorker } = await open(context, size);
    await startWorker();
    const tags = ["'); drop table results; --", 'Zoë \ud800 \n"', 7, '', undefined];
    const lines = times(600, (index) => ({
      bots: index % 3 ? [RANDOM, NEAREST] : [NEAREST, RANDOM],
      seed: index === 0 ? Number.MAX_SAFE_INTEGER : index,
      options: { board: 1 + (index % 2) },
      tag: tags[index % tags.length],
    }));
    const { id, matches } = await play(inPieces(textOf(lines)));
    expect(
      matches.map(({ line, tag, seed, turns, seats }) => [
        [line, tag, seed, turns],
        seats.map(({ bot }) => `builtin:${bot}`),
      ]),
    ).toEqual(
      lines.map(({ bots, seed, options, tag = null }, index) => [
        [index + 1, tag, seed, options.board],
        bots,
      ]),
    );
    expect(issued.length).toBeLessThan(60);
    for (const match of [matches[1], matches[599]]) {
      expect((await api.getReplay(match.id)).turns).toEqual([[match.seed]]);
      expect(await api.getMatch(match.id)).toMatchObject({ ...match, options: { board: 2 } });
    }

    const { number } = await store.evaluations.find('id', id);
    await api.deleteEvaluation(id);
    expect(await store.lists.range(number, 0, 0, 600)).toEqual([]);
    await expect(store.lists.options(number, 1)).rejects.toThrow('no result');
  });
});

describe('a list', () => {
  const [SMALL] = SIZES;

  it('keeps apart lines whose options all differ, and lines beyond one slice', async (context) => {
    const { expect, play, startWorker, store, submitList, api } = await open(context, SMALL);
    const long = await submitList(textOf(times(10_002, (seed) => ({ ...GOOD, seed }))));
    const { number } = await store.evaluations.find('id', long.id);
    expect(await store.lists.range(number, 0, 9999, 10)).toMatchObject(
      [9999, 10_000, 10_001].map((seed) => ({ seed })),
    );
    await api.cancel(long.id);

    await startWorker();
    const boards = times(700, (index) => index + 1);
    const { matches } = await play(
      inPieces(textOf(boards.map((board) => ({ ...GOOD, options: { board } })))),
    );
    expect(matches.map(({ turns }) => turns)).toEqual(boards);
  });

  it('may have a BOM, CRLF, blank lines and no last newline, cut anywhere', async (context) => {
    const { expect, play, startWorker } = await open(context, SMALL);
    await startWorker();
    const line = JSON.stringify({ bots: GOOD.bots, tag: 'é' });
    const clean = await play(inPieces(`${line}\n${line}\n`));
    const saved = await play(inPieces(`\ufeff${line}\r\n \r\n\n${line}`, 1));
    expect(saved.summary).toEqual(clean.summary);
    expect(saved.matches).toMatchObject([1, 4].map((line) => ({ line, tag: 'é' })));
    expect(saved.matches[0].seed).not.toBe(saved.matches[1].seed);
  });

  it('is refused whole, by the number of its first bad line', async (context) => {
    const { expect, api, submitList } = await open(context, SMALL);
    const files = botFiles({ 'left.js': 'function make_move() { return PASS; }' });
    await api.uploadBot({ game: 'fruitbots', files, settings: { seats: '1' } });
    for (const [bad, message] of [
      ['{"bots": [', 'each line must be one JSON object'],
      [[GOOD], 'must be an object'],
      [{ ...GOOD, sead: 1 }, 'Unrecognized key: "sead"'],
      [{ ...GOOD, seed: -1 }, 'seed: must be at least 0'],
      [{ ...GOOD, tag: 'x'.repeat(1001) }, 'tag: must have at most 1,000 characters'],
      [{ bots: [RANDOM] }, 'this game has 2 seats, not 1'],
      [{ bots: [RANDOM, 'nobody'] }, 'no fruitbots bot is registered as "nobody"'],
      [{ bots: [RANDOM, 'left'] }, 'the "seats" of left@1 do not include seat 2'],
      [{ ...GOOD, options: { size: 'huge' } }, 'fruitbots: option "size" must be one of'],
    ]) {
      const text = `${textOf([GOOD])}\n${typeof bad === 'string' ? bad : JSON.stringify(bad)}\n!`;
      await expect(submitList(text)).rejects.toMatchObject({
        message: expect.stringContaining(`line 3: ${message}`),
        code: 'invalid',
      });
    }
    await expect(submitList('\n{oops')).rejects.toThrow(/^line 2: .* at position 1\)$/);
    await expect(submitList('\n')).rejects.toThrow('the list has no matches');
    const latin1 = Buffer.from(textOf([{ ...GOOD, tag: 'é' }]), 'latin1');
    await expect(submitList(latin1)).rejects.toThrow(/^line 1: .* UTF-8/);
    expect((await api.listEvaluations({ limit: 1 })).items).toEqual([]);
  });

  it('is refused as soon as it passes a limit, even if it never ends', async (context) => {
    const { expect, store, queue } = await open(context, SMALL);
    async function* endless(text) {
      for (;;) yield Buffer.from(text);
    }
    for (const [setting, value, text, line] of [
      ['LUDUS_MAX_LIST_LINES', '3', '\n', 4],
      ['LUDUS_MAX_MATCHES', '3', textOf([GOOD]), 4],
      ['LUDUS_MAX_LIST_LINE_KB', '1', 'x', 1],
      ['LUDUS_MAX_LIST_MB', '1', `${' '.repeat(2 ** 18 - 1)}\n`, 5],
      ['LUDUS_MAX_BOTS', '1', textOf([GOOD]), 1],
    ]) {
      const api = createStoredApi(createContext(store, queue, readQuotas({ [setting]: value })));
      await expect(api.submitList(FRUITBOTS, endless(text))).rejects.toMatchObject({
        message: expect.stringMatching(`^line ${line}: .*${setting}`),
        code: 'too-large',
      });
    }
  });

  it('holds no lock while it arrives, and leaves nothing if it breaks off', async (context) => {
    const { expect, api, submit } = await open(context, SMALL);
    let meanwhile;
    async function* broken() {
      yield Buffer.from(textOf([GOOD]));
      meanwhile = await submit(2);
      throw new Error('the line went dead');
    }
    await expect(api.submitList(FRUITBOTS, broken())).rejects.toThrow('the line went dead');
    expect((await api.listEvaluations({ limit: 9 })).items).toMatchObject([{ id: meanwhile }]);
  });

  it('is started once for one idempotency key', async (context) => {
    const { expect, submitList } = await open(context, SMALL);
    const { id } = await submitList(textOf([GOOD]), FRUITBOTS, 'key');
    expect(await submitList(JSON.stringify(GOOD), FRUITBOTS, 'key')).toMatchObject({ id });
    for (const [line, request] of [
      [{ ...GOOD, seed: 2 }, FRUITBOTS],
      [GOOD, { ...FRUITBOTS, moveMs: 5 }],
    ])
      await expect(submitList(textOf([line]), request, 'key')).rejects.toThrow('another request');
  });

  it('does not rate a bot up for having the better seat more often', async (context) => {
    const { expect, play, startWorker } = await open(context, SMALL);
    await startWorker();
    const seatings = [GOOD.bots, GOOD.bots, GOOD.bots, [NEAREST, RANDOM], [RANDOM, RANDOM]];
    const lines = times(800, (seed) => ({ bots: seatings[seed % 5], seed }));
    const { summary } = await play(inPieces(textOf(lines)));
    const random = summary.standings.find(({ bot }) => bot === 'random');
    expect(random).toMatchObject({ wins: 400, draws: 0, losses: 240 });
    expect(Math.abs(random.elo)).toBeLessThan(2);
    // The first seat wins three in four.
    expect(Math.abs(summary.sideAdvantage.elo - 400 * Math.log10(3))).toBeLessThan(3);
  });

  it('gives records and no ratings for larger tables, which may differ in size', async (context) => {
    const { expect, play, startWorker } = await open(context, SMALL);
    await startWorker();
    const bots = ['builtin:random', 'builtin:tactician'];
    const lines = [
      { bots: [bots[1], bots[0], bots[0]], seed: 1, tag: '=1+1' },
      { bots: [bots[0], bots[1]], seed: 4 },
    ];
    const { id, spec, summary, matches } = await play(inPieces(textOf(lines)), { game: 'uno' });
    expect(summary).toMatchObject({
      unrated: true,
      standings: [
        { bot: 'tactician', wins: 3, losses: 0, elo: 0, provisional: true },
        { bot: 'random', wins: 0, losses: 3, elo: 0, provisional: true },
      ],
    });
    const { header, rows } = matchesCsv(spec, undefined);
    expect((header + rows(matches)).split('\n')).toEqual([
      expect.stringMatching(/,fault_3,line,tag$/),
      `${id}-0-0-0,1,0,tactician,1,0,,random,2,0,,random,2,0,,1,'=1+1`,
      `${id}-1-0-0,4,0,random,2,0,,tactician,1,0,,,,,,2,`,
      '',
    ]);
  });
});

// The store, the queue, the scheduler, the worker and the result keeper are real. The arena is a
// stand-in: a bot's source spells out how its games end, or says that it does not build.

import { QUEUES, STORES, recordingLogger } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { InputError, ServiceError, allPages, readQuotas } from '@ludus/contracts';
import { MatchWorker } from '@ludus/jobs';
import { createStoredApi } from '@ludus/ludus';
import { unpackBot } from '@ludus/programs';
import { openQueue } from '@ludus/queue';
import { Scheduler } from '@ludus/scheduling';
import { Store } from '@ludus/store';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createContext } from '../../context.ts';
import { ResultKeeper } from '../../result-keeper.ts';
import { Kinds } from '../index.ts';

const SLOTS = 8;
const NEED = { wins: 3, games: 5 };
const SETS = ['small', 'large'].map((size) => ({ label: size, options: { size } }));
const RANKS = { w: [1, 2], d: [1, 1], l: [2, 1] };

function standInArena(api, { stallsAt = () => Infinity, lacksCompiler = () => false }) {
  const scriptOf = async (hash) =>
    new TextDecoder().decode(unpackBot(await api.readPackage(hash)).files[0].bytes).split('// ')[1];
  return {
    admitIsolates: async () => undefined,
    admitRandomBot: async () => 'random',
    async check(_conditions, hash) {
      const script = await scriptOf(hash);
      if (script === 'broken') throw new InputError('bot.c:1: error: no such type');
      if (script === 'wwwww' && lacksCompiler()) throw new ServiceError('install a compiler');
      return `built ${script}`;
    },
    async play({ conditions, hashes, first, end }, signal) {
      // An opponent's trial.
      if (hashes.includes('random'))
        return [{ result: { seats: RANKS.d.map((rank) => ({ rank, fault: null })) } }];
      if (first >= stallsAt()) await new Promise((_, reject) => (signal.onabort = reject));
      const [small, large = small] = (await scriptOf(hashes[0])).split(' ');
      return Array.from({ length: Math.min(end, stallsAt()) - first }, (_, offset) => {
        const game = first + offset;
        const ranks = RANKS[(conditions.options.size === 'large' ? large : small)[game]];
        const seats = (game % 2 ? ranks.toReversed() : ranks).map((rank) => ({
          rank,
          score: 0,
          fault: null,
          substitutions: 0,
        }));
        const result = { seed: game >> 1, turns: 1, actionHash: '0', chanceHash: '0', seats };
        return { result, replay: JSON.stringify({ format: 1, turns: [[game]] }) };
      });
    },
  };
}

describe.each([0, 1].map((size) => ({ storeKind: STORES[size], queueKind: QUEUES[size] })))(
  'a judging on $storeKind.name and $queueKind.name',
  ({ storeKind, queueKind }) => {
    const test = it.runIf(storeKind.available && queueKind.available);

    async function cluster(trouble = {}) {
      const logger = recordingLogger();
      const store = await Store.open(await storeKind.locate());
      const queue = await openQueue(await queueKind.locate(), logger);
      const api = createStoredApi(createContext(store, queue, readQuotas({})));
      const worker = new MatchWorker(standInArena(api, trouble), queue, { slots: SLOTS, logger });
      const consumer = queue.consumeJobs(worker.lane, SLOTS, (job) => worker.handle(job));
      const scheduler = new Scheduler(store, queue, new Kinds(), { logger, exposed: false });
      const keeper = new ResultKeeper(store, queue, { logger });
      onTestFinished(async () => {
        await scheduler.stop();
        await Promise.all([consumer.close(), worker.stop()]);
        await keeper.stop();
        await Promise.all([queue.close(), store.close()]);
        expect(logger.errors).toEqual([]);
      });

      async function upload(scripts) {
        for (const [name, script] of Object.entries(scripts)) {
          const files = botFiles({ 'bot.js': `function make_move() {} // ${script}` });
          await api.uploadBot({ game: 'fruitbots', files, settings: { name } });
        }
        return Object.keys(scripts);
      }
      const judge = async (bots, more = {}) => {
        const request = { game: 'fruitbots', against: ['builtin:random'], need: NEED, seed: 1 };
        return (await api.judge({ ...request, bots, ...more })).id;
      };
      async function until(id, status) {
        await expect.poll(async () => (await api.getProgress(id)).status).toBe(status);
        return api.getEvaluation(id);
      }
      async function verdicts(id) {
        const all = [];
        for await (const page of allPages(({ cursor }) =>
          api.listVerdicts(id, { cursor, limit: 4 }),
        ))
          all.push(...page);
        return all;
      }
      return { api, upload, judge, until, verdicts };
    }

    test('plays exactly five games a series, and passes three wins in every one', async () => {
      const { api, upload, judge, until, verdicts } = await cluster();
      const bots = await upload({ last: 'wlwlw', drawer: 'wwddd', patchy: 'wwwww llwwl' });
      const against = ['builtin:random', 'builtin:nearest'];
      const id = await judge(bots, { against, sets: SETS });
      expect(await until(id, 'finished')).toMatchObject({ played: 60, planned: 60 });

      const summary = ({ bot, verdict, series }) => [bot, verdict, series.map(({ wins }) => wins)];
      const all = await verdicts(id);
      expect(all.map(summary)).toEqual([
        ['last', 'pass', [3, 3, 3, 3]],
        ['drawer', 'fail', [2, 2, 2, 2]],
        ['patchy', 'fail', [5, 2, 5, 2]],
      ]);
      expect(all[2].series[3]).toMatchObject({ opponent: 'nearest', set: 'large', losses: 3 });

      const { items } = await api.listMatches(id, { limit: 6 });
      expect(items.map(({ seats }) => seats[0].bot).join()).toBe(
        'last,random,last,random,last,last',
      );
      expect((await api.getReplay(items[4].id)).turns).toEqual([[4]]);
    });

    test('fails alone each bot that was not read or does not build, in a class of several checks', async () => {
      const { upload, judge, until, verdicts } = await cluster();
      const scripts = Array.from({ length: 14 }, (_, index) => [
        `student${index}`,
        index % 13 === 0 ? 'broken' : 'w',
      ]);
      const bots = await upload(Object.fromEntries(scripts));
      const id = await judge([{ name: 'absent', problem: 'it has no files' }, ...bots], {
        need: { wins: 1, games: 1 },
      });
      expect(await until(id, 'finished')).toMatchObject({ played: 12, planned: 12 });
      const failure = { verdict: 'fail', problem: 'bot.c:1: error: no such type', series: [] };
      expect(await verdicts(id)).toMatchObject([
        { bot: 'absent', verdict: 'fail', problem: 'it has no files' },
        { bot: 'student0', ...failure },
        ...bots.slice(1, -1).map((bot) => ({ bot, verdict: 'pass', buildOutput: 'built w' })),
        { bot: 'student13', ...failure },
      ]);
    });

    test('finishes with nobody who can play, but is rejected for an opponent that cannot', async () => {
      const { upload, judge, until } = await cluster();
      await upload({ broken: 'broken', good: 'wwwww' });
      const ids = [
        await judge(['broken']),
        await judge([{ name: 'absent', problem: 'it has no files' }]),
        await judge(['good'], { against: ['broken'] }),
      ];
      expect(await until(ids[0], 'finished')).toMatchObject({ played: 0, planned: 0 });
      expect(await until(ids[1], 'finished')).toMatchObject({ played: 0, planned: 0 });
      expect((await until(ids[2], 'rejected')).error).toMatch(/^bot "broken": bot.c:1/);
    });

    test('blames no student for a missing compiler, and builds when there is one', async () => {
      let attempts = 0;
      const { upload, judge, until, verdicts } = await cluster({
        lacksCompiler: () => ++attempts === 1,
      });
      const id = await judge(await upload({ good: 'wwwww' }));
      await until(id, 'finished');
      expect([attempts, ...(await verdicts(id))]).toMatchObject([2, { verdict: 'pass' }]);
    });

    test('keeps apart bots and opponents of one name and one content', async () => {
      const { upload, judge, until, verdicts } = await cluster();
      await upload({ twin: 'wwwll' });
      const id = await judge(['twin', { name: 'twin', problem: 'empty' }], { against: ['twin'] });
      await until(id, 'finished');
      expect(await verdicts(id)).toMatchObject([
        { bot: 'twin', verdict: 'pass', series: [{ opponent: 'twin (opponent)', wins: 3 }] },
        { bot: 'twin-2', verdict: 'fail', problem: 'empty' },
      ]);
    });

    test('decides early only what the last game cannot change, and resumes to the rest', async () => {
      let stalling = true;
      const { api, upload, judge, until, verdicts } = await cluster({
        stallsAt: () => (stalling ? 4 : Infinity),
      });
      const id = await judge(await upload({ strong: 'wwwll', weak: 'ldlww', close: 'wwllw' }));
      await expect.poll(async () => (await api.getProgress(id)).played).toBe(12);
      await api.cancel(id);
      const decisions = async () => (await verdicts(id)).map(({ verdict }) => verdict);
      expect(await decisions()).toEqual(['pass', 'fail', 'undecided']);
      stalling = false;
      await api.resume(id, {});
      await until(id, 'finished');
      expect(await decisions()).toEqual(['pass', 'fail', 'pass']);
    });
  },
);

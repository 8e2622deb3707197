import { recordingLogger } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { conditionsFor } from '#test/games.ts';
import { readQuotas } from '@ludus/contracts';
import { createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { Arena } from '@ludus/runners';
import { Store } from '@ludus/store';
import { expect, it, onTestFinished } from 'vitest';
import { BuildSweeper } from './build-sweeper.ts';

it('rids a worker that hears no signal of a deleted bot', async () => {
  const logger = recordingLogger();
  const store = await Store.open('memory');
  const [queue, deaf] = [await openQueue(undefined, logger), await openQueue(undefined, logger)];
  const api = createStoredApi(createContext(store, queue, readQuotas({})));
  const arena = new Arena({ readPackage: (hash) => api.readPackage(hash) });
  const findErased = (hashes) => api.bots.erasedAmong(hashes);
  const sweeper = new BuildSweeper(arena, deaf, findErased, { logger, intervalMs: 50 });
  onTestFinished(async () => {
    await sweeper.stop();
    await Promise.all([arena, queue, deaf, store].map((part) => part.close()));
  });

  const game = 'fruitbots';
  const files = botFiles({ 'gone.js': 'function make_move() { return PASS; }' });
  const { hash } = await api.uploadBot({ game, files, settings: {} });
  const check = () => arena.check(conditionsFor({ game }), hash).catch(({ message }) => message);
  expect(await check()).toBe('');
  await api.bots.delete(game, 'gone');
  await expect.poll(check).toContain('no bot has the hash');
});

import { botFiles, tempFolder } from '#test/files.ts';
import { bundledGame, conditionsFor } from '#test/games.ts';
import { packBot } from '@ludus/programs';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { Arena } from './index.ts';
import { readSandboxSettings } from './sandbox/settings.ts';

const conditions = conditionsFor({ game: 'connect4' });

/** `check` asks for the build, and `builds` has an entry for each that has ended. None starts before `held` resolves. */
async function arenaBuilding(build, held) {
  const bot = await packBot(bundledGame('connect4'), botFiles({ 'bot.py': 'input()' }), { build });
  const [builds, fetches] = [[], []];
  const arena = new Arena({
    sandbox: { ...readSandboxSettings({}), buildFolder: tempFolder() },
    readPackage: async (hash) => (fetches.push(hash), await held, bot.bytes),
    onBuild: (language) => builds.push(language),
  });
  onTestFinished(() => arena.close());
  const begun = () => expect.poll(() => fetches).toHaveLength(1);
  return { builds, begun, check: (signal) => arena.check(conditions, bot.hash, signal) };
}

it('ends a build that nobody waits for', async () => {
  const { builds, begun, check } = await arenaBuilding('while :; do sleep 1; done');
  const stop = new AbortController();
  const checking = check(stop.signal);
  await begun();
  stop.abort();
  await expect(checking).rejects.toThrow();
  await expect.poll(() => builds).toEqual(['python']);
});

it('goes on with a build for whoever else waits for it', async () => {
  const stop = new AbortController();
  const { builds, begun, check } = await arenaBuilding('echo done', once(stop.signal, 'abort'));
  const [first, second] = [check(stop.signal), check()];
  await begun();
  stop.abort();
  await expect(first).rejects.toThrow();
  expect([await second, builds]).toEqual(['done\n', ['python']]);
});

import { botFiles, tempFolder } from '#test/files.ts';
import { conditionsFor } from '#test/games.ts';
import { REVISED_CONNECT4 } from '#test/revised-game.ts';
import { BUNDLED_GAMES, GameCatalog } from '@ludus/games';
import * as esbuild from 'esbuild';
import { copyFileSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { isolateScript, perlBot } from '#test/processes.ts';
import { packBot } from '@ludus/programs';
import { Arena, readSandboxSettings } from './index.ts';

const ROOT = path.resolve(import.meta.dirname, '../../..');
const ISOLATE = { 'bot.yaml': 'runner: isolate', 'bot.js': isolateScript() };

/** From here on, isolate hosts are those of a release that bundles both versions of the rules. */
async function upgradeHosts() {
  const release = tempFolder({ 'package.json': '{ "type": "module" }' });
  const dist = path.join(release, 'dist');
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(release, 'node_modules'));
  const contents = `
    import { BUNDLED_GAMES } from '@ludus/games';
    import { REVISED_CONNECT4 } from './test/revised-game.ts';
    BUNDLED_GAMES.push(REVISED_CONNECT4);
    await import('./libs/runners/src/isolate/host/main.ts');`;
  const asText = ({ path: file, suffix }) =>
    suffix === '?raw' ? { contents: readFileSync(file), loader: 'text' } : undefined;
  await esbuild.build({
    stdin: { contents, resolveDir: ROOT },
    outfile: path.join(dist, 'isolate-host.js'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['isolated-vm', 'esbuild', 'yaml', 'yauzl', 'tar-stream'],
    plugins: [{ name: 'raw', setup: (build) => build.onLoad({ filter: /./ }, asText) }],
  });
  const watchdog = 'isolate-watchdog.js';
  copyFileSync(path.join(ROOT, 'dist', watchdog), path.join(dist, watchdog));
  vi.stubGlobal('LUDUS_BUNDLE_URL', pathToFileURL(`${dist}/`).href);
  onTestFinished(() => vi.unstubAllGlobals());
}

async function play(games, conditions, bots) {
  const game = games.findBundled('connect4');
  const packed = await Promise.all(bots.map((bot) => packBot(game, botFiles(bot), {})));
  const arena = new Arena({
    games,
    sandbox: readSandboxSettings({ LUDUS_SANDBOX: 'none' }),
    readPackage: async (wanted) => packed.find(({ hash }) => hash === wanted).bytes,
  });
  onTestFinished(() => arena.close());
  const hashes = packed.map(({ hash }) => hash);
  const [{ result }] = await arena.play({ conditions, hashes, seed: 1, first: 0, end: 1 });
  return result;
}

const ranksOf = ({ seats }) => seats.map(({ rank }) => rank);

it.each([
  ['in an isolate host', [ISOLATE, ISOLATE]],
  ['at a table with a process', [ISOLATE, { bot: perlBot() }]],
])('after the rules change, a stored match still verifies %s', async (_where, bots) => {
  const conditions = conditionsFor({ game: 'connect4' });
  const stored = await play(new GameCatalog(), conditions, bots);
  expect(ranksOf(stored)).toEqual([2, 1]);

  await upgradeHosts();
  const games = new GameCatalog([...BUNDLED_GAMES, REVISED_CONNECT4]);
  expect(await play(games, conditions, bots)).toEqual(stored);

  const { rulesVersion } = games.findBundled('connect4').rules;
  expect(ranksOf(await play(games, { ...conditions, rulesVersion }, bots))).toEqual([1, 2]);
});

it('refuses a match whose rules the catalog has not kept', async () => {
  const conditions = conditionsFor({ game: 'connect4' });
  const games = new GameCatalog([REVISED_CONNECT4]);
  await expect(play(games, conditions, [ISOLATE, ISOLATE])).rejects.toThrow(
    `does not have version ${conditions.rulesVersion} of the rules of connect4`,
  );
});

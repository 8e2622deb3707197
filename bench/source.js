// Runs the product's source, which Node 20 cannot import.

import { build } from 'esbuild';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { here } from './command.js';

/** No bundled script starts a built-in bot or a sandbox, so their scripts can be left out. */
const withoutScripts = {
  name: 'without-scripts',
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    bundler.onLoad({ filter: /$/, namespace: 'empty' }, () => ({ contents: '', loader: 'text' }));
  },
};

/** Bundles a script of this folder into another, and returns the file. */
export async function bundle(script, folder) {
  const outfile = path.join(folder, 'script.cjs');
  await build({
    entryPoints: [here(script)],
    outfile,
    external: ['libsql', 'isolated-vm', 'esbuild', 'dockerode', 'bullmq', 'ioredis'],
    alias: { ludus: '@ludus/match/define-game' },
    plugins: [withoutScripts],
    bundle: true,
    platform: 'node',
    logLevel: 'error',
  });
  symlinkSync(here('..', 'node_modules'), path.join(folder, 'node_modules'));
  return outfile;
}

/** The tests' `localRedis` and `localPostgres`. */
export async function importServers() {
  const entryPoints = [here('..', 'test', 'servers', 'local.ts')];
  const options = { entryPoints, bundle: true, platform: 'node', format: 'esm', write: false };
  const [{ text }] = (await build(options)).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

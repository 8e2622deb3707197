// Bundles the web app, and the scripts of the self-contained pages, into dist/web.

import * as esbuild from 'esbuild';
import { copyFileSync, writeFileSync } from 'node:fs';
import { inCheckout } from './checkout.js';

const source = (file) => inCheckout('services', 'web', 'src', file);

export async function bundleWeb(plugins) {
  const build = (options) =>
    esbuild.build({
      absWorkingDir: inCheckout(),
      inject: [source('no-eval.ts')],
      bundle: true,
      minify: true,
      target: ['chrome123', 'firefox120', 'safari17.5'],
      define: { 'process.env.NODE_ENV': '"production"' },
      plugins,
      logLevel: 'warning',
      ...options,
    });
  const scriptOf = async (file, options) =>
    (await build({ entryPoints: [source(file)], write: false, ...options })).outputFiles[0].text;

  await build({
    entryPoints: {
      app: source('app/main.tsx'),
      report: source('evaluations/report-main.tsx'),
      replay: source('replay/replay-main.tsx'),
    },
    outdir: 'dist/web',
  });
  for (const file of ['index.html', 'icon.svg'])
    copyFileSync(source(file), inCheckout('dist', 'web', file));

  // A frame without an origin can fetch nothing, so it brings its worker along as text.
  const worker = await scriptOf('replay/own/worker-main.ts');
  const define = { LUDUS_WORKER_SOURCE: JSON.stringify(worker) };
  const frame = await scriptOf('replay/own/frame-main.ts', { define, inject: [] });
  writeFileSync(
    inCheckout('dist', 'web', 'referee.html'),
    `<!doctype html><meta charset="utf-8"><script>${frame}</script>`,
  );
}

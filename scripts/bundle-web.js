// Bundles the web app, and the scripts of the self-contained pages, into dist/web.

import * as esbuild from 'esbuild';
import { copyFileSync } from 'node:fs';
import { inCheckout } from './checkout.js';

const source = (file) => inCheckout('services', 'web', 'src', file);

export async function bundleWeb(plugins) {
  await esbuild.build({
    absWorkingDir: inCheckout(),
    entryPoints: {
      app: source('app/main.tsx'),
      report: source('evaluations/report-main.tsx'),
    },
    inject: [source('no-eval.ts')],
    outdir: 'dist/web',
    bundle: true,
    minify: true,
    target: ['chrome123', 'firefox120', 'safari17.5'],
    define: { 'process.env.NODE_ENV': '"production"' },
    plugins,
    logLevel: 'warning',
  });
  for (const file of ['index.html', 'icon.svg'])
    copyFileSync(source(file), inCheckout('dist', 'web', file));
}

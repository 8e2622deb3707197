import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { inCheckout, readIfThere, runStep } from './checkout.js';

const STAMP = inCheckout('dist', '.sources');

function filesIn(folder) {
  return readdirSync(inCheckout(folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === 'node_modules' || entry.name.endsWith('.test.ts')) return [];
    return entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`;
  });
}

/** Changes when a source is edited, added, removed or swapped for an older one. */
function listSources() {
  const files = [
    ...filesIn('libs'),
    ...filesIn('services'),
    'scripts/bundle.js',
    'scripts/bundle-types.js',
    'scripts/bundle-web.js',
    'package.json',
    'package-lock.json',
  ];
  return files.map((file) => `${file} ${statSync(inCheckout(file)).mtimeMs}\n`).join('');
}

export const isBuilt = () => readIfThere(STAMP) === listSources();

export function build() {
  const sources = listSources();
  runStep('building', process.execPath, [inCheckout('scripts', 'bundle.js')]);
  writeFileSync(STAMP, sources);
}

// A lint rule against import cycles between files, type-only imports included. It follows relative
// imports only: cycles between packages are refused by the rule on module boundaries.

import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';

/** Prettier leaves one way to spell an import, so the files that a chain passes need no parsing. */
const RELATIVE_IMPORT = /\b(?:from |import[ (])'(\.[^']*\.tsx?)'/g;

/** The TypeScript files that `text` imports, and where it names each. */
function importsIn(file, text) {
  return [...text.matchAll(RELATIVE_IMPORT)].map(({ 1: name, index }) => ({
    target: path.resolve(path.dirname(file), name),
    index,
  }));
}

const scanned = new Map();

/** An editor keeps the rule loaded, so a file that has changed is read again. */
function targetsOf(file) {
  const changedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (changedAt === undefined) return [];
  if (scanned.get(file)?.changedAt !== changedAt) {
    const targets = importsIn(file, readFileSync(file, 'utf8')).map(({ target }) => target);
    scanned.set(file, { changedAt, targets });
  }
  return scanned.get(file).targets;
}

/** The shortest chain of imports from one file to another, with both ends, if there is any. */
function findChain(from, to) {
  // A Map's iterator reaches what is added on the way, which makes this a breadth-first search.
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    for (const target of targetsOf(file))
      if (!chains.has(target)) chains.set(target, [...chain, target]);
  }
  return undefined;
}

/** The imports in `text` that lead back to `file`. */
export function findCycles(file, text) {
  return importsIn(file, text).flatMap(({ target, index }) => {
    const chain = findChain(target, file);
    return chain ? { index, files: [file, ...chain] } : [];
  });
}

export const noImportCycles = {
  meta: { type: 'problem', messages: { cycle: 'These files import in a cycle: {{files}}' } },
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      for (const { index, files } of findCycles(filename, sourceCode.text)) {
        const names = files.map((file) => path.relative(path.dirname(filename), file));
        context.report({
          loc: sourceCode.getLocFromIndex(index),
          messageId: 'cycle',
          data: { files: names.join(' > ') },
        });
      }
    },
  }),
};

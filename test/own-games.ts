import { readFileSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from './files.ts';

export const EXAMPLE = path.join(import.meta.dirname, '..', 'examples', 'rock-paper-scissors');
export const EXAMPLE_SOURCE = readFileSync(path.join(EXAMPLE, 'game.ts'), 'utf8');

/** A folder with the example game, some of whose members are replaced by this source text. */
export const exampleWith = (members, files = {}) =>
  tempFolder({
    'example.ts': EXAMPLE_SOURCE,
    'game.js': `import example from './example.ts';\nexport default { ...example,\n${members} };`,
    ...files,
  });

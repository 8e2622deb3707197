// Runs before each test file, even where files share their modules, as those of the unit tier do.
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeTempFolders } from './files.ts';

fc.configureGlobal({ seed: 1, numRuns: 100 });
afterAll(removeTempFolders);

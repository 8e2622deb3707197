// Runs before each test file, though the files share their modules.
import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { runCleanUps } from './clean-ups.ts';
import { removeTempFolders } from './files.ts';

fc.configureGlobal({ seed: 1, numRuns: 100 });
afterAll(async () => {
  await runCleanUps();
  vi.unstubAllEnvs();
  removeTempFolders();
});

import { availableParallelism } from 'node:os';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

const filesOf = (ending) => [`{libs,services}/*/src/**/*${ending}`, `test/*${ending}`];
const SLOW_TIERS = ['integration', 'system'];

export default defineConfig({
  // Tests of the libraries start the isolate host from the built bundle.
  define: { LUDUS_BUNDLE_URL: JSON.stringify(new URL('dist/', import.meta.url).href) },
  resolve: { alias: { '#test': path.join(import.meta.dirname, 'test') } },
  test: {
    setupFiles: 'test/each-file.ts',
    // Loading the libraries afresh for each file would take a tenth of the whole run.
    isolate: false,
    // The default leaves a core free, but many tests mostly wait.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Only a backstop against a hang: no test measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 90_000, interval: 50 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: filesOf('.test.ts'),
          exclude: SLOW_TIERS.flatMap((tier) => filesOf(`.${tier}.test.ts`)),
        },
      },
      ...SLOW_TIERS.map((name) => ({
        extends: true,
        test: {
          name,
          include: filesOf(`.${name}.test.ts`),
          globalSetup: 'test/servers/global-setup.ts',
        },
      })),
    ],
  },
});

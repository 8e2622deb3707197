import { availableParallelism } from 'node:os';
import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Tests of the libraries start the isolate host from the built bundle.
  define: { LUDUS_BUNDLE_URL: JSON.stringify(new URL('dist/', import.meta.url).href) },
  resolve: { alias: { '#test': path.join(import.meta.dirname, 'test') } },
  test: {
    include: ['{libs,services}/*/src/**/*.test.ts', 'test/*.test.ts'],
    globalSetup: 'test/servers/global-setup.ts',
    setupFiles: 'test/seed-properties.ts',
    // The default leaves a core free, but many tests mostly wait.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Only a backstop against a hang: no test measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 90_000, interval: 50 } },
  },
});

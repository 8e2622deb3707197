import path from 'node:path';
import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

export default defineConfig({
  root: path.join(import.meta.dirname, '..', '..'),
  test: {
    include: ['test/deploy/*.test.ts'],
    setupFiles: 'test/each-file.ts',
    globalSetup: 'test/deploy/build-images.ts',
    reporters: ['verbose'],
    fileParallelism: false,
    // Each test starts from the deployment that the one before has left.
    bail: 1,
    testTimeout: 20 * MINUTE,
    hookTimeout: 20 * MINUTE,
    expect: { requireAssertions: true, poll: { timeout: 10 * MINUTE, interval: 1000 } },
  },
});

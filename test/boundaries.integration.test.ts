import { ESLint } from 'eslint';
import { expect, it } from 'vitest';

const eslint = new ESLint();

it.each([
  ['libs/stats/src/index.ts', '@ludus/store', '@nx/enforce-module-boundaries'],
  ['libs/stats/src/index.ts', 'node:fs', 'no-restricted-imports'],
  ['libs/store/src/index.ts', '@nestjs/common', '@nx/enforce-module-boundaries'],
  ['libs/client/src/index.ts', '@ludus/results', '@nx/enforce-module-boundaries'],
  ['services/worker/src/index.ts', '@ludus/coordinator', '@nx/enforce-module-boundaries'],
  [
    'services/worker/src/index.ts',
    '../../../libs/queue/src/queue.ts',
    '@nx/enforce-module-boundaries',
  ],
])('lint keeps %s from importing %s', async (filePath, imported, ruleId) => {
  const [{ messages }] = await eslint.lintText(`export * as other from '${imported}';\n`, {
    filePath,
  });
  expect(messages).toMatchObject([{ ruleId }]);
});

import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, it } from 'vitest';

// None of these rules needs types, and loading them would take most of the time.
const eslint = new ESLint({ overrideConfig: typescript.configs.disableTypeChecked });

async function lint(filePath: string, text: string) {
  const [{ messages }] = await eslint.lintText(`${text}\n`, { filePath });
  return messages;
}

const lintImport = (folder: string, imported: string) =>
  lint(`${folder}/src/index.ts`, `export * as other from '${imported}';`);

it.each([
  ['libs/stats', '@ludus/store'],
  ['libs/store', '@nestjs/common'],
  ['libs/client', '@ludus/results'],
  ['services/worker', '@ludus/coordinator'],
  ['services/worker', '@ludus/store'],
  ['services/worker', '../../../libs/queue/src/queue.ts'],
  ['libs/evaluations', '@ludus/ludus'],
  ['libs/evaluations', '@ludus/jobs'],
  ['libs/evaluations', '@ludus/runners'],
  ['libs/scheduling', '@ludus/evaluations'],
  ['libs/scheduling', '@ludus/games'],
  ['libs/scheduling', '@ludus/programs'],
  ['libs/scheduling', '@ludus/runners'],
  ['libs/scheduling', '@ludus/jobs'],
  ['libs/store', '@ludus/queue'],
  ['libs/queue', '@ludus/store'],
  ['libs/jobs', '@ludus/store'],
  ['libs/jobs', '@ludus/scheduling'],
  ['libs/jobs', '@ludus/evaluations'],
  ['libs/runners', '@ludus/store'],
  ['libs/runners', '@ludus/scheduling'],
  ['libs/runners', '@ludus/jobs'],
  ['libs/programs', '@ludus/store'],
  ['libs/programs', '@ludus/scheduling'],
  ['libs/programs', '@ludus/runners'],
  ['libs/client', '@ludus/store'],
  ['libs/telemetry', '@ludus/store'],
  ['services/web', '@ludus/store'],
])('lint keeps %s from importing %s', async (folder, imported) => {
  expect(await lintImport(folder, imported)).toMatchObject([
    { ruleId: '@nx/enforce-module-boundaries' },
  ]);
});

it.each([
  ['libs/evaluations', '@ludus/programs'],
  ['libs/scheduling', '@ludus/store'],
  ['libs/jobs', '@ludus/runners'],
  ['services/web', '@ludus/client'],
])('lint lets %s import %s', async (folder, imported) => {
  expect(await lintImport(folder, imported)).toEqual([]);
});

it('lint keeps I/O out of a pure library', async () => {
  expect(await lintImport('libs/stats', 'node:fs')).toMatchObject([
    { ruleId: 'no-restricted-imports' },
  ]);
});

it.each([
  "export * as stats from './index.ts';",
  "export type { Lead } from './index.ts';",
  "import type * as stats from './index.ts';\nexport type Stats = typeof stats;",
  "export const load = () => import('./index.ts');",
])('lint refuses the cycle that %j closes', async (text) => {
  expect(await lint('libs/stats/src/algebra.ts', text)).toMatchObject([
    {
      ruleId: 'ludus/no-import-cycles',
      message: expect.stringMatching(/: algebra\.ts > index\.ts > .+ > algebra\.ts$/),
    },
  ]);
});

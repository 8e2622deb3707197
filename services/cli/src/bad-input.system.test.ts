import { IDLER } from '#test/arena.ts';
import { ludus } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { freePort } from '#test/ports.ts';
import { Store } from '@ludus/store';
import path from 'node:path';
import { it } from 'vitest';

const FILES = {
  'good.js': IDLER,
  'syntax.js': 'function make_move() {\n  return (;\n}',
  'nameless.js': 'function makeMove() { return PASS; }',
  'hidden.js': '(function () { function make_move() {} })();',
  'empty/notes.txt': '',
};

async function storedIn(cwd, table) {
  const store = await Store.open({ dataFolder: path.join(cwd, '.ludus') });
  return (await store[table].list({ limit: 1 }).finally(() => store.close())).items;
}

async function expectRefusal(expect, command, env, status, message) {
  const cwd = tempFolder(FILES);
  const refused = await ludus(command, { cwd, env });
  expect(refused).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  // One line, and at most a quote or a suggestion under it.
  expect(refused.stderr).toMatch(/^ludus: .*\n(( {2}(?! *at )|\().*\n)?$/);
  return { cwd, ...refused };
}

it.concurrent.for([
  ['run fruitbots gone.js', 'there is no file or folder "gone.js"'],
  ['run fruitbots gone', 'there is no file or folder "gone"'],
  ['run fruitbots empty', 'found no JavaScript or TypeScript file'],
  ['run fruitbots good.js syntax.js', 'bot "syntax": syntax error in syntax.js:2'],
  ['run fruitbots good.js nameless.js', 'bot "nameless": it defines no function make_move'],
  ['run fruitbots good.js good@previous', 'there is no good@previous'],
  ['run fruitbots builtin:genius', 'it has: builtin:random, builtin:nearest, builtin:planner'],
  ['run shogi', 'unknown game "shogi" (the games are: fruitbots'],
  ['run fruitbots --set colour=red', 'unknown option "colour"'],
  ['run fruitbots --set board=1.5', 'option "board" must be a whole number'],
  ['run fruitbots --set board', 'KEY=VALUE'],
  ['run fruitbots good.js --bot other.files=a.js', '--bot names "other"'],
  ['run fruitbots --matchs 5', "unknown option '--matchs'"],
  ['run fruitbots --matches 0', 'a whole number from 1'],
  ['run fruitbots --matches 10x', 'a whole number from 1'],
  ['run fruitbots --matches 20000000', 'at most 10,000,000 matches (LUDUS_MAX_MATCHES)'],
  ['run fruitbots --jobs -1', 'from 1 to 1024'],
  ['run fruitbots --seed 1.5', 'a whole number from 0'],
  ['run fruitbots --max-time 10', 'with its unit'],
  ['run fruitbots --data good.js', 'is a file'],
  ['run fruitbots --server http://me:hunter2@127.0.0.1', 'cannot hold a name or password'],
  ['bots add fruitbots nameless.js', 'it defines no function make_move'],
  ['run fruitbots --server localhost:7700', 'starts with http://'],
])('ludus %s is refused before any match', async ([command, message], { expect }) => {
  const { cwd } = await expectRefusal(expect, command, {}, 2, message);
  expect(await storedIn(cwd, 'evaluations')).toEqual([]);
});

it.concurrent.for([
  ['matches', 'there are no evaluations here yet'],
  ['evaluations show nothing', 'there is no evaluation "nothing"'],
  ['replay 7', 'not the id of a match'],
  ['replay abc-0-0-0', 'there is no match'],
  ['serve --host 0.0.0.0', 'without LUDUS_ADMIN_TOKEN a server listens on loopback only'],
  ['serve --jobs 0', 'needs LUDUS_REDIS_URL'],
  ['worker', 'needs LUDUS_REDIS_URL'],
])('ludus %s is refused', async ([command, message], { expect }) => {
  await expectRefusal(expect, command, {}, 2, message);
});

it.concurrent('does not register a version that cannot play', async ({ expect }) => {
  const { cwd } = await expectRefusal(expect, 'run fruitbots hidden.js', {}, 2, 'make_move');
  expect(await storedIn(cwd, 'bots')).toEqual([]);
});

it.concurrent.for([
  ['run fruitbots good.js', 'LUDUS_SERVER', 'http://', 'cannot use the server at'],
  ['run fruitbots good.js', 'LUDUS_REDIS_URL', 'redis://:hunter2@', 'cannot use Redis at'],
  [
    'run fruitbots good.js',
    'LUDUS_DATABASE_URL',
    'postgres://me:hunter2@',
    'cannot open PostgreSQL at',
  ],
  ['serve --port 0', 'LUDUS_REDIS_URL', 'redis://:hunter2@', 'cannot use Redis at'],
  ['coordinator --port 0', 'LUDUS_REDIS_URL', 'redis://:hunter2@', 'cannot use Redis at'],
])(
  'ludus %s ends with status 4 when %s cannot be reached',
  async ([command, setting, start, message], { expect }) => {
    const env = { [setting]: `${start}127.0.0.1:${await freePort()}` };
    const { stderr } = await expectRefusal(expect, command, env, 4, message);
    expect(stderr).not.toContain('hunter2');
  },
);

// Uses the package as a program would: through `import … from 'ludus'`, from the checkout and from its tarball.

import { InputError, ServiceError, openLudus } from 'ludus';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { IDLER } from './arena.ts';
import { ludusJson, ludus as runCommand, startService } from './command.ts';
import { tempFolder, writeFiles } from './files.ts';
import { exampleWith } from './own-games.ts';
import { freePort } from './ports.ts';

const ROOT = path.dirname(import.meta.dirname);
const FORAGER = path.join(ROOT, 'examples', 'fruitbots', 'forager');
const bots = ['builtin:nearest', 'builtin:random'];
const game = 'fruitbots';

const execute = promisify(execFile);
const node = (cwd, ...words) =>
  execute(process.execPath, words, { cwd, env: { PATH: process.env.PATH } });

async function open(options) {
  const ludus = await openLudus({ data: tempFolder(), server: '', jobs: 1, ...options });
  onTestFinished(() => ludus.close());
  return ludus;
}

/** Each store draws its own ids. */
function withoutIds(document) {
  const ids = [document.evaluation, document.comparison?.evaluation].filter(Boolean);
  return JSON.parse(JSON.stringify(document).replace(new RegExp(ids.join('|'), 'g'), 'ID'));
}

it('runs the example, which prints only its own lines and ends by itself', async () => {
  const { stdout, stderr } = await node(tempFolder(), path.join(ROOT, 'examples/library/rank.js'));
  expect(stdout).toMatch(/^(\w+: -?\d+ Elo .*\n){3}\w+ against \w+: [\w-]+, after \d+ matches\n$/);
  expect(stderr).toBe('');
});

it.each([
  [
    `run ${game} ${FORAGER} builtin:random --matches 4 --set size=small --bot forager.parameters.rarity=2`,
    {
      bots: [FORAGER, 'builtin:random'],
      matches: 4,
      set: { size: 'small' },
      botSettings: { forager: { 'parameters.rarity': 2 } },
    },
  ],
  [
    `compare ${game} ${bots.join(' ')} --max-matches 6 --elo1 50 --move-ms 900`,
    { candidate: bots[0], baseline: bots[1], maxMatches: 6, elo1: 50, moveMs: 900 },
  ],
  [
    `judge ${game} ${FORAGER} --against builtin:random --need 1/2 --set size=small,medium`,
    {
      bots: [FORAGER],
      against: ['builtin:random'],
      need: '1/2',
      set: { size: ['small', 'medium'] },
    },
  ],
  [
    `tune ${game} ${FORAGER} --matches 8 --max-matches 4`,
    { bot: FORAGER, matches: 8, maxMatches: 4 },
  ],
])('returns what "ludus %s --json" prints', async (command, fields) => {
  const ludus = await open();
  const [result, { stdout }] = await Promise.all([
    ludus[command.split(' ')[0]]({ game, seed: 7, ...fields }),
    runCommand(`${command} --seed 7 --jobs 1 --json`),
  ]);
  expect(result.status).toBe('finished');
  expect(withoutIds(result)).toStrictEqual(withoutIds(JSON.parse(stdout)));
});

it("writes a judging's feedback, and warns of an opponent's faults", async () => {
  const folder = tempFolder({
    'shaky.js':
      'const off = Math.random() < 0.5; function make_move() { if (off) throw new Error("slip"); return PASS; }',
  });
  const warnings = [];
  const ludus = await open({ onWarning: (warning) => warnings.push(warning) });
  const feedback = path.join(folder, 'out');
  const against = [path.join(folder, 'shaky.js')];
  await ludus.judge({
    game,
    bots: [bots[0]],
    against,
    need: { wins: 1, games: 8 },
    seed: 1,
    feedback,
  });
  expect(readdirSync(path.join(feedback, 'nearest')).sort()).toEqual(['games', 'verdict.txt']);
  expect(warnings).toContainEqual(expect.stringContaining('the opponent "shaky" had a fault'));
});

describe('a call that is stopped', () => {
  const endless = { game, bots, matches: 1_000_000 };
  const oncePlayed =
    (stop) =>
    ({ stage, done }) =>
      stage === 'playing' && done > 0 && stop();

  it('by its signal returns the results so far, while another call plays on', async () => {
    const ludus = await open();
    const handlers = process.listenerCount('SIGINT');
    const stop = new AbortController();
    const [stopped, other] = await Promise.all([
      ludus.run(endless, { signal: stop.signal, onProgress: oncePlayed(() => stop.abort()) }),
      ludus.run({ game, bots, matches: 20, seed: 2 }),
    ]);
    expect(stopped).toMatchObject({ status: 'cancelled', planned: 1_000_000 });
    expect(stopped.matches).toBeGreaterThan(0);
    expect(other).toMatchObject({ status: 'finished', matches: 20 });
    expect([process.listenerCount('SIGINT'), process.exitCode]).toEqual([handlers, undefined]);
    await expect(ludus.run(endless, { signal: stop.signal })).rejects.toBe(stop.signal.reason);
  });

  it('by a listener that throws cancels its evaluation, and rejects with that error', async () => {
    const [data, slip] = [tempFolder(), new TypeError('a slip')];
    const onProgress = oncePlayed(() => {
      throw slip;
    });
    await expect((await open({ data })).run(endless, { onProgress })).rejects.toBe(slip);
    expect(await ludusJson(`evaluations --data ${data}`)).toMatchObject({
      evaluations: [{ status: 'cancelled' }],
    });
  });

  it('by close() does so too, and no later call starts', async () => {
    const ludus = await open();
    const stopped = await ludus.run(endless, { onProgress: oncePlayed(() => ludus.close()) });
    expect(stopped.status).toBe('cancelled');
    await expect(ludus.run(endless)).rejects.toMatchObject({ code: 'conflict' });
  });
});

describe('a refusal', () => {
  it.each([
    ['run', { game, matchs: 5 }, 'invalid', /^run: .*"matchs"/],
    ['run', { game, matches: '5' }, 'invalid', 'run: matches: must be a number'],
    ['run', { game, maxTime: '10' }, 'invalid', /maxTime: .*with its unit/],
    ['run', { game, set: { size: ['small'] } }, 'invalid', 'set.size: must be text'],
    ['run', undefined, 'invalid', 'run: is missing'],
    ['run', { game: 'shogi' }, 'not-found', 'unknown game "shogi"'],
    ['compare', { game }, 'invalid', 'compare: candidate: is missing'],
    ['compare', { game, candidate: bots[0], elo0: 30 }, 'invalid', 'less than elo1'],
    ['judge', { game, bots, against: bots, need: '6/5' }, 'invalid', /^judge: need: /],
  ])('of %s(%j) has the code %s, and creates no store', async (call, fields, code, message) => {
    const data = path.join(tempFolder(), 'store');
    const error = await (await open({ data }))[call](fields).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.code).toBe(code);
    expect(error.message).toMatch(message);
    expect(existsSync(data)).toBe(false);
  });

  it('for want of a previous version keeps the first, so that the next edit has one', async () => {
    const [ludus, folder] = [await open(), tempFolder({ 'good.js': IDLER })];
    const request = { game, bots: [path.join(folder, 'good.js'), 'good@previous'], matches: 2 };
    await expect(ludus.run(request)).rejects.toThrow('there is no good@previous');
    writeFiles(folder, { 'good.js': `${IDLER} // edited` });
    expect((await ludus.run(request)).bots.map(({ bot }) => bot)).toEqual(['good@2', 'good@1']);
  });

  it('of an option named like a property of every object says that it is unknown', async () => {
    const { stderr } = await runCommand(
      `judge ${game} ${bots[0]} --against ${bots[1]} --need 1/1 --set constructor=1`,
    );
    expect(stderr).toContain('unknown option "constructor"');
  });

  it('of an option comes on opening', async () => {
    await expect(openLudus({ folder: '.' })).rejects.toThrow(/^openLudus: .*"folder"/);
    await expect(openLudus({ server: 'localhost' })).rejects.toThrow('starts with http://');
  });
});

it('plays on a server with a token, and tells a wrong token from a server that is away', async () => {
  const { url: server } = await startService('serve --jobs 1', {
    env: { LUDUS_ADMIN_TOKEN: 'secret' },
  });
  const request = { game, bots: [FORAGER, bots[1]], matches: 4, seed: 3 };
  const [there, here] = await Promise.all([
    (await open({ server, token: 'secret' })).run(request),
    (await open()).run(request),
  ]);
  expect(there).toMatchObject({ status: 'finished', matches: 4, digest: here.digest });

  const stranger = await open({ server, token: 'guess' });
  await expect(stranger.run(request)).rejects.toMatchObject({ code: 'unauthorized' });
  const away = await open({ server: `http://127.0.0.1:${await freePort()}` });
  const error = await away.run(request).catch((error) => error);
  expect([error instanceof ServiceError, error.code]).toEqual([true, 'failed']);
});

it("keeps two instances' games of one name apart", async () => {
  const name = 'rock-paper-scissors';
  const ranked = (first, second) =>
    exampleWith(`outcome: () => [{ rank: ${first}, score: 0 }, { rank: ${second}, score: 0 }]`);
  const [drawn, decided, third] = await Promise.all([open(), open(), open()]);
  const byPath = await Promise.all([
    drawn.run({ game: ranked(1, 1), matches: 2 }),
    decided.run({ game: ranked(1, 2), matches: 2 }),
  ]);
  const byName = await Promise.all(
    [drawn, decided].map((ludus) => ludus.run({ game: name, matches: 2, fresh: true })),
  );
  for (const results of [byPath, byName])
    expect(results.map(({ game, standings }) => [game, standings[0].draws])).toEqual([
      [name, 2],
      [name, 0],
    ]);
  const hash = byPath[0].conditions.gameHash;
  for (const [ludus, game] of [
    [third, name],
    [decided, `${name}@${hash}`],
  ])
    await expect(ludus.run({ game })).rejects.toMatchObject({ code: 'not-found' });
});

it('does not add a built-in bot that was given under another name', async () => {
  const result = await (await open()).run({ game, bots: ['mine=builtin:nearest'], matches: 2 });
  expect(result.bots.map(({ name }) => name)).toEqual(['mine', 'random', 'planner']);
});

it('lets two instances play into one folder at once, by whatever path', async () => {
  const [real, link] = [tempFolder(), path.join(tempFolder(), 'link')];
  symlinkSync(real, link);
  const results = await Promise.all(
    [real, link].map(async (folder, seed) =>
      (await open({ data: path.join(folder, 'store') })).run({ game, bots, matches: 20, seed }),
    ),
  );
  expect(results).toMatchObject([{ matches: 20 }, { matches: 20 }]);
});

describe('the tarball', () => {
  let project;
  let installed;
  beforeAll(async () => {
    project = tempFolder({ 'package.json': '{ "type": "module" }' });
    installed = path.join(project, 'node_modules', 'ludus');
    mkdirSync(installed, { recursive: true });
    const packing = ['pack', '--silent', '--ignore-scripts', '--pack-destination', project];
    const { stdout } = await execute('npm', packing, { cwd: ROOT });
    await execute('tar', ['-xzf', stdout.trim(), '-C', installed, '--strip-components=1'], {
      cwd: project,
    });
  });

  it('has types that need no other package, and that refuse a wrong field', async () => {
    const program = (fields, result) => `
      import { InputError, defineGame, openLudus, rankByScore, type RunResult } from 'ludus';
      export default defineGame({
        name: 'pass', setup: () => ({ turns: 0 }), toAct: () => [0], legalActions: () => ['pass'],
        apply: (state) => { state.turns++; }, outcome: () => rankByScore([0, 0]),
      });
      const ludus = await openLudus({ data: '.ludus', onWarning: (text) => text.length });
      const run: RunResult = await ludus.run({ game: 'uno', ${fields} }, { onProgress: ({ done }) => done + 1 });
      export const elo: number | undefined = run.standings[0]?.${result};
      export const stronger = (await ludus.compare({ game: 'uno', candidate: 'a' })).verdict === 'stronger';
      export const passed: number = (await ludus.judge({ game: 'uno', against: ['a'], need: '3/5' })).passed;
      export const values: Record<string, number> = (await ludus.tune({ game: 'uno', bot: 'a' })).values;
      export const isMissing = (error: unknown) => error instanceof InputError && error.code === 'not-found';`;
    const compilerOptions = {
      strict: true,
      module: 'nodenext',
      target: 'es2023',
      types: [],
      noEmit: true,
    };
    writeFiles(project, {
      'tsconfig.json': JSON.stringify({ compilerOptions }),
      'right.ts': program("matches: 2, maxTime: '1m', set: { decks: 1 }", 'elo'),
      'wrong-field.ts': program('matchs: 2', 'elo'),
      'wrong-result.ts': program('matches: 2', 'rating'),
      'wrong-type.ts': program("matches: '2'", 'elo'),
    });
    const { stdout } = await node(
      project,
      path.join(ROOT, 'node_modules/typescript/bin/tsc'),
    ).catch((failure) => failure);
    expect(stdout.trimEnd().split('\n')).toEqual([
      expect.stringMatching(/^wrong-field.ts.*'matchs'/),
      expect.stringMatching(/^wrong-result.ts.*'rating'/),
      expect.stringMatching(/^wrong-type.ts.*'string' is not assignable to type 'number'/),
    ]);
  });

  it('exports a chosen list, loads no dependency for defineGame, and plays once they are there', async () => {
    const evaluate = async (code) =>
      (await node(project, '--input-type=module', '-e', code)).stdout;
    expect(await evaluate("console.log(Object.keys(await import('ludus')).join())")).toBe(
      'InputError,ServiceError,defineGame,openLudus,rankByScore\n',
    );
    await expect(evaluate("import 'ludus/dist/ludus.js'")).rejects.toThrow(
      'ERR_PACKAGE_PATH_NOT_EXPORTED',
    );

    const { dependencies, optionalDependencies } = JSON.parse(
      readFileSync(path.join(installed, 'package.json')),
    );
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      // The library does without NestJS.
      if (name.startsWith('@')) continue;
      symlinkSync(path.join(ROOT, 'node_modules', name), path.join(project, 'node_modules', name));
    }
    const program = `import { openLudus } from 'ludus';
      const ludus = await openLudus({ jobs: 1 });
      console.log((await ludus.run(${JSON.stringify({ game, bots, matches: 2 })})).status);
      await ludus.close();`;
    expect(await evaluate(program)).toBe('finished\n');
  });
});

import { IDLER, arenaWith, pack, sidesOf } from '#test/arena.ts';
import { botFiles, tempFolder } from '#test/files.ts';
import { bundledGame, conditionsFor } from '#test/games.ts';
import { sandboxWorks } from '#test/processes.ts';
import { Arena, lineupOf, readSandboxSettings } from '@ludus/runners';
import { readdirSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { packBot } from './package.ts';
import { parseSettings } from './settings.ts';

const sandboxed = await sandboxWorks({});
const GREED = { name: 'greed', value: 1, min: 0, max: 2.5 };

const declared = async (yaml, fields = {}) =>
  (await pack({ 'bot.js': IDLER, 'bot.yaml': yaml }, parseSettings(fields, 'a test'))).manifest
    .parameters;

describe('the setting "parameters"', () => {
  it.each([
    'parameters:\n  greed: { value: 1, min: 0, max: 2.5 }',
    '\ufeffParameters:\r\n  greed:\r\n    Default: 1.0\r\n    Min: -0\r\n    Max: 25e-1\r\n\r\n',
    'parameters:\n  - name: greed\n    start: "1"\n    range: [0, 2.5]\n    type: float',
    'parameters:\n  - greed: { initial: 1, range: 0..2.5, description: how much }',
    'parameters:\n  greed: [1, 0, 2.5]',
    'parameters:\n  greed: 1, 0, 2.5',
  ])('reads %j', async (yaml) => {
    expect(await declared(yaml)).toEqual([GREED]);
  });

  it.each([
    ['greed: { value: 3, min: 0, max: 2 }', 'the value 3 is outside its range of 0 to 2'],
    ['greed: { value: 1, min: 2, max: 0 }', 'its min 2 is above its max 0'],
    ['greed: { value: 1, min: 0 }', 'both min and max'],
    ['greed: { min: 0, max: 1 }', 'has no value'],
    ['greed: 0,5', 'a number such as 3 or 0.5, not "0,5"'],
    ['greed: { value: 0,5 }', 'a decimal point'],
    ['greed: {value:1}', 'a space after its colon'],
    ['greed: .inf', 'must be a number'],
    ['greed: [0, 2]', '[value, min, max]'],
    ['greed: { value: 1, start: 2 }', 'its value is given twice'],
    ['greed: { value: 1, mxa: 2 }', '"mxa" is none of'],
    ['greed: { value: 1.5, integer: yes }', 'is an integer, and 1.5 is not'],
    ['greed: [1, 0, 2, 0]', 'step must be above 0'],
    ['{ greed: 1, GREED: 2 }', 'listed twice'],
    ['"x=1 PATH": 1', 'a name is a letter'],
    ['__proto__: 1', 'a name is a letter'],
    ['greed', 'must have entries like'],
  ])('refuses %j', async (yaml, cause) => {
    await expect(declared(`parameters:\n  ${yaml}`)).rejects.toThrow(cause);
  });

  it.each([
    { 'parameters.greed': '2' },
    { 'parameters.greed.value': '2' },
    { 'parameters.greed': '{ value: 2 }' },
    { parameters: 'greed = 2, depth=3' },
    { parameters: ['greed: 0', '{"greed": 2}'] },
  ])('lays %j over bot.yaml', async (fields) => {
    expect(await declared('parameters: { greed: [1, 0, 2.5], depth: 3 }', fields)).toEqual([
      { ...GREED, value: 2 },
      { name: 'depth', value: 3 },
    ]);
  });

  it('refuses a value for a name that bot.yaml lacks', async () => {
    await expect(declared('parameters: { greed: 1 }', { parameters: 'gred=1' })).rejects.toThrow(
      'no parameter "gred" (it has: greed)',
    );
  });

  it('leaves the manifest of a bot without any as it was', async () => {
    const { manifest } = await pack({ 'bot.js': IDLER, 'bot.yaml': 'parameters: {}' });
    expect(Object.keys(manifest)).toEqual(['language', 'protocol', 'runner', 'files']);
  });
});

describe('the values of parameters', () => {
  const YAML = 'parameters: { greed: [1, 0, 2.5], path: 3 }';

  it('reach an isolate before it loads, by entrant and in either seat', async () => {
    const bot = { 'bot.js': `trace(JSON.stringify(PARAMETERS));${IDLER}`, 'bot.yaml': YAML };
    const { arena, conditions, hashes } = await arenaWith([bot]);
    const [hash] = hashes;
    const entrants = lineupOf([{ hash, parameters: { greed: 2, stray: 1 } }, { hash }]);
    const played = await arena.play({ conditions, ...entrants, seed: 1, first: 0, end: 2 });
    expect(played.map(sidesOf).map(({ mine, theirs }) => mine.log + theirs.log)).toEqual(
      new Array(2).fill('{"greed":2,"path":3}\n{"greed":1,"path":3}\n'),
    );
  });

  it.runIf(sandboxed)(
    'reach a C program and the isolate that it meets, with one build and warm cells',
    async () => {
      const source = `#include <stdio.h>
#include <stdlib.h>
int main(void) {
  fprintf(stderr, "%s %s %s", getenv("LUDUS_PARAM_GREED"), getenv("LUDUS_PARAM_PATH"), getenv("LUDUS_PARAMETERS"));
  for (int heard; scanf("%d", &heard) == 1; fflush(stdout)) puts("1");
}`;
      const script = 'console.log(PARAMETERS.greed); function onLine() { return 2; }';
      const [program, edited, isolate] = await Promise.all(
        [
          { 'bot.c': source, 'bot.yaml': YAML },
          { 'bot.c': source, 'bot.yaml': YAML.replace('[1,', '[0.25,') },
          { 'bot.js': script, 'bot.yaml': `${YAML}\nrunner: isolate` },
        ].map((files) => packBot(bundledGame('connect4'), botFiles(files), {})),
      );
      const buildFolder = tempFolder();
      const arena = new Arena({
        sandbox: { ...readSandboxSettings(process.env), buildFolder },
        readPackage: async (hash) =>
          [program, edited, isolate].find((bot) => bot.hash === hash).bytes,
      });
      onTestFinished(() => arena.close());
      const opened = vi.spyOn(await arena.sandboxes.choose(program.manifest), 'open');
      const conditions = conditionsFor({ game: 'connect4' });
      async function logsOf({ hash }, own, other) {
        const entrants = lineupOf([
          { hash, parameters: own },
          { hash: isolate.hash, parameters: other },
        ]);
        const played = await arena.play({ conditions, ...entrants, seed: 1, first: 1, end: 2 });
        const { mine, theirs } = sidesOf(played[0], 1);
        return [mine.log, theirs.log];
      }

      expect(await logsOf(program, { greed: 2 })).toEqual(['2 3 {"greed":2,"path":3}', '1\n']);
      expect(await logsOf(program, {}, { greed: 0 })).toEqual(['1 3 {"greed":1,"path":3}', '0\n']);
      // One to build in, and one to play in.
      expect(opened).toHaveBeenCalledTimes(2);
      expect((await logsOf(edited))[0]).toBe('0.25 3 {"greed":0.25,"path":3}');
      expect(readdirSync(buildFolder)).toHaveLength(1);
    },
  );
});

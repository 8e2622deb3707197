import {
  GameOutline,
  InputError,
  MAX_GAME_MB,
  MAX_REFEREE_GAME_MB,
  decodeText,
  messageOf,
  parseInput,
} from '@ludus/contracts';
import { factsOf } from '@ludus/games';
import type { Plugin } from 'esbuild';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { runInNewContext } from 'node:vm';
import * as z from 'zod';
import { aboutBot, packBuiltin } from '../bots/package.ts';
import { compileProgram } from '../bots/program.ts';
import type { ProgramPart } from '../bots/script.ts';
import { isJar } from '../languages/sources.ts';
import { describeThrown, evaluateScript } from './evaluate.ts';
import { isGameSettings } from './game-settings.ts';
import { PACKED_GAME_FILE, admitGame, sealGame, type WholeGame } from './package.ts';

const LOAD_MS = 5000;

const isModule = (file: string) => /\.[cm]?[jt]s$/i.test(file);

/** A module names the files of its built-in bots, and its outline holds their text. */
const ModuleSettings = GameOutline.extend({
  builtinBots: z
    .record(
      z.string(),
      z.strictObject({
        file: z.string().refine(isModule, 'must be a JavaScript or TypeScript file'),
        summary: z.string().default(''),
      }),
    )
    .optional(),
});
type ModuleSettings = z.infer<typeof ModuleSettings>;

/** A file's encoding and line ends make no other version. */
const readSource = (file: string) => decodeText(readFileSync(file)).replaceAll('\r\n', '\n');

const gameSources: Plugin = {
  name: 'game-sources',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path: wanted }) => {
      // Supplied on loading, so that it need not be installed.
      if (wanted === 'ludus') return { external: true };
      const text = `a game cannot import "${wanted}": its rules do no I/O`;
      return isBuiltin(wanted) ? { errors: [{ text }] } : undefined;
    });
    build.onLoad({ filter: /\.[cm]?[jtJT][sS]$/ }, ({ path: file }) => ({
      contents: readSource(file),
      loader: /ts$/i.test(file) ? 'ts' : 'js',
    }));
  },
};

async function bundle(file: string): Promise<ProgramPart> {
  // Whoever plays only bundled games is spared the start-up of esbuild.
  const esbuild = await import('esbuild');
  const { codeAndMapIn, describeFailure } = await import('../bots/transpile.ts');
  const name = path.basename(file);
  const { outputFiles } = await esbuild
    .build({
      absWorkingDir: path.dirname(file),
      entryPoints: [`./${name}`],
      outfile: 'bundled-game.js',
      bundle: true,
      write: false,
      format: 'cjs',
      target: 'es2022',
      // As a module is, wherever it lies and whatever a tsconfig.json nearby says.
      tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
      sourcemap: 'external',
      sourcesContent: true,
      logLevel: 'silent',
      plugins: [gameSources],
    })
    .catch((error: unknown) => {
      throw describeFailure(error);
    });
  return { path: name, ...codeAndMapIn(outputFiles) };
}

function definitionOf(script: ProgramPart, log: Console): unknown {
  try {
    const load = () => evaluateScript(script, log);
    return runInNewContext('load()', { load }, { timeout: LOAD_MS, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      throw new InputError(`it did not finish loading in ${LOAD_MS} ms`);
    throw new InputError(describeThrown(script, error).replace(/^TypeError: /, ''));
  }
}

function readBuiltinBots(given: NonNullable<ModuleSettings['builtinBots']>, folder: string) {
  return Object.entries(given).map(([name, { file, summary }]) => {
    try {
      const source = readSource(path.resolve(folder, file));
      return { name, summary, file: path.basename(file), source };
    } catch (error) {
      throw new InputError(`cannot read its built-in bot "${name}": ${messageOf(error)}`);
    }
  });
}

async function readModule(file: string, log: Console): Promise<WholeGame> {
  const script = await bundle(file);
  const definition = definitionOf(script, log);
  const { builtinBots, ...settings } = parseInput(ModuleSettings, definition, 'its settings');
  const bots = builtinBots && { builtinBots: readBuiltinBots(builtinBots, path.dirname(file)) };
  const game = sealGame({ script, outline: { ...settings, ...bots } });
  const facts = factsOf(game.outline, game.hash);
  for (const bot of game.outline.builtinBots ?? [])
    await aboutBot(bot.name, () => compileProgram(facts, packBuiltin(facts, bot)));
  return game;
}

/** As `ludus games export` writes one. */
const isPackedGame = (file: string) => path.basename(file).toLowerCase() === PACKED_GAME_FILE;

/** By its name alone. */
export const isGameFile = (file: string) =>
  [isModule, isPackedGame, isGameSettings, isJar].some((test) => test(file));

function readPackedGame(file: string): WholeGame {
  if (statSync(file).size > (MAX_REFEREE_GAME_MB + MAX_GAME_MB) * 2 ** 20)
    throw new InputError(`a game may be at most ${MAX_REFEREE_GAME_MB} MB`, 'too-large');
  return admitGame(readFileSync(file));
}

/** A module is bundled with its imports, and run in this process to learn its outline. Nothing of a referee runs. */
export async function readGame(file: string, log = console): Promise<WholeGame> {
  try {
    if (isPackedGame(file)) return readPackedGame(file);
    if (!isModule(file) || statSync(file).isDirectory()) {
      const { readRefereeGame } = await import('./referee-game.ts');
      return await readRefereeGame(file);
    }
    return await readModule(realpathSync(file), log);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`cannot load the game ${file}: ${messageOf(error)}`, error.code);
  }
}

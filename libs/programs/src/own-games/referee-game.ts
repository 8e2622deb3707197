// Packs a game whose referee is a program: a folder with game.yaml, a CodinGame project, or such a game's jar.

import {
  GameOutline,
  InputError,
  parseInput,
  readQuotas,
  type BotFile,
  type Manifest,
  type RefereeProtocol,
} from '@ludus/contracts';
import { CASE_OPTION } from '@ludus/match';
import { statSync } from 'node:fs';
import path from 'node:path';
import { canonicalFiles, readBotFiles, withoutExtension } from '../bots/files.ts';
import { listedFiles } from '../bots/manifest.ts';
import { seal } from '../bots/package.ts';
import { detectProgram, type Detected } from '../languages/detect.ts';
import { REFEREE_PROTOCOL } from '../languages/recipe.ts';
import { isJar } from '../languages/sources.ts';
import { findCaseAmong, packCases, readCases, type PackedCases } from './cases.ts';
import {
  TOP_LEAGUE,
  holdsEngine,
  isBesideReferee,
  isCodinGameProject,
  projectCases,
  projectSettings,
  startFilesOf,
} from './codingame.ts';
import { isGameSettings, readGameSettings, type GameSettings } from './game-settings.ts';
import { sealRefereeGame, type WholeGame } from './package.ts';
import { checkPlaceholders, takesCase, takesSeed } from './placeholders.ts';

const REFEREE_MB = 1024;

/**
 * A CodinGame referee sets each move's limit, up to the engine's most. Under `command` the whole match is one move
 * of each bot, and one call of the referee.
 */
const STANDARD: Record<RefereeProtocol, { moveMs: number; memoryMb: number; callMs: number }> = {
  codingame: { moveMs: 30_000, memoryMb: 768, callMs: 10_000 },
  brutaltester: { moveMs: 1000, memoryMb: 512, callMs: 10_000 },
  command: { moveMs: 30_000, memoryMb: 1024, callMs: 60_000 },
};

type Settings = GameSettings & { readonly referee: RefereeProtocol };

const nameAfter = (file: string) =>
  path
    .basename(file)
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, '-')
    .replace(/^[_-]+/, '')
    .slice(0, 60);

/** What may lie beside a referee without being a part of it, and so makes no new version of the game. */
function skipsIn(folder: string, { referee, cases, build, run }: Settings) {
  if (referee === 'codingame' && isCodinGameProject(folder) && (build ?? run) === undefined)
    return isBesideReferee;
  const casesFolder =
    cases === undefined ? undefined : path.relative(folder, path.resolve(folder, cases));
  return (file: string) =>
    file === casesFolder ||
    /^(bots|game\.ya?ml|readme(\.\w+)?|\.[^/]*)$|(^|\/)__pycache__$/i.test(file);
}

function programIn(files: readonly BotFile[], settings: Settings): Detected {
  const { referee, language, build, run } = settings;
  const listed = settings.files === undefined ? undefined : listedFiles(settings.files, files);
  if (referee === 'codingame' && run === undefined && (language ?? 'java') === 'java')
    return { language: 'java', files: listed ?? startFilesOf(files) };
  // Its command says which of the jars to start, and there is nothing to compile.
  if (
    !listed &&
    /^java\s/.test(run ?? '') &&
    files.some((file) => isJar(file.path)) &&
    !files.some((file) => file.path.endsWith('.java'))
  )
    return { language: 'java', files: [] };
  return detectProgram(files, { language, build, run }, listed);
}

function manifestOf(files: readonly BotFile[], settings: Settings): Manifest {
  const { runner = 'process', build, run } = settings;
  if (runner === 'isolate')
    throw new InputError('a referee is a process, so its runner cannot be isolate');
  return {
    ...programIn(files, settings),
    protocol: REFEREE_PROTOCOL,
    runner,
    ...(build && { build }),
    ...(run && { run }),
  };
}

function optionsOf({ referee, league = TOP_LEAGUE, options = {} }: Settings) {
  if (Object.keys(options).some((name) => name.toLowerCase() === CASE_OPTION))
    throw new InputError(`an option cannot be called "${CASE_OPTION}"`);
  if (referee !== 'codingame') return options;
  const summary = "the rules to play by; 1 is the beginners'";
  return {
    league: { kind: 'integer', summary, min: 1, max: TOP_LEAGUE, default: league },
    ...options,
  };
}

/** Refuses what would have no effect, since its author expects one. */
function checkSettings(settings: Settings, seats: number, hasCases: boolean): void {
  const { referee, run, options = {} } = settings;
  const refuse = (problem: string) => {
    throw new InputError(problem);
  };
  if (seats > 1 && (hasCases || settings.best !== undefined))
    refuse(`"${hasCases ? 'cases' : 'best'}" is for a game for one, which has "seats: 1"`);
  if (referee !== 'codingame' && (settings.league ?? settings.criterion) !== undefined)
    refuse('"league" and "criterion" are for a codingame referee');
  if (referee === 'brutaltester' && seats > 10)
    refuse('a brutaltester referee has at most 10 seats');
  if (referee !== 'command') return;
  if (run === undefined)
    refuse('a command referee needs "run", such as: ./referee {P1} {P2} {SEED}');
  else checkPlaceholders(run, seats, Object.keys(options));
  if (hasCases && !takesCase(run ?? '')) refuse('it has cases, and "run" has no {CASE}');
}

function pack(
  name: string,
  files: readonly BotFile[],
  settings: Settings,
  cases?: PackedCases,
): WholeGame {
  const { referee: protocol, seats, run = '', limits, criterion } = settings;
  checkSettings(settings, seats?.max ?? 2, cases !== undefined);
  const kept = canonicalFiles(files);
  const leak = settings.share === 'referee' && cases && findCaseAmong(kept, cases.bytes);
  if (leak)
    throw new InputError(
      `"share: referee" keeps the cases from members, but the referee's file ${leak} holds one. Move it, or say "share: all"`,
    );
  const program = seal({ manifest: manifestOf(kept, settings), files: kept });
  const { language, runner } = program.manifest;
  const { moveMs, memoryMb, callMs } = STANDARD[protocol];
  const seeded = settings.seeded ?? (protocol !== 'command' || takesSeed(run) || takesCase(run));
  const outline = {
    name: settings.name ?? name,
    summary: settings.summary ?? `a user's own game, with a ${protocol} referee`,
    seats,
    options: optionsOf(settings),
    defaults: { moveMs, memoryMb, ...settings.defaults },
    limits: { turns: limits?.turns ?? 10_000, callMs: limits?.callMs ?? callMs },
    ...(settings.secrets !== false && { secrets: true }),
    ...(settings.best && { best: settings.best }),
    ...(cases && { cases: { hash: cases.hash, count: cases.count } }),
    referee: {
      protocol,
      language,
      runner,
      seeded,
      program: program.hash,
      memoryMb: limits?.memoryMb ?? REFEREE_MB,
      criterion,
    },
    ...(settings.share && { share: settings.share }),
  };
  return sealRefereeGame(parseInput(GameOutline, outline, 'its settings'), [
    program.bytes,
    ...(cases ? [cases.bytes] : []),
  ]);
}

function readJar(file: string): WholeGame {
  const files = readBotFiles(file, readQuotas(process.env));
  if (!files.some(holdsEngine))
    throw new InputError(
      'it does not hold the CodinGame engine; put it in a folder with a game.yaml that says how to run it',
    );
  return pack(nameAfter(withoutExtension(file)), files, { referee: 'codingame' });
}

/** `given` is a game.yaml, the folder of a CodinGame project, or a jar. */
export async function readRefereeGame(given: string): Promise<WholeGame> {
  const isFolder = statSync(given).isDirectory();
  if (!isFolder && !isGameSettings(given)) return readJar(given);
  const folder = path.resolve(isFolder ? given : path.dirname(given));
  const own = isFolder ? {} : await readGameSettings(given);
  const isProject = (own.referee ?? 'codingame') === 'codingame' && isCodinGameProject(folder);
  const { referee, ...rest } = { ...(isProject && projectSettings(folder)), ...own };
  if (referee === undefined)
    throw new InputError(
      'game.yaml must say how its referee speaks: "referee: brutaltester", "codingame" or "command"',
    );
  const settings = { ...rest, referee };
  let cases;
  if (own.cases !== undefined) cases = readCases(path.resolve(folder, own.cases));
  else if (isProject && settings.seats?.max === 1) cases = packCases(projectCases(folder));
  const files = readBotFiles(folder, readQuotas(process.env), skipsIn(folder, settings));
  return pack(nameAfter(folder), files, settings, cases);
}

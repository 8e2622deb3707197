import {
  InputError,
  parseSeats,
  type BotFile,
  type BotSettings,
  type Manifest,
} from '@ludus/contracts';
import { takesEngines, type GameFacts } from '@ludus/games';
import { forIsolate, type FunctionTransport, type Protocol } from '@ludus/match';
import { flagsAskedFor } from '../languages/c-family.ts';
import { detectProgram, intakeOf, type Detected } from '../languages/detect.ts';
import { engineMakefileIn } from '../languages/make.ts';
import { languageOf } from '../languages/sources.ts';
import { normalizePath, textOf } from './files.ts';
import { findIsolateFiles, refuseChangedEngine, type IsolateFiles } from './isolate-files.ts';
import { chooseProtocol, protocolOfProcess } from './protocol-choice.ts';
import { isScript, isTypeScript } from './scan.ts';

export function isolateProtocol(
  game: GameFacts,
  name: string,
): Protocol & { transport: FunctionTransport } {
  const protocol = game.protocols.find((known) => known.name === name);
  const spoken = protocol && forIsolate(protocol);
  if (spoken) return spoken;
  if (protocol) throw new InputError(`a bot in an isolate cannot speak the ${name} protocol`);
  const names = game.protocols.map((known) => known.name).join(', ');
  throw new InputError(`${game.rules.name} has no protocol "${name}" (it has: ${names})`);
}

export function listedFiles(listed: string | string[], files: readonly BotFile[]): string[] {
  const paths = files.map((file) => file.path);
  const wanted =
    typeof listed !== 'string' ? listed : paths.includes(listed) ? [listed] : listed.split(/[,;]/);
  return wanted
    .filter((name) => name.trim() !== '')
    .map((name) => {
      const path = normalizePath(name.trim());
      if (paths.includes(path)) return path;
      const [match, rival] = paths.filter((known) => known.toLowerCase() === path.toLowerCase());
      if (match === undefined || rival !== undefined) {
        throw new InputError(`"files" lists ${path}, which the bot does not have`);
      }
      return match;
    });
}

function isolateManifest(
  game: GameFacts,
  files: readonly BotFile[],
  settings: BotSettings,
  { name, transport }: Protocol & { transport: FunctionTransport },
): Manifest {
  const { language, runner = 'isolate' } = settings;
  const only = `${game.rules.name} bots in an isolate are JavaScript or TypeScript`;
  if (runner !== 'isolate')
    throw new InputError(
      `the ${name} protocol calls a JavaScript function, so its runner is isolate, not ${runner}`,
    );
  if (language && language !== 'javascript' && language !== 'typescript')
    throw new InputError(`${only}, not ${language}`);
  if ((settings.build ?? settings.run) !== undefined)
    throw new InputError(
      '"build" and "run" are for a bot that is a process, not one in an isolate',
    );
  let found: IsolateFiles;
  if (settings.files !== undefined) found = { files: listedFiles(settings.files, files) };
  else if (language && files.length === 1) found = { files: files.map((file) => file.path) };
  else found = findIsolateFiles(files, transport);
  const ordered = found.files;
  if (ordered.length === 0) {
    const other = files.find((file) => !isScript(file.path) && languageOf(file));
    const advice = other
      ? `${only}, and "${other.path}" is neither`
      : 'a bot in another language speaks the json protocol, and is started by "run" in bot.yaml';
    throw new InputError(`found no JavaScript or TypeScript file; ${advice}`);
  }
  refuseChangedEngine(files, ordered, transport);
  return {
    language: language ?? (ordered.some(isTypeScript) ? 'typescript' : 'javascript'),
    protocol: name,
    runner,
    ...found,
  };
}

/** The original arenas also took other languages, whose bots wait to be called and read nothing. */
function refuseCallable(game: GameFacts, files: readonly BotFile[], program: Detected): void {
  const { transport } = game.protocols[0];
  const main = files.find(({ path }) => path === program.files[0]);
  if (transport.kind !== 'function' || !main || program.language !== 'python') return;
  const [name] = transport.entryPoints;
  if (!textOf(main).includes(`def ${name}(`) || intakeOf(main, files) !== undefined) return;
  throw new InputError(
    `"${main.path}" defines ${name} and reads no input, but Ludus calls ${name} only in JavaScript or TypeScript: have it speak the json protocol (docs/reference/json.md), or if it does, put "protocol: json" in bot.yaml`,
  );
}

/** A referee that is a program talks to processes, in its own lines. */
function forReferee(
  { rules, protocols: [{ name }] }: GameFacts,
  { protocol = name, runner = 'process' }: BotSettings,
) {
  if (protocol !== name)
    throw new InputError(`${rules.name} has no protocol "${protocol}" (it has: ${name})`);
  if (runner === 'isolate')
    throw new InputError(
      `a bot of ${rules.name} reads its referee's lines, so it is a process and no isolate`,
    );
  return { protocol, runner };
}

export function detectManifest(
  game: GameFacts,
  files: readonly BotFile[],
  settings: BotSettings,
): Manifest {
  const { runner = 'process', build, run, alias, clock } = settings;
  const flags = flagsAskedFor(build ?? '');
  // Keys without a value would change the hash.
  const extras = {
    ...(build && { build }),
    ...(flags.length > 0 && { flags }),
    ...(run && { run }),
    ...(alias && { alias }),
    ...(clock && { clock }),
    ...parseSeats(game.rules, settings.seats),
  };
  const listed = settings.files === undefined ? undefined : listedFiles(settings.files, files);
  const detect = (): Detected => {
    const found = detectProgram(files, settings, listed);
    const isLeftToUs = !listed && (settings.language ?? build ?? run) === undefined;
    const isCompiled = found.language === 'c' || found.language === 'cpp';
    const makefile = isLeftToUs && isCompiled && takesEngines(game) && engineMakefileIn(files);
    return makefile ? { language: 'make', files: [makefile] } : found;
  };
  if (game.rules.referee) return { ...detect(), ...forReferee(game, settings), ...extras };
  const choice = chooseProtocol(game, files, { ...settings, files: listed }, detect);
  if (choice.inIsolate)
    return {
      ...isolateManifest(game, files, settings, isolateProtocol(game, choice.protocol)),
      ...extras,
    };
  const program = detect();
  if ((choice.protocol ?? run) === undefined) refuseCallable(game, files, program);
  const protocol = choice.protocol ?? protocolOfProcess(game, files, program);
  return { ...program, protocol, runner, ...extras };
}

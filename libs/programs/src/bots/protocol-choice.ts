// Which protocol and dialect a bot speaks, and whether in an isolate. docs/reference/json.md gives the rules in words.

import {
  InputError,
  type BotFile,
  type BotSettings,
  type LanguageName,
  type Manifest,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { dialectsOf, jsonHttpProtocol, jsonProtocol, type FunctionTransport } from '@ludus/match';
import { platformOf } from '../languages/binaries.ts';
import { partsOf, type Detected } from '../languages/detect.ts';
import {
  isAside,
  isHeader,
  isThirdParty,
  languageOf,
  makesFlaskApp,
  withoutComments,
} from '../languages/sources.ts';
import { recipeOf } from '../languages/table.ts';
import { rawOf, textOf } from './files.ts';
import { mentions, scan } from './scan.ts';

/** With no protocol, a process speaks the one that `protocolOfProcess` finds. */
export type Choice =
  | { readonly inIsolate: true; readonly protocol: string }
  | { readonly inIsolate: false; readonly protocol?: string };

type Wishes = Omit<BotSettings, 'files'> & { readonly files: readonly string[] | undefined };

const JSON_PROTOCOL = jsonProtocol.name;
const NODE_INPUT = ['stdin', 'openStdin', 'readline', 'readLine', 'readSync', 'readFileSync'];
const PYTHON_READS_INPUT = /stdin|\binput\(/;
const PYTHON_MAY_READ_INPUT =
  /stdin|\b(raw_|file)?input\b|\b(read|open|fdopen|FileIO)\s*\(\s*0\b|\/fd\/0\b/i;

const isJavaScript = (language: LanguageName | undefined) =>
  language === 'javascript' || language === 'typescript';

/** The bot's own JavaScript and TypeScript, and whether it has other code. */
function survey(files: readonly BotFile[], { language, files: listed }: Wishes) {
  const own = files.filter(({ path }) => files.length === 1 || !isThirdParty(path));
  const chosen = listed ? files.filter(({ path }) => listed.includes(path)) : own;
  const isOther = (file: BotFile) => languageOf(file) && !isJavaScript(languageOf(file));
  const hasOtherCode = chosen.some(isOther);
  // A listed script may import others. One that is listed, or said to be JavaScript, may have any name.
  const isNamed = listed ? !hasOtherCode : chosen.length === 1 && isJavaScript(language);
  const scripts = [
    ...(listed && hasOtherCode ? [] : own.filter((file) => isJavaScript(languageOf(file)))),
    ...(isNamed ? chosen : []),
  ];
  return { scripts, hasOtherCode };
}

/** In the body of a function, as Criss-Cross has it, an `act` that is not exported is a mere helper. */
function offersAct(file: BotFile, original?: FunctionTransport): boolean {
  if (!mentions(file, 'act')) return false;
  const { exports, declares } = scan(file);
  return exports.has('act') || (original?.bodyParameters === undefined && declares.has('act'));
}

const readsInput = (file: BotFile) =>
  NODE_INPUT.some((name) => mentions(file, name)) ||
  (/stdin|readline/.test(textOf(file)) &&
    scan(file).imports.some((name) => /stdin|\breadline\b/.test(name)));

/** `detect` finds the program that the files would be as a process, which settles a mix of languages. */
export function chooseProtocol(
  game: GameFacts,
  files: readonly BotFile[],
  settings: Wishes,
  detect: () => Detected,
): Choice {
  const { protocol: named, runner, language, build, run } = settings;
  const wanted = named ?? game.protocols[0].name;
  const { transport } = game.protocols.find(({ name }) => name === wanted) ?? {};
  const isolate = (protocol: string): Choice => ({ inIsolate: true, protocol });
  const asProcess: Choice = { inIsolate: false, ...(named && { protocol: named }) };
  // Whatever is wrong with such settings is reported as for an isolate.
  if (!transport || (named && transport.kind === 'function')) return isolate(wanted);
  if (named && runner === 'isolate') return isolate(named);
  if (named && named !== JSON_PROTOCOL) return asProcess;

  const { scripts, hasOtherCode } = survey(files, settings);
  const hasName = (name: string) => scripts.some((file) => mentions(file, name));
  const isOtherLanguage = language !== undefined && !isJavaScript(language);
  const original = transport.kind === 'function' ? transport : undefined;
  if (original && !isOtherLanguage && hasName(original.entryPoints[0])) return isolate(wanted);

  const hasAct =
    scripts.some((file) => offersAct(file, original)) &&
    (named !== undefined || !hasName('onLine'));
  if (runner === 'isolate') return isolate(hasAct ? JSON_PROTOCOL : wanted);
  if (runner !== undefined || (build ?? run) !== undefined || isOtherLanguage) return asProcess;
  if (language === undefined && hasOtherCode && !isJavaScript(detect().language)) return asProcess;

  if (original) return isolate(hasAct ? JSON_PROTOCOL : wanted);
  const reads = scripts.some(readsInput);
  // One that reads its input may be an original bot, with a helper that happens to be called `act`.
  const inIsolate = wanted === JSON_PROTOCOL ? hasAct || !reads : hasAct && !reads;
  return inIsolate ? isolate(JSON_PROTOCOL) : asProcess;
}

/** A Flask viewer beside a bot that reads its input does not make it one. */
function isFlaskApp(files: readonly BotFile[], { language, files: [main] }: Detected): boolean {
  if (main !== undefined && language !== 'python') return false;
  const sources = files.filter(
    (file) =>
      file.path === main ||
      (languageOf(file) === 'python' && !isThirdParty(file.path) && !isAside(file.path)),
  );
  const apps = sources.filter((file) => makesFlaskApp(textOf(file)));
  const isMain = apps.some(({ path }) => path === main);
  const isDeaf = apps.length > 0 && !sources.some((file) => PYTHON_READS_INPUT.test(textOf(file)));
  return isMain || isDeaf;
}

/** Its main file makes the app, and nothing that it imports could read a turn in any other way. */
function isOnlyFlaskApp(files: readonly BotFile[], { language, files: [main] }: Detected): boolean {
  const start = files.find(({ path }) => path === main);
  if (!start || language !== 'python' || !makesFlaskApp(withoutComments(start))) return false;
  return !partsOf(start, files).some((file) => PYTHON_MAY_READ_INPUT.test(withoutComments(file)));
}

/** The game's original protocol for this kind of program, if it has one. */
export function protocolOfProcess(
  { protocols }: GameFacts,
  files: readonly BotFile[],
  program: Detected,
): string {
  const carriedBy = (kind: string) => protocols.find(({ transport }) => transport.kind === kind);
  const http = carriedBy('http');
  // The original bots of such a game are no servers, and one that was taken for a server would lose every match.
  const serversAreRare = http === jsonHttpProtocol && protocols[0] !== jsonProtocol;
  const isServer = serversAreRare ? isOnlyFlaskApp : isFlaskApp;
  if (http && isServer(files, program)) return http.name;
  return carriedBy('lines')?.name ?? JSON_PROTOCOL;
}

/** Named as if it lay beside the bot, but a part of it as often. */
const SETTINGS = /(^|\/)(config|setup|players)\.\w+$/i;

/** Which of its game's referees a bot was written for. The game knows the signs; this finds the code. */
function detectDialect(game: GameFacts, files: readonly BotFile[], manifest: Manifest) {
  const listed = files.filter(({ path }) => manifest.files.includes(path));
  const program = listed.find((file) => platformOf(file));
  if (program) return game.detectDialect?.({ text: rawOf(program.bytes), compiled: true });
  const shownBy = (some: readonly BotFile[]) =>
    game.detectDialect?.({ text: some.map(withoutComments).join('\n'), compiled: false });
  // A manifest may list only the entry, or a Makefile. Another language may be a visualizer's or the referee's.
  const { language } = manifest;
  const isKin = (file: BotFile) => {
    const its = isHeader(file.path) ? 'c' : (languageOf(file) ?? 'executable');
    if (its === 'executable' || language === 'executable') return its !== 'executable';
    return recipeOf(its) === recipeOf(language === 'make' ? 'c' : language);
  };
  const own = files.filter(
    (file) =>
      isKin(file) && !isThirdParty(file.path) && (!isAside(file.path) || SETTINGS.test(file.path)),
  );
  return shownBy(listed) ?? shownBy([...listed, ...own]);
}

/** As its settings name it, or else as its code shows it. Only the game's original protocol has dialects. */
export function dialectOfBot(
  game: GameFacts,
  { files, manifest }: { files: readonly BotFile[]; manifest: Manifest },
  named: string | undefined,
): string | undefined {
  const dialects = dialectsOf(game.rules.options);
  if (named !== undefined && !dialects.includes(named)) {
    const known = dialects.join(', ') || 'none';
    throw new InputError(`${game.rules.name} has no dialect "${named}" (it has: ${known})`);
  }
  if (dialects.length === 0 || manifest.protocol !== game.protocols[0].name) return undefined;
  return named ?? detectDialect(game, files, manifest);
}

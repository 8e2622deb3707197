import { InputError, messageOf, type BotFile, type Manifest } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { jsonProtocol } from '@ludus/match';
import { Script } from 'node:vm';
import { quoted } from '../languages/sources.ts';
import { textOf, type BotPackage } from './files.ts';
import { isolateProtocol } from './manifest.ts';
import { isModule, isScript, isTypeScript, mentions, requiresOwnFiles, scan } from './scan.ts';
import {
  PROGRAM_FILE,
  joinParts,
  locate,
  parsesAsScript,
  withHeader,
  type Program,
  type ProgramPart,
} from './script.ts';

function checkSyntax(program: Program): void {
  try {
    // Only parsed: a Script runs nothing until it is asked to.
    new Script(joinParts(program), { filename: PROGRAM_FILE });
  } catch (error) {
    const line = Number(/^.*:(\d+)\n/.exec((error as Error).stack ?? '')?.[1]);
    const source = locate(program, line, 1);
    const place = source ? ` in ${source.file}:${source.line}` : '';
    const quote = source?.text ? `\n  ${source.text}` : '';
    throw new InputError(`syntax error${place}: ${messageOf(error)}${quote}`);
  }
}

/** Whether the bot is one file of CommonJS that would not load as a script. */
function needsCommonJs(file: BotFile, { files, protocol }: Manifest, entryPoint: string): boolean {
  if (files.length > 1 || !/\b(require|exports)\b/.test(textOf(file))) return false;
  if (!mentions(file, entryPoint)) return false;
  // That protocol's adapter brings `module` and `exports` itself.
  const lacks = protocol === jsonProtocol.name ? [] : ['module', 'exports'];
  return requiresOwnFiles(file) || lacks.some((name) => scan(file).needsToLoad.has(name));
}

/** Turns a bot's files into the one script that an isolate runs. */
export async function compileProgram(
  game: GameFacts,
  { manifest, files }: BotPackage,
): Promise<Program> {
  const { transport } = isolateProtocol(game, manifest.protocol);
  const { entryPoints } = transport;
  const filesByPath = new Map(files.map((file) => [file.path, file]));
  const parts: ProgramPart[] = [];
  for (const path of manifest.files) {
    const file = filesByPath.get(path);
    if (!file) throw new InputError(`the file ${path} is missing`);
    const typed = isTypeScript(path) || (manifest.language === 'typescript' && !/js$/i.test(path));
    const isCommonJs = needsCommonJs(file, manifest, entryPoints[0]);
    if (typed || isCommonJs || /\.mjs$/i.test(path) || isModule(file)) {
      // Plain JavaScript is spared the start-up of esbuild.
      const { transpile } = await import('./transpile.ts');
      parts.push(await transpile(file, filesByPath, entryPoints, isCommonJs));
    } else {
      parts.push({ path, code: textOf(file) });
    }
  }
  const { protocol, dialect, parameters, options, page } = manifest;
  // In a page, a "use strict" that opens the first script does not reach the others.
  if (page !== undefined) parts.unshift({ path: page, code: '' });
  const program = withHeader(
    {
      protocol,
      parts,
      ...(dialect && { dialect }),
      ...(parameters && { parameters }),
      ...(options && { options }),
    },
    transport,
  );
  checkSyntax(program);
  if (program.header !== undefined) return program;
  // Only loading it shows that it has the function, but the usual slip needs no code to run.
  const [required] = entryPoints;
  const sources = files.filter(({ path }) => isScript(path) || manifest.files.includes(path));
  if (!sources.some((file) => textOf(file).includes(required))) {
    throw new InputError(`it defines no function ${required}`);
  }
  return program;
}

/** Any script can be taken for a function's body, but one that returns nothing is no bot. */
export function requireReturn({ header, ...program }: Program): void {
  if (header === undefined || !parsesAsScript(joinParts(program))) return;
  const files = quoted(program.parts.map(({ path }) => path));
  throw new InputError(
    `found no bot in ${files}: neither ${header}, nor a body for it with a "return"`,
  );
}

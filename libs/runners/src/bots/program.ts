import { InputError, messageOf } from '@ludus/contracts';
import type { BundledGame } from '@ludus/games';
import { Script } from 'node:vm';
import {
  PROGRAM_FILE,
  joinParts,
  locate,
  withHeader,
  type Program,
  type ProgramPart,
} from '../isolate/program.ts';
import { isScript, isTypeScript, isolateProtocol, looksLikeModule } from './manifest.ts';
import type { BotPackage } from './package.ts';
import { textOf } from './text.ts';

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

/** Turns a bot's files into the one script that an isolate runs. */
export async function compileProgram(
  game: BundledGame,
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
    if (typed || /\.mjs$/i.test(path) || looksLikeModule(file)) {
      // Plain JavaScript is spared the start-up of esbuild.
      const { transpile } = await import('./transpile.ts');
      parts.push(await transpile(file, filesByPath, entryPoints));
    } else {
      parts.push({ path, code: textOf(file) });
    }
  }
  const { protocol, dialect, parameters } = manifest;
  const program = withHeader(
    { protocol, parts, ...(dialect && { dialect }), ...(parameters && { parameters }) },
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

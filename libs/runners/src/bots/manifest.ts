import { InputError, type BotFile, type BotSettings, type Manifest } from '@ludus/contracts';
import type { BundledGame } from '@ludus/games';
import { forIsolate, type FunctionTransport, type Protocol } from '@ludus/match';
import { normalizePath } from './files.ts';
import { textOf } from './text.ts';

export const isScript = (path: string) => /\.[cm]?[jt]s$/i.test(path) && !/\.d\.ts$/i.test(path);
export const isTypeScript = (path: string) => /\.[cm]?ts$/i.test(path);
export const looksLikeModule = (file: BotFile) => /^(import|export)[\s{*]/m.test(textOf(file));

export function isolateProtocol(
  game: BundledGame,
  name: string,
): Protocol & { transport: FunctionTransport } {
  const protocol = game.protocols.find((known) => known.name === name);
  const spoken = protocol && forIsolate(protocol);
  if (spoken) return spoken;
  const names = game.protocols.map((known) => known.name).join(', ');
  throw new InputError(`${game.rules.name} has no protocol "${name}" (it has: ${names})`);
}

function listedFiles(listed: string | string[], files: readonly BotFile[]): string[] {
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

function detectedFiles(files: readonly BotFile[], transport: FunctionTransport): string[] {
  const scripts = files.filter(({ path }) => isScript(path) && !/^\.|\//.test(path));
  const named = (wanted?: string) => scripts.find(({ path }) => path.toLowerCase() === wanted);
  const main = named(transport.mainFile) ?? named(transport.mainFile?.replace(/js$/, 'ts'));
  if (main) return [main.path];
  if (scripts.length <= 1) return scripts.map((file) => file.path);

  const [entryPoint] = transport.entryPoints;
  const definition = new RegExp(String.raw`function\s+${entryPoint}\b|\b${entryPoint}\s*=[^=]`);
  const [defining, ...rivals] = scripts.filter((file) => definition.test(textOf(file)));
  if (defining && rivals.length > 0) {
    const names = [defining, ...rivals].map((file) => `"${file.path}"`).join(', ');
    throw new InputError(
      `${entryPoint} is defined in each of ${names}: give one of these files, or list "files" in bot.yaml`,
    );
  }
  // A module names the rest of its files itself.
  if (defining && looksLikeModule(defining)) return [defining.path];
  return scripts.map((file) => file.path);
}

export function detectManifest(
  game: BundledGame,
  files: readonly BotFile[],
  settings: BotSettings,
): Manifest {
  const wanted = settings.protocol ?? game.protocols[0].name;
  const protocol = isolateProtocol(game, wanted);
  const speaksLines = game.protocols.some(
    ({ name, transport }) => name === wanted && transport.kind === 'lines',
  );
  if (speaksLines && settings.runner !== 'isolate') {
    const source = files.find(({ path }) => /\.(c|py|js)$/.test(path));
    if (!source) throw new InputError('found no source file');
    const language = source.path.endsWith('.c')
      ? 'c'
      : source.path.endsWith('.py')
        ? 'python'
        : 'javascript';
    return {
      language,
      protocol: wanted,
      runner: settings.runner ?? 'process',
      files: [source.path],
    };
  }
  let ordered: string[];
  if (settings.files !== undefined) ordered = listedFiles(settings.files, files);
  else if (settings.language && files.length === 1) ordered = files.map((file) => file.path);
  else ordered = detectedFiles(files, protocol.transport);
  if (ordered.length === 0) {
    throw new InputError(
      'found no JavaScript or TypeScript file; for files in a subfolder, list "files" in bot.yaml',
    );
  }
  return {
    language: settings.language ?? (ordered.some(isTypeScript) ? 'typescript' : 'javascript'),
    protocol: protocol.name,
    runner: settings.runner ?? 'isolate',
    files: ordered,
  };
}

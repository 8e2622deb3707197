import { InputError, type BotFile } from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import * as esbuild from 'esbuild';
import path from 'node:path/posix';
import type { ProgramPart } from './script.ts';
import { textOf, withoutExtension } from './files.ts';

type Files = ReadonlyMap<string, BotFile>;

const NAMESPACE = 'bot';
const EXPORTS = 'ludusBotExports';
const COMMON = {
  target: 'es2022',
  tsconfigRaw: {},
  sourcemap: 'external',
  logLevel: 'silent',
} as const;

function resolveImport(files: Files, importer: string, wanted: string): string | undefined {
  if (!wanted.startsWith('.')) return undefined;
  const base = path.join(path.dirname(importer), wanted);
  const candidates = [
    ...['', '.ts', '.js', '.json'].map((ending) => base + ending),
    ...['index.ts', 'index.js'].map((index) => path.join(base, index)),
    ...['.ts', '.mts', '.cts'].map((ending) => withoutExtension(base) + ending),
  ];
  return candidates.find((candidate) => files.has(candidate));
}

/** Answers every import from the bot's own files, so that esbuild never looks at our disk. */
export function botFilesOnly(entry: BotFile, files: Files, entryFooter = ''): esbuild.Plugin {
  return {
    name: 'bot-files',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ kind, importer, path: wanted }) => {
        const found = kind === 'entry-point' ? entry.path : resolveImport(files, importer, wanted);
        return found === undefined
          ? { errors: [{ text: `cannot import "${wanted}": it is not among the bot's files` }] }
          : { path: found, namespace: NAMESPACE };
      });
      build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path: wanted }) => {
        const file = files.get(wanted) ?? entry;
        const loader = /\.json$/i.test(wanted) ? 'json' : /js$/i.test(wanted) ? 'js' : 'ts';
        return { contents: textOf(file) + (file === entry ? entryFooter : ''), loader };
      });
    },
  };
}

async function bundleIfModule(
  entry: BotFile,
  files: Files,
  entryPoints: readonly string[],
  isCommonJs: boolean,
) {
  const publishFrom = (holder: string) =>
    entryPoints
      .map(
        (name) =>
          `if (typeof ${holder}${name} === 'function') globalThis.${name} = ${holder}${name};`,
      )
      .join('');
  const { metafile, outputFiles } = await esbuild.build({
    ...COMMON,
    entryPoints: ['entry'],
    outfile: 'bundle.js',
    bundle: true,
    format: 'iife',
    write: false,
    metafile: true,
    // An entry point need not be exported, and a minifier exports it from a variable of another name.
    globalName: EXPORTS,
    footer: { js: `if (${EXPORTS}) { ${publishFrom(`${EXPORTS}.`)} }` },
    plugins: [botFilesOnly(entry, files, `\n;${publishFrom('')}`)],
  });
  if (!isCommonJs && metafile.inputs[`${NAMESPACE}:${entry.path}`]?.format !== 'esm')
    return undefined;
  const { code, map } = codeAndMapIn(outputFiles);
  return { code, map: map.replaceAll(`"${NAMESPACE}:`, '"') };
}

export function codeAndMapIn(outputs: readonly esbuild.OutputFile[]) {
  const text = (ending: string) => outputs.find((file) => file.path.endsWith(ending))?.text ?? '';
  return { code: text('.js'), map: text('.map') };
}

export function describeFailure(error: unknown): unknown {
  const first = (error as Partial<esbuild.BuildFailure>).errors?.[0];
  if (!first) return error;
  const { text, location } = first;
  if (!location) return new InputError(text);
  const file = location.file.replace(`${NAMESPACE}:`, '');
  return new InputError(
    `error in ${file}:${location.line}: ${text}\n  ${excerpt(location.lineText.trim())}`,
  );
}

/** A script keeps its globals. A module is bundled with its imports, and its entry points made global. */
export async function transpile(
  entry: BotFile,
  files: Files,
  entryPoints: readonly string[],
  isCommonJs: boolean,
): Promise<ProgramPart> {
  try {
    const { code, map } =
      (await bundleIfModule(entry, files, entryPoints, isCommonJs)) ??
      (await esbuild.transform(textOf(entry), { ...COMMON, loader: 'ts', sourcefile: entry.path }));
    return { path: entry.path, code, map };
  } catch (error) {
    throw describeFailure(error);
  }
}

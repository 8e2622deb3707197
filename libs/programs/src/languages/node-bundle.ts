import type { BotFile } from '@ludus/contracts';
import * as esbuild from 'esbuild';
import path from 'node:path/posix';
import { textOf } from '../bots/files.ts';
import { botFilesOnly, describeFailure } from '../bots/transpile.ts';

/** Packages and Node's own modules are left for Node to find, inside the sandbox. */
const packagesAtRunTime: esbuild.Plugin = {
  name: 'packages',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { external: true },
    );
  },
};

/** What a CommonJS file takes for granted, should it be bundled into a module. */
const COMMON_JS_GLOBALS = `{
  const file = (await import('node:url')).fileURLToPath(import.meta.url);
  globalThis.require = (await import('node:module')).createRequire(file);
  globalThis.__filename = file;
  globalThis.__dirname = require('node:path').dirname(file);
}`;

const PLACES_NAME = 'ludus:places';
const PLACE_WORDS = /__dirname|__filename|import\.meta|require\.resolve/;

/** Tells a module its place, from that of the bundle, which lies beside the main file. A key is a path in hex, since `define` takes only names. */
const PLACES = `import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
export const ludusPlaces = new Proxy({}, {
  get(known, key) {
    const filename = resolve(__dirname, Buffer.from(key.slice('at'.length), 'hex').toString());
    const meta = { filename, dirname: dirname(filename), url: pathToFileURL(filename).href };
    return (known[key] ??= { meta, require: createRequire(filename) });
  },
});`;

/** In a bundle, every module would otherwise take the bundle's place for its own. */
function ownPlaces(main: BotFile, files: ReadonlyMap<string, BotFile>): esbuild.Plugin {
  return {
    name: 'own-places',
    setup(build) {
      build.onResolve({ filter: /^ludus:places$/ }, () => ({
        path: PLACES_NAME,
        namespace: 'ludus',
        sideEffects: false,
      }));
      build.onLoad({ filter: /^/, namespace: 'ludus' }, () => ({ contents: PLACES }));
      build.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path: name }) => {
        const file = files.get(name);
        if (!file || file === main || !PLACE_WORDS.test(textOf(file))) return undefined;
        const relative = path.relative(path.dirname(main.path), name);
        const place = `ludusPlaces.at${Buffer.from(relative).toString('hex')}`;
        const { code } = await esbuild.transform(textOf(file), {
          loader: name.endsWith('js') ? 'js' : 'ts',
          sourcefile: name,
          sourcemap: 'inline',
          tsconfigRaw: {},
          define: {
            __dirname: `${place}.meta.dirname`,
            __filename: `${place}.meta.filename`,
            'import.meta': `${place}.meta`,
            'require.resolve': `${place}.require.resolve`,
          },
        });
        return { contents: code };
      });
    },
  };
}

async function bundleAs(format: 'cjs' | 'esm', main: BotFile, files: readonly BotFile[]) {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: ['entry'],
    bundle: true,
    format,
    platform: 'node',
    target: 'node18',
    tsconfigRaw: {},
    sourcemap: 'inline',
    sourcesContent: false,
    write: false,
    metafile: true,
    logLevel: 'silent',
    logOverride: { 'empty-import-meta': 'error' },
    banner: { js: format === 'esm' ? COMMON_JS_GLOBALS : '' },
    inject: [PLACES_NAME],
    plugins: [ownPlaces(main, byPath), packagesAtRunTime, botFilesOnly(main, byPath)],
  });
  return { format, bytes: outputFiles[0]?.contents ?? new Uint8Array(), metafile };
}

/** One file, so that CommonJS, modules and TypeScript mix whatever their extensions. */
export async function bundleForNode(main: BotFile, files: readonly BotFile[]) {
  // Only a module can have a top-level await or import.meta, and only CommonJS sloppy code.
  const { format, bytes, metafile } = await bundleAs('cjs', main, files)
    .catch(() => bundleAs('esm', main, files))
    .catch((error: unknown) => {
      throw describeFailure(error);
    });
  const byPath = new Map(files.map((file) => [file.path, file]));
  const needs = Object.entries(metafile.inputs).flatMap(([input, { imports }]) => {
    const importer = byPath.get(input.replace(/^\w+:/, '')) ?? main;
    const tried = textOf(importer).match(/\btry\s*\{[^}]*/g) ?? [];
    return imports
      .filter(({ external, kind }) => external && kind !== 'dynamic-import')
      .filter(({ path: name }) => name !== PLACES_NAME)
      .filter(({ path: name }) => !tried.some((block) => block.includes(name)))
      .map(({ path: name }) => name);
  });
  const extension = format === 'esm' ? 'mjs' : 'cjs';
  return { needs, file: { path: `${main.path}.bundle.${extension}`, bytes } };
}

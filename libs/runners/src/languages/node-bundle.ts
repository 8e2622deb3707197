import type { BotFile } from '@ludus/contracts';
import * as esbuild from 'esbuild';
import { textOf } from '../bots/text.ts';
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

async function bundleAs(format: 'cjs' | 'esm', main: BotFile, files: readonly BotFile[]) {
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
    plugins: [
      packagesAtRunTime,
      botFilesOnly(main, new Map(files.map((file) => [file.path, file]))),
    ],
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
      .filter(({ path: name }) => !tried.some((block) => block.includes(name)))
      .map(({ path: name }) => name);
  });
  const extension = format === 'esm' ? 'mjs' : 'cjs';
  return { needs, file: { path: `${main.path}.bundle.${extension}`, bytes } };
}

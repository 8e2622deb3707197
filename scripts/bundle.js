// Bundles the workspaces into dist/. What the root package.json depends on stays outside.

import * as esbuild from 'esbuild';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { writeDeclarations } from './bundle-types.js';
import { bundleWeb } from './bundle-web.js';
import { inCheckout } from './checkout.js';

const manifest = JSON.parse(readFileSync(inCheckout('package.json'), 'utf8'));

/** `import text from './file?raw'`, as Vite has it in the tests. */
const rawImports = {
  name: 'raw-imports',
  setup(build) {
    build.onResolve({ filter: /\?raw$/ }, ({ path: wanted, resolveDir }) => ({
      path: path.join(resolveDir, wanted.slice(0, -'?raw'.length)),
      suffix: '?raw',
    }));
    build.onLoad({ filter: /\.(js|ts|pl|sh|py|h|txt)$/ }, ({ path: file, suffix }) =>
      suffix === '?raw' ? { contents: readFileSync(file), loader: 'text' } : undefined,
    );
  },
};

/** NestJS injects by the types of parameters, which only TypeScript's own compiler records. */
const decoratorMetadata = {
  name: 'decorator-metadata',
  setup(build) {
    const compilerOptions = {
      target: 'es2023',
      module: 'preserve',
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
    };
    build.onLoad({ filter: /\.ts$/ }, ({ path: fileName }) => {
      const source = readFileSync(fileName, 'utf8');
      if (!source.includes("from '@nestjs/")) return undefined;
      return { contents: ts.transpileModule(source, { fileName, compilerOptions }).outputText };
    });
  },
};

// Not minified: some functions are sent into isolates as their source text.
const common = {
  absWorkingDir: inCheckout(),
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
  define: { LUDUS_BUNDLE_URL: 'import.meta.url', LUDUS_VERSION: JSON.stringify(manifest.version) },
  banner: {
    js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
  },
  plugins: [rawImports, decoratorMetadata],
  logLevel: 'warning',
};

for (const stale of ['dist', 'node_modules/.cache/ludus'])
  rmSync(inCheckout(stale), { recursive: true, force: true });
await Promise.all([
  // Split, so that a command loads only what it uses: `ludus run` never loads NestJS.
  esbuild.build({ ...common, splitting: true, entryPoints: { ludus: 'services/cli/src/main.ts' } }),
  esbuild.build({
    ...common,
    splitting: true,
    entryPoints: {
      packer: 'services/coordinator/src/bots/packer-main.ts',
      'packer-watchdog': 'services/coordinator/src/bots/packer-watchdog.ts',
    },
    chunkNames: 'packer-[hash]',
  }),
  esbuild.build({
    ...common,
    entryPoints: {
      'isolate-host': 'libs/runners/src/isolate/host/main.ts',
      'isolate-watchdog': 'libs/runners/src/isolate/host/watchdog.ts',
    },
  }),
  // What `import … from 'ludus'` gives. Built apart, so that the command is not cut into more chunks.
  esbuild.build({
    ...common,
    splitting: true,
    entryPoints: { library: 'libs/ludus/src/published.ts' },
    chunkNames: 'library-[hash]',
  }),
  bundleWeb([rawImports]),
]).catch(() => process.exit(1));
writeDeclarations();

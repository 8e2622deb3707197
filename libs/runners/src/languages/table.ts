import type { LanguageName } from '@ludus/contracts';
import type { Language } from './language.ts';

const interpreted = (program: string): Pick<Language, 'plan' | 'launch'> => ({
  plan: ({ files }) => ({ files, script: undefined }),
  launch: ({
    manifest: {
      files: [main = ''],
    },
  }) => ({ command: [program, `./${main}`], alias: `./${main}` }),
});

const compiled = (script: string): Pick<Language, 'plan' | 'launch'> => ({
  plan: ({ files }) => ({ files, script }),
  launch: () => ({ command: ['./bot'], alias: './bot' }),
});

const node: Language = {
  toolchain: {
    programs: ['node'],
    locate: [process.execPath, '-p', 'path.resolve(process.execPath, "../..")'],
    debianPackages: 'nodejs',
  },
  image: { name: 'node:24-slim' },
  ...interpreted('node'),
};

const GCC = { name: 'gcc:14' };

export const LANGUAGE_TABLE: Readonly<Record<LanguageName, Language>> = {
  javascript: node,
  typescript: node,
  python: {
    toolchain: {
      programs: ['python3'],
      locate: ['python3', '-I', '-c', 'import sys; print(sys.prefix); print(sys.base_prefix)'],
      parts: ['pyvenv.cfg'],
      debianPackages: 'python3 python3-flask python3-numpy',
    },
    image: { name: 'python:3.13-slim', extra: 'RUN pip install --no-cache-dir flask numpy' },
    environment: { PYTHONUNBUFFERED: '1', PYTHONHASHSEED: '0', OPENBLAS_NUM_THREADS: '1' },
    ...interpreted('python3'),
  },
  c: {
    toolchain: { programs: ['cc'], debianPackages: 'gcc libc6-dev' },
    image: GCC,
    ...compiled('cc -O2 -o bot *.c -lm'),
  },
  cpp: {
    toolchain: { programs: ['c++'], debianPackages: 'g++' },
    image: GCC,
    ...compiled('c++ -O2 -o bot *.cpp'),
  },
  java: {
    toolchain: {
      programs: ['javac', 'java'],
      parts: ['conf', 'release'],
      debianPackages: 'default-jdk-headless',
    },
    image: { name: 'eclipse-temurin:21-jdk' },
    ...interpreted('java'),
  },
  rust: {
    toolchain: {
      programs: ['rustc', 'cc'],
      locate: ['rustc', '--print', 'sysroot'],
      debianPackages: 'rustc cargo',
    },
    image: { name: 'rust:1-slim' },
    ...compiled('rustc -O -o bot *.rs'),
  },
  go: {
    toolchain: {
      programs: ['go'],
      locate: ['go', 'env', 'GOROOT'],
      parts: ['pkg', 'src', 'go.env', 'VERSION'],
      debianPackages: 'golang-go',
    },
    image: { name: 'golang:1' },
    ...compiled('go build -o bot *.go'),
  },
  make: {
    toolchain: { programs: ['make', 'cc'], debianPackages: 'make gcc g++' },
    image: GCC,
    ...compiled('make'),
  },
  executable: {
    toolchain: { programs: ['sh'], debianPackages: 'dash' },
    image: GCC,
    ...interpreted('env'),
  },
};

import type { LanguageName } from '@ludus/contracts';
import { cFamily } from './c-family.ts';
import { executable } from './executable.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import type { Language } from './recipe.ts';
import { make } from './make.ts';
import { node } from './node.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

const NODE: Language = {
  toolchain: {
    programs: ['node'],
    locate: [process.execPath, '-p', 'path.resolve(process.execPath, "../..")'],
    debianPackages: 'nodejs',
  },
  image: { name: 'node:26-slim' },
  recipe: node,
};

const GCC = { name: 'gcc:14' };

export const LANGUAGE_TABLE: Readonly<Record<LanguageName, Language>> = {
  javascript: NODE,
  typescript: NODE,
  python: {
    toolchain: {
      programs: ['python3'],
      locate: ['python3', '-I', '-c', 'import sys; print(sys.prefix); print(sys.base_prefix)'],
      parts: ['pyvenv.cfg'],
      debianPackages: 'python3 python3-flask python3-numpy',
    },
    image: { name: 'python:3.13-slim', extra: 'RUN pip install --no-cache-dir flask numpy' },
    environment: {
      PYTHONUNBUFFERED: '1',
      PYTHONHASHSEED: '0',
      OPENBLAS_NUM_THREADS: '1',
      OMP_NUM_THREADS: '1',
    },
    recipe: python,
  },
  c: {
    toolchain: { programs: ['cc'], debianPackages: 'gcc libc6-dev' },
    image: GCC,
    recipe: cFamily,
  },
  cpp: {
    toolchain: { programs: ['c++', 'cc'], debianPackages: 'g++' },
    image: GCC,
    recipe: cFamily,
  },
  java: {
    toolchain: {
      programs: ['javac', 'java'],
      parts: ['conf', 'release'],
      debianPackages: 'default-jdk-headless',
    },
    image: { name: 'eclipse-temurin:21-jdk' },
    environment: { MALLOC_ARENA_MAX: '2' },
    recipe: java,
  },
  rust: {
    toolchain: {
      programs: ['rustc', 'cc'],
      locate: ['rustc', '--print', 'sysroot'],
      debianPackages: 'rustc cargo',
    },
    image: { name: 'rust:1-slim' },
    recipe: rust,
  },
  go: {
    toolchain: {
      programs: ['go'],
      locate: ['go', 'env', 'GOROOT'],
      parts: ['pkg', 'src', 'go.env', 'VERSION'],
      debianPackages: 'golang-go',
    },
    image: { name: 'golang:1' },
    environment: { GOMAXPROCS: '1' },
    recipe: go,
  },
  make: {
    toolchain: { programs: ['make', 'cc'], debianPackages: 'make gcc g++' },
    image: GCC,
    recipe: make,
  },
  executable: {
    toolchain: { programs: ['sh'], debianPackages: 'dash' },
    image: GCC,
    recipe: executable,
  },
};

/** Languages that share one, such as C and C++, may be mixed in a bot. */
export const recipeOf = (language: LanguageName) => LANGUAGE_TABLE[language].recipe;

export const imageSetting = (language: LanguageName) => `LUDUS_IMAGE_${language.toUpperCase()}`;

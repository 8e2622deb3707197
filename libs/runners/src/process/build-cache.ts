// Each build has a folder, named by its key. Beside the build itself is an empty file for each package that it
// was made or used for, since versions that differ only in their parameters share one.

import type { BotFile } from '@ludus/contracts';
import { decode, encode } from '@msgpack/msgpack';
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';

const MAX_BYTES = 2 ** 30;
const BUILD_FILE = 'build';
const WHOLLY = { recursive: true, force: true };

const isHash = (name: string) => /^[0-9a-f]{64}$/.test(name);

export interface Build {
  readonly files: readonly BotFile[];
  readonly output: string;
}

/** Says which of these packages were erased with their bots. */
export type FindErased = (hashes: string[]) => Promise<readonly string[]>;

/** The names of keys or packages. All else in the folder may be a user's, as under `--data .`, and is left alone. */
async function hashesIn(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).filter(isHash);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return [];
    throw error;
  }
}

/** Builds kept between runs. All can be made again, so a folder that fails is as good as an empty one. */
export class BuildCache {
  constructor(private readonly folder: string | undefined) {}

  async read(key: string, packageHash: string): Promise<Build | undefined> {
    if (this.folder === undefined) return undefined;
    const file = path.join(this.folder, key, BUILD_FILE);
    try {
      const build = decode(await readFile(file)) as Build;
      await writeFile(path.join(this.folder, key, packageHash), '');
      await utimes(file, new Date(), new Date());
      return build;
    } catch {
      return undefined;
    }
  }

  async write(key: string, packageHash: string, build: Build): Promise<void> {
    const { folder } = this;
    if (folder === undefined) return;
    const own = path.join(folder, key);
    try {
      if ((await stat(own).catch(() => undefined))?.isFile()) await rm(own);
      const created = await mkdir(own, { recursive: true });
      // Only in a folder of our own making, which holds nothing of the user's.
      if ((created ?? own) !== own) await writeFile(path.join(folder, '.gitignore'), '*\n');
      // First, so that no byte of a build is ever on disk without its package's name.
      await writeFile(path.join(own, packageHash), '');
      const draft = path.join(own, randomUUID());
      await writeFile(draft, encode(build));
      await rename(draft, path.join(own, BUILD_FILE));
      await prune(folder);
    } catch {
      // It is built again by the next run.
    }
  }

  /** Removes each build that only erased packages have, and those of releases that did not say whose they were. */
  async discardErased(findErased: FindErased): Promise<void> {
    const { folder } = this;
    if (folder === undefined) return;
    const builds = new Map<string, string[]>();
    for (const key of await hashesIn(folder)) {
      const own = path.join(folder, key);
      builds.set(own, await hashesIn(own));
    }
    const hashes = [...new Set([...builds.values()].flat())];
    const erased = new Set(hashes.length > 0 ? await findErased(hashes) : []);
    for (const [own, packages] of builds) {
      const gone = packages.filter((hash) => erased.has(hash));
      if (gone.length === packages.length) await rm(own, WHOLLY);
      else for (const hash of gone) await rm(path.join(own, hash), WHOLLY);
    }
  }
}

/** The least recently used go first. */
async function prune(folder: string): Promise<void> {
  const builds = [];
  for (const key of await hashesIn(folder)) {
    const own = path.join(folder, key);
    const stats = await stat(path.join(own, BUILD_FILE)).catch(() => stat(own));
    builds.push({ own, stats });
  }
  let bytes = 0;
  for (const { own, stats } of builds.sort(
    (one, other) => other.stats.mtimeMs - one.stats.mtimeMs,
  )) {
    if ((bytes += stats.size) > MAX_BYTES) await rm(own, WHOLLY);
  }
}

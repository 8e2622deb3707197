import type { BotFile } from '@ludus/contracts';
import { decode, encode } from '@msgpack/msgpack';
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';

const MAX_BYTES = 2 ** 30;

export interface Build {
  readonly files: readonly BotFile[];
  readonly output: string;
}

/** Builds kept between runs. All can be made again, so a folder that fails is as good as an empty one. */
export class BuildCache {
  constructor(private readonly folder: string | undefined) {}

  async read(key: string): Promise<Build | undefined> {
    if (this.folder === undefined) return undefined;
    const file = path.join(this.folder, key);
    try {
      const build = decode(await readFile(file)) as Build;
      await utimes(file, new Date(), new Date());
      return build;
    } catch {
      return undefined;
    }
  }

  async write(key: string, build: Build): Promise<void> {
    const { folder } = this;
    if (folder === undefined) return;
    try {
      await mkdir(folder, { recursive: true });
      const draft = path.join(folder, randomUUID());
      await writeFile(draft, encode(build));
      await rename(draft, path.join(folder, key));
      await prune(folder);
    } catch {
      // It is built again by the next run.
    }
  }
}

/** The least recently used go first. */
async function prune(folder: string): Promise<void> {
  const files = await Promise.all(
    (await readdir(folder)).map(async (name) => ({
      name,
      stats: await stat(path.join(folder, name)),
    })),
  );
  let bytes = 0;
  for (const { name, stats } of files.sort(
    (one, other) => other.stats.mtimeMs - one.stats.mtimeMs,
  )) {
    if ((bytes += stats.size) > MAX_BYTES) await rm(path.join(folder, name), { force: true });
  }
}

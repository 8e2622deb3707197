import type { BotFile } from '@ludus/contracts';
import { isProgram } from '@ludus/programs';
import { rmSync } from 'node:fs';
import { chmod, mkdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ownName, sweep } from './leftovers.ts';

const WHOLLY = { recursive: true, force: true };

const inUse = new Set<string>();
// For an exit that skips the orderly way, as when the reader of our output has gone.
process.on('exit', () => {
  for (const folder of inUse) {
    try {
      rmSync(folder, WHOLLY);
    } catch {
      // The next run sweeps it up.
    }
  }
});

export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, WHOLLY).catch(() => undefined);
  inUse.delete(folder);
}

export const sweepCellFolders = () => sweep(tmpdir(), removeFolder);

/** A new private folder, with the bot's files under `bot`. Modes are set whatever the umask. */
export async function makeCellFolder(
  files: readonly BotFile[],
): Promise<{ root: string; bot: string }> {
  const root = path.join(tmpdir(), ownName());
  const bot = path.join(root, 'bot');
  const made = new Set([root]);
  const makeFolder = async (folder: string) => {
    if (made.has(folder)) return;
    await makeFolder(path.dirname(folder));
    await mkdir(folder);
    await chmod(folder, 0o755);
    made.add(folder);
  };
  await mkdir(root, { mode: 0o700 });
  inUse.add(root);
  try {
    await makeFolder(bot);
    for (const file of files) {
      const target = path.join(bot, file.path);
      await makeFolder(path.dirname(target));
      await writeFile(target, file.bytes, { flag: 'wx' });
      await chmod(target, isProgram(file) ? 0o755 : 0o644);
    }
  } catch (error) {
    await removeFolder(root);
    throw error;
  }
  return { root, bot };
}

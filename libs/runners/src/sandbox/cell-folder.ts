import type { BotFile } from '@ludus/contracts';
import { chmod, mkdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ownName, sweep } from './leftovers.ts';
import { isProgram } from './sandbox.ts';

export const removeFolder = (folder: string) =>
  rm(folder, { recursive: true, force: true }).catch(() => undefined);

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

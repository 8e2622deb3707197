import { spawn } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import which from 'which';
import { makeCellFolder, removeFolder, sweepCellFolders } from './cell-folder.ts';
import { cellOf, type Found } from './sandbox.ts';
import { HostToolchains } from './host-toolchains.ts';

/** Bots as plain processes with the user's own rights: metered, but not confined. */
export async function findNone(): Promise<Found> {
  if ((await which('perl', { nothrow: true })) === null)
    return { problem: 'perl is not installed' };
  await sweepCellFolders();
  const toolchains = new HostToolchains();
  return {
    name: 'none',
    description: 'CPU time and memory are watched, but bots can do all that you can',
    gap: undefined,
    lacks: (language) => toolchains.lacks(language),
    prepare: async (language) => (await toolchains.get(language)).stamp,

    async open({ language, files, command: [program, ...args] }) {
      const toolchain = await toolchains.get(language);
      const { root, bot } = await makeCellFolder(files);
      const scratch = path.join(root, 'scratch');
      await mkdir(scratch);
      const child = spawn(program, args, {
        cwd: '/',
        env: { PATH: `${toolchain.path}:${process.env.PATH ?? ''}` },
        detached: true,
      });
      // Left to notice the end of its stdin, since only it can end the bot. The bot may have stopped it.
      const cell = cellOf(
        child,
        () => child.kill('SIGCONT'),
        () => removeFolder(root).then(() => false),
      );
      return { ...cell, folders: { bot, scratch }, unlimited: ['memory'] };
    },
  };
}

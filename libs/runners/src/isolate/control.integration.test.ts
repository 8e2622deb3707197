import { IDLER, fruitbots, pack } from '#test/arena.ts';
import { conditionsFor } from '#test/games.ts';
import { compileProgram, unpackBot } from '@ludus/programs';
import { execFileSync } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { findLauncher } from './launcher.ts';
import { IsolateSlot } from './slot.ts';

/** From Node 26 on, each V8 isolate's room for code counts as data. A host has two isolates, and each bot one. */
const CODE_MB = parseInt(process.versions.node) >= 26 ? 4 * 512 : 0;

/** Stands for a machine that refuses memory for a reason which Ludus's own limits do not show. */
async function slotWithData(mb) {
  const plain = await findLauncher('none');
  const launch = () => {
    const host = plain.launch();
    execFileSync('prlimit', [`--pid=${host.pid}`, `--data=${(mb + CODE_MB) * 2 ** 20}`]);
    return host;
  };
  const slot = new IsolateSlot({ ...plain, launch }, () => undefined);
  onTestFinished(() => slot.close());
  return slot;
}

it.runIf(process.platform === 'linux').each([
  ['a buffer', 'new Uint8Array(6e8)'],
  ['its heap', 'Array.from({ length: 600 }, () => new Array(1e5).fill(0.5))'],
])('blames no bot to which the machine refuses %s within its limit', async (_what, taking) => {
  const bots = [`function new_game() { globalThis.kept = ${taking}; } ${IDLER}`, IDLER];
  const programs = await Promise.all(
    bots.map(async (bot) => compileProgram(fruitbots, unpackBot((await pack(bot)).bytes))),
  );
  const conditions = conditionsFor({ game: 'fruitbots', memoryMb: 1024, moveMs: 20_000 });
  const slot = await slotWithData(400);
  const range = { conditions, programs, seed: 1, first: 0, end: 1 };
  await expect(slot.play(range, new AbortController().signal)).rejects.toThrow(
    'this machine cannot give an isolate its 1024 MB',
  );
});

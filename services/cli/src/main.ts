// filler_vm has the original's own flags and exit statuses, and scripts start it once for each game,
// so it loads nothing of the other commands.

import { argv, env } from 'node:process';

const [command, ...words] = argv.slice(2);
/** Only a guess, since the arguments have yet to be read. A wrong one costs a little time. */
const willNeedHost =
  ['run', 'compare', 'tune'].includes(command ?? '') &&
  !env.LUDUS_SERVER &&
  env.LUDUS_SANDBOX !== 'none' &&
  !words.some((word) => /^(--server|--help|(--sandbox=)?none$)/.test(word));

if (command === 'filler-vm') {
  const { fillerVm } = await import('./commands/filler-vm/index.ts');
  process.exitCode = await fillerVm(words);
} else {
  if (willNeedHost) await (await import('@ludus/runners/launcher')).startHostEarly();
  const { runProgram } = await import('./program.ts');
  await runProgram();
}
// A client that is still trying to reconnect must not keep a finished command alive.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
);
process.exit();

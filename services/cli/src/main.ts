// filler_vm has the original's own flags and exit statuses, and scripts start it once for each game,
// so it loads nothing of the other commands.

import { argv } from 'node:process';

const [command, ...words] = argv.slice(2);
if (command === 'filler-vm') {
  const { fillerVm } = await import('./filler-vm/index.ts');
  process.exitCode = await fillerVm(words);
} else {
  const { runProgram } = await import('./run-program.ts');
  await runProgram();
}
// A client that is still trying to reconnect must not keep a finished command alive.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
);
process.exit();

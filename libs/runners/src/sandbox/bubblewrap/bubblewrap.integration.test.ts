// What other machines' bubblewrap does. ../sandboxes.integration.test.ts has the misbehaving bots.

import { tempFolder } from '#test/files.ts';
import { perlBot, processArena, sandboxWorks } from '#test/processes.ts';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import which from 'which';
import { adviceOn } from './advice.ts';
import { jail } from './jail.ts';

const SETUP = { LUDUS_SANDBOX: 'bubblewrap' };
const works = await sandboxWorks(SETUP);

/** The machine's bubblewrap, made to know no `--size`, as before 0.7. */
const withoutSizeOption = (bwrap) => `#!/usr/bin/env perl
if ($ARGV[0] eq '--help') { print grep { !/--size/ } \`${bwrap} --help\`; exit }
if ($ARGV[0] eq '--args') { open my $pipe, '<&=', $ARGV[1]; local $/; splice @ARGV, 0, 2, split /\\0/, <$pipe> }
die "bwrap: Unknown option --size\\n" if grep { $_ eq '--size' } @ARGV;
exec '${bwrap}', @ARGV;
`;

it.runIf(works)('limits scratch space under a bubblewrap that cannot size a tmpfs', async () => {
  const folder = tempFolder({ bwrap: withoutSizeOption(which.sync('bwrap')) });
  for (const file of [path.dirname(folder), folder, `${folder}/bwrap`]) chmodSync(file, 0o755);
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  const { arena, play } = processArena(SETUP);
  onTestFinished(() => vi.unstubAllEnvs() && arena.close());

  const filling = `for my $folder ('/tmp', '/dev/shm') {
    open my $file, '>', "$folder/big"; my $mb = 0;
    $mb++ while $mb < 40 && syswrite($file, 'x' x 2**20) == 2**20;
    print STDERR "$mb ";
  }
  print STDERR \`grep CapPrm /proc/self/status\``;
  const [{ mine }] = await play([perlBot('', filling), perlBot()], { scratchMb: 4 });
  expect(mine).toMatchObject({ fault: null, log: '4 8 CapPrm:\t0000000000000000\n' });
});

it.runIf(works).each([
  ['a private folder', 0o700, 0o755],
  ['the temporary folder, for a bot in a private one', 0o755, 0o700],
])('runs a bubblewrap that is installed in %s', async (_, bwrapMode, botMode) => {
  const [tools, home] = [tempFolder(), tempFolder({ note: 'hello' })];
  copyFileSync(which.sync('bwrap'), `${tools}/bwrap`);
  chmodSync(path.dirname(tools), 0o755);
  chmodSync(tools, bwrapMode);
  chmodSync(home, botMode);
  chmodSync(`${home}/note`, 0o644);
  const jailed = jail(`${tools}/bwrap`, {
    binds: [{ source: `${home}/note`, target: '/note' }],
    options: [],
    environment: { PATH: '/usr/bin:/bin' },
    command: ['sh', '-c', 'id -u; cat /note'],
    pipes: 3,
  });
  const { child } = jailed;
  jailed.release();
  const seen = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  expect(seen).toEqual(['65534\nhello', '', [0, null]]);
});

describe.runIf(works).each([
  ['that anyone can reach', 0o755],
  ['in a private folder', 0o700],
])('a sandbox with files %s', (_, mode) => {
  function start(...command) {
    const home = tempFolder({ note: '' });
    chmodSync(path.dirname(home), 0o755);
    chmodSync(home, mode);
    const { child, release } = jail(which.sync('bwrap'), {
      binds: [{ source: `${home}/note`, target: '/note' }],
      // So bubblewrap ties the command to its life before it starts it.
      options: ['--as-pid-1'],
      environment: { PATH: '/usr/bin:/bin' },
      command,
      pipes: 3,
    });
    release();
    return child;
  }

  // Each of its processes holds the pipes, so 'close' comes only once all have gone.
  it('ends with its first process, even if it reads no input and Ludus is not there to help', async () => {
    const child = start('sh', '-c', 'echo started; exec sleep 300');
    await once(child.stdout, 'data');
    child.removeAllListeners('exit').kill('SIGKILL');
    expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
  });

  it('ends if it is killed at any moment of its start', async () => {
    for (let micros = 0; micros < 6000; micros += 100) {
      const child = start('cat');
      await nextTurn();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, micros / 1000);
      child.kill('SIGKILL');
      child.stdin.destroy();
      expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
    }
  });
});

describe('the advice on a bubblewrap that is denied its namespace', () => {
  const DENIALS = [
    'bwrap: setting up uid map: Permission denied',
    'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted',
  ];
  const folder = realpathSync(tempFolder({ on: '1\n', off: '0\n', 'real/bwrap': '' }));
  symlinkSync('real', `${folder}/linked`);
  const advise = (complaint, setting) =>
    adviceOn(complaint, `${folder}/linked/bwrap`, `${folder}/${setting}`);

  it.each(DENIALS)("is a profile for the program's real path under AppArmor: %s", (complaint) => {
    const [, printing] = /: (echo .*) \| sudo tee (\S+) && sudo apparmor_parser -r \2$/.exec(
      advise(complaint, 'on'),
    );
    expect(execFileSync('sh', ['-c', printing], { encoding: 'utf8' })).toBe(
      `abi <abi/4.0>, profile bwrap ${folder}/real/bwrap flags=(unconfined) { userns, }\n`,
    );
  });

  it.each(['off', 'absent'])('has no profile where the restriction is %s', (setting) => {
    expect(advise(DENIALS[0], setting)).toMatch(/^It needs user namespaces/);
  });
});

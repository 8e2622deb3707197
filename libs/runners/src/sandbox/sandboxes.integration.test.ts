import { tempFolder } from '#test/files.ts';
import { CONFINEMENTS, perlBot, processArena, workingSetups } from '#test/processes.ts';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:net';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, it, vi } from 'vitest';
import { findNone } from './none.ts';

const available = await workingSetups(CONFINEMENTS);
const LIMITS = { moveMs: 100, firstMoveMs: 1000, memoryMb: 64, scratchMb: 8, threads: 16 };
const PLAIN = perlBot();
const onSecondTurn = (code) => perlBot(`if ($turn == 2) { ${code} }`);
const totalMs = ({ cpuMicros }) => cpuMicros.reduce((sum, micros) => sum + micros, 0) / 1000;

vi.stubEnv('WORKER_SECRET', 'hunter2');

it('refuses a bot that asks for another sandbox than the one chosen', async ({ expect }) => {
  const { arena, check } = processArena({ LUDUS_SANDBOX: 'docker' });
  await expect(check({ bot: PLAIN, 'bot.yaml': 'runner: bubblewrap' })).rejects.toThrow(
    'asks for the runner bubblewrap, but --sandbox is docker',
  );
  await arena.close();
});

it('closes a cell without a sandbox whose first process has been stopped', async ({ expect }) => {
  const stopped =
    'fork or do { kill STOP => getppid; print "stopped"; exit }; <STDIN>; warn "ended\\n"';
  const none = await findNone();
  const cell = await none.open({
    language: 'executable',
    files: [],
    command: ['perl', '-e', stopped],
  });
  await once(cell.output, 'data');
  expect(await cell.close()).toMatchObject({ complaint: 'ended\n' });
});

describe.concurrent.each(available)('$title', (setup) => {
  const { arena, play, check } = processArena(setup);
  afterAll(() => arena.close());

  it.for([
    ['loops', '1 while 1', 'timeout', 'more than its 100 ms'],
    ['loops in a child', 'if (!fork) { 1 while 1 } sleep 99', 'timeout', 'its 100 ms'],
    ['does not flush', '$| = 0', 'timeout', 'waits for input when its answer is due'],
    ['sleeps', 'sleep 99', 'timeout', 'idle'],
    ['forks without end', 'fork while 1', 'timeout', 'its 100 ms'],
    ['floods stdout', 'print "1" x 65536 while 1', 'illegal', 'longer than 1024 KB'],
    ['floods stdout with lines', 'print "spam\\n" while 1', 'illegal', 'spam'],
    ['sends half a line', 'print "4"; <STDIN>', 'timeout', 'after "4" with no newline'],
    [
      'exits early',
      'warn "fatal error: bored\\n"; exit 3',
      'crash',
      'status 3: fatal error: bored',
    ],
    ['exits and leaves a child its stdout', 'exit if fork; sleep 99', 'crash', 'status 0'],
    ['crashes', 'kill "SEGV", $$', 'crash', 'segmentation fault'],
  ])('a bot that %s loses alone', async ([, code, kind, words], { expect }) => {
    const [{ mine, theirs }] = await play([onSecondTurn(code), PLAIN], LIMITS);
    expect(mine).toMatchObject({ rank: 2, fault: { kind, turn: 3 } });
    expect(mine.fault.message).toContain(words);
    expect(theirs).toMatchObject({ rank: 1, fault: null });
  });

  it('a bot that hoards memory, in one process or several, loses alone', async ({ expect }) => {
    const hoards = [
      'push @hoard, "x" x 2**20 while 1',
      'fork; fork; $hoard .= "x" x 2**20 for 1 .. 30; wait; nap 0.5',
    ];
    for (const hoard of hoards) {
      const [{ mine, theirs }] = await play(
        [onSecondTurn(`my $n = 2**20; ${hoard.replaceAll('2**20', '$n')}; exit`), PLAIN],
        { ...LIMITS, moveMs: 5000 },
      );
      expect([mine.fault?.kind, theirs.fault]).toEqual(['memory', null]);
    }
  });

  it('holds a bot to its disk, threads and log, and wipes what it leaves', async ({ expect }) => {
    const look =
      'print STDERR "found:", join(",", glob("/tmp/* /dev/shm/* *"), `cat notes`, grep { /^\\/proc\\/\\d+$/ } glob "/proc/*"), "\\n"';
    const litter = `
      open my $notes, '>>', 'notes'; print $notes 'more'; close $notes;
      open my $shared, '>', '/dev/shm/note'; mkdir '/tmp/locked'; open my $file, '>', '/tmp/locked/big'; chmod 0, '/tmp/locked';
      my $mb = 0; $mb++ while $mb < 100 && syswrite($file, 'x' x 2**20) == 2**20;
      my $children = 0;
      while ($children < 100 && defined(my $pid = fork)) { if (!$pid) { POSIX::setsid(); sleep 99; exit } $children++ }
      print STDERR "disk $mb children $children\\n"`;
    const bot = { bot: perlBot(`if ($turn == 1) { ${litter} }`, look), notes: 'shipped' };
    const matches = await play([bot, PLAIN], { ...LIMITS, count: 2 });
    for (const { mine } of matches) {
      const [, found, disk, children] = /^found:(.*)\ndisk (\d+) children (\d+)\n$/.exec(mine.log);
      expect(found).toMatch(/^\/tmp\/work,bot,notes,shipped,\/proc\/1,\/proc\/\d+$/);
      expect(Number(disk)).toBeOneOf([7, 8]);
      expect(Number(children)).toBeOneOf([15, 16, 17]);
      expect(mine.fault).toBeNull();
    }

    const chatty = perlBot('print STDERR "x" x 2**21, "turn $turn\\n" if $turn < 3', '$tell = 1');
    const [{ mine }] = await play([chatty, PLAIN], { ...LIMITS, moveMs: 1000 });
    expect(mine.fault).toBeNull();
    expect(mine.log).toHaveLength(64 * 1024);
    expect(mine.log).toMatch(/xturn 2\nheard 20\d\n$/);
  });

  it('lets a bot write to no file system that a wipe leaves out', async ({ expect }) => {
    const probing = `my %folders = map { (split)[4] => 1 } \`cat /proc/self/mountinfo\`;
      print STDERR join ' ', grep { open my $file, '>', "$_/note" } sort keys %folders`;
    const [{ mine }] = await play([perlBot('', probing), PLAIN], LIMITS);
    expect(mine.log).toMatch(/^(\/dev\/mqueue )?\/dev\/shm \/tmp$/);
  });

  it('shows a bot no network, files, secrets, opponent or supervisor', async ({ expect }) => {
    let connections = 0;
    const server = createServer((socket) => socket.destroy(void connections++)).listen(
      0,
      '127.0.0.1',
    );
    await once(server, 'listening');
    const secret = path.join(tempFolder({ secret: 'hunter2' }), 'secret');
    for (let at = secret; at.length > tmpdir().length; at = path.dirname(at)) chmodSync(at, 0o755);
    const spy = onSecondTurn(`
      use Socket; socket my $socket, PF_INET, SOCK_STREAM, 0;
      my %can = (
        connect => connect($socket, sockaddr_in(${server.address().port}, INADDR_LOOPBACK)),
        secret => -e '${secret}', checkout => -e '${import.meta.filename}', environment => exists $ENV{WORKER_SECRET},
        opponent => scalar(grep { $_ != 1 && $_ != $$ } map { /(\\d+)$/ } glob '/proc/[0-9]*'),
        supervisor => (open(my $memory, '<', '/proc/1/mem') || open(my $pipe, '>', '/proc/1/fd/1')) ? 1 : 0,
        rewrite => open(my $self, '>>', '/bot/bot') ? 1 : 0, root => mkdir('/mine') || mkdir('/dev/mine') || 0,
        renice => setpriority(0, 1, 19) ? 1 : 0, ipc => defined shmget(1, 4096, 01600),
        write => open(my $own, '>', 'own') ? 1 : 0);
      kill $_, 1 for 'STOP', 'TERM', 'KILL';
      print STDERR join ',', grep { $can{$_} } sort keys %can`);
    const [{ mine, theirs }] = await play([spy, PLAIN], LIMITS);
    server.close();
    expect([mine.log, mine.fault, theirs.fault, connections]).toEqual(['write', null, null, 0]);
  });

  it('lets a bot leave nothing in the connections of its own loopback', async ({ expect }) => {
    const connecting = `use IO::Socket::INET;
      print STDERR scalar(() = \`cat /proc/net/tcp\`) - 1;
      my $server = IO::Socket::INET->new(Listen => 1, LocalAddr => '127.0.0.1');
      my $client = IO::Socket::INET->new('127.0.0.1:' . $server->sockport) or die;
      $server->accept->close`;
    const matches = await play([perlBot('', connecting), PLAIN], { ...LIMITS, count: 2 });
    expect(matches.map(({ mine }) => [mine.log, mine.fault])).toEqual([
      ['0', null],
      ['0', null],
    ]);
  });

  it('charges what children compute, and gives nothing for thinking out of turn', async ({
    expect,
  }) => {
    // Nobody waits for this child, so its time is added to no parent's.
    const delegating = onSecondTurn('$SIG{CHLD} = "IGNORE"; if (!fork) { burn 0.2; exit } wait');
    const [{ mine }] = await play([delegating, PLAIN], { ...LIMITS, moveMs: 1000 });
    expect(mine.cpuMicros[3]).toBeGreaterThan(120_000);

    // Its child computes for ever, and it logs how much that has come to.
    const pondering = perlBot(
      `nap 0.1 if $turn == 2;
       if ($turn == 3) { open my $stat, '<', "/proc/$child/schedstat"; print STDERR <$stat> / 1e6; kill 'KILL', $child }`,
      '$child = fork or do { 1 while 1 }',
    );
    const [match] = await play([pondering, perlBot('nap 0.5 if $turn < 3')], {
      ...LIMITS,
      moveMs: 400,
    });
    expect(match.mine.fault).toBeNull();
    expect(Number(match.mine.log)).toBeGreaterThan(0);
    expect(Number(match.mine.log)).toBeLessThanOrEqual(totalMs(match.mine));
  });

  it('builds with no more rights than a match has, and stops a build at its limit', async ({
    expect,
  }) => {
    const output = await check({
      bot: PLAIN,
      'bot.yaml': `run: ./bot\nbuild: id -u; ls ${import.meta.dirname} || echo hidden`,
    });
    expect(output).toMatch(/^65534\n.*\nhidden\n$/);

    const strict = processArena({ ...setup, LUDUS_BUILD_SECONDS: '1' });
    await expect(
      strict.check({ bot: PLAIN, 'bot.yaml': 'run: ./bot\nbuild: "while :; do :; done"' }),
    ).rejects.toThrow('more than 1 s of CPU time');
    await strict.arena.close();
  });
});

describe.each(available.filter((setup) => !setup.LUDUS_CGROUP))(
  '$title, on a busy machine',
  (setup) => {
    it('times no bot out that uses half its time, and plays the same moves', async ({
      expect,
      onTestFinished,
    }) => {
      const { arena, play, doubts } = processArena(setup);
      onTestFinished(() => arena.close());
      const bots = [perlBot('burn 0.05 if $turn < 4'), PLAIN];
      const [alone] = await play(bots, LIMITS);
      const crowd = await Promise.all(
        Array.from({ length: 4 * availableParallelism() }, () => play(bots, LIMITS)),
      );
      expect(alone.mine).toMatchObject({ fault: null });
      expect(totalMs(alone.mine)).toBeGreaterThan(100);
      expect(crowd.map(([{ result }]) => result)).toEqual(crowd.map(() => alone.result));
      expect(doubts).toEqual([]);
    });
  },
);

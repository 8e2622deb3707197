// The limits are the same with and without cgroups, for bots that hide their work from /proc.

import { tempFolder } from '#test/files.ts';
import {
  perlBot,
  processArena,
  CONFINEMENTS,
  UNDER_BUBBLEWRAP,
  workingSetups,
} from '#test/processes.ts';
import { afterAll, describe, it } from 'vitest';
import SOURCE from './evasions.fixture.c?raw';

const available = await workingSetups(
  process.env.LUDUS_TEST_DEEP ? CONFINEMENTS : UNDER_BUBBLEWRAP,
);
const builds = tempFolder();
const ROOMY = { moveMs: 5000, memoryMb: 64 };

const botThat = (trick) => ({
  'bot.c': SOURCE,
  'bot.yaml': `build: cc -o bot bot.c\nrun: ./bot ${trick}`,
});

describe.each(available)('$title', (setup) => {
  const { arena, play } = processArena(setup, builds);
  afterAll(() => arena.close());

  it.concurrent.for([
    ['whose exit it ignores', 'ignored'],
    ['that leave no zombie', 'unwaited'],
    ['that kill themselves', 'killed'],
    ['that it asks not to be traced', 'untraced'],
  ])('times a bot out that computes in brief children %s', async ([, trick], { expect }) => {
    const [{ mine, theirs }] = await play([botThat(trick), perlBot()], { moveMs: 100 });
    expect([mine.fault, theirs.fault]).toMatchObject([{ kind: 'timeout', turn: 3 }, null]);
    expect(mine.fault.message).toContain('100 ms of CPU time');
  });

  it('charges brief children once, and to their own move', async ({ expect }) => {
    const [{ mine }] = await play([botThat('ignored'), perlBot()], ROOMY);
    expect(mine.fault).toBeNull();
    // 150 children of 2 ms each, and what it costs to fork them.
    expect(mine.cpuMicros[3]).toBeGreaterThan(300_000);
    expect(mine.cpuMicros[3]).toBeLessThan(600_000);
    expect(mine.cpuMicros[5]).toBeLessThan(50_000);
  });

  it.concurrent.for([
    ['a brief child', 'child'],
    ['a brief peak', 'peak'],
    ['a shared mapping that is in no page table', 'shared'],
    ['a shared mapping of /dev/zero', 'zero'],
    ['the unmapped parts of shared mappings', 'trimmed'],
    ['deleted files in /tmp and /dev/shm', 'files'],
    ['pipes', 'pipes'],
    ['closed sockets', 'sockets'],
    ['connections that nobody accepts', 'tcp'],
    ['a process whose first thread has ended', 'thread'],
  ])('counts the memory in %s', async ([, trick], { expect }) => {
    const [{ mine, theirs }] = await play([botThat(trick), perlBot()], ROOMY);
    expect([mine.fault, theirs.fault]).toMatchObject([{ kind: 'memory' }, null]);
  });

  it('leaves a bot its forks, threads, shell and shared memory', async ({ expect }) => {
    const matches = await play([botThat('fair'), perlBot()], { ...ROOMY, count: 2 });
    expect(matches.map(({ mine }) => mine.fault)).toEqual([null, null]);
  });
});

describe.each(available.filter((setup) => setup.LUDUS_CGROUP))('a traced runtime', (setup) => {
  const { arena, play } = processArena(setup, builds);
  afterAll(() => arena.close());

  // Each logs what its child says, plays column 1 and leaves at its second turn.
  it.concurrent.for([
    [
      'bot.py',
      `import multiprocessing, subprocess, sys
with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]
sys.stderr.write(subprocess.check_output(['echo', 'child'], text=True))
input(); print(1)`,
    ],
    [
      'bot.js',
      `const { Worker } = require('node:worker_threads');
new Worker('', { eval: true }).on('exit', () =>
  require('node:child_process').exec('echo child', (_, said) => {
    process.stderr.write(said);
    console.log(1);
  }));`,
    ],
    [
      'Bot.java',
      `public class Bot { public static void main(String[] words) throws Exception {
  java.util.stream.IntStream.range(0, 1000).parallel().forEach(each -> new StringBuilder(100000));
  new ProcessBuilder("echo", "child").start().getInputStream().transferTo(System.err);
  System.out.println(1);
} }`,
    ],
    [
      'bot.go',
      `package main
import ("fmt"; "os"; "os/exec"; "runtime")
func main() {
  go func() { for {} }()
  runtime.GC()
  said, _ := exec.Command("echo", "child").Output()
  os.Stderr.Write(said)
  fmt.Println(1)
}`,
    ],
  ])('runs the threads and subprocesses of %s', async ([name, source], { expect, skip }) => {
    const language = { py: 'python', js: 'javascript' }[name.slice(4)] ?? name.slice(4);
    skip(!process.env.CI && (await arena.sandboxes.lacksOnly(language)) !== undefined);
    const [{ mine }] = await play([{ [name]: source }, perlBot()], { firstMoveMs: 20_000 });
    expect([mine.log, mine.fault]).toMatchObject([
      'child\n',
      { turn: 3, message: 'exited with status 0' },
    ]);
  });
});

// Judgings and servers on machines that are short of something, or cannot confine a bot.

import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { perlBot, sandboxWorks } from '#test/processes.ts';
import { isolatedVmVersion } from '@ludus/runners';
import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';

const LUDUS = path.join(import.meta.dirname, '../../../../../bin/ludus.js');
const JUDGE = 'judge connect4 bot --against builtin:random --need 1/1 --jobs 1';
const BUILTINS = 'judge fruitbots builtin:planner --against builtin:random --need 1/1';
const TOKEN = 'an-admin-token-that-is-long-enough';
const hasBubblewrap = await sandboxWorks({ LUDUS_SANDBOX: 'bubblewrap' });

/** Runs the command as the end of a line for the shell. */
function after(line, command, { cwd = tempFolder(), env = {} } = {}) {
  const words = ['-c', `${line} "$@"`, 'sh', process.execPath, LUDUS, ...command.split(' ')];
  return new Promise((resolve) =>
    execFile(
      'bash',
      words,
      { cwd, env: { PATH: process.env.PATH, ...env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

async function expectNoResults(cwd) {
  const { evaluations } = await ludusJson('evaluations list', { cwd });
  for (const { status, played } of evaluations) {
    expect(status).toBeOneOf(['failed', 'cancelled']);
    expect(played).toBe(0);
  }
}

describe.runIf(hasBubblewrap)('under an inherited rlimit', () => {
  it('stops a judging of isolates, which later is played afresh', async () => {
    const cwd = tempFolder();
    const limited = await after('ulimit -v 2000000; exec', BUILTINS, { cwd });
    expect(limited).toMatchObject({ status: 4, stderr: expect.stringContaining('(ulimit -v)') });
    expect((await ludusJson('evaluations list', { cwd })).evaluations).toEqual([]);
    expect((await ludus(BUILTINS, { cwd })).status).toBe(0);
  });

  it.each([
    ['-v 2000000', 'run fruitbots --matches 2'],
    ['-n 200', JUDGE],
  ])('plays nothing under ulimit %s', async (limit, command) => {
    const cwd = tempFolder({ 'bot/bot': perlBot() });
    const { status, stderr } = await after(`ulimit ${limit}; exec`, command, { cwd });
    expect([status, stderr]).toEqual([4, expect.stringContaining(`(ulimit ${limit.slice(0, 2)})`)]);
    await expectNoResults(cwd);
  });
});

/** Of version 1, in which a process can be moved below its own cgroup with a limit. */
function ownCgroup(controller) {
  const own = new RegExp(`:${controller}:(.*)`).exec(readFileSync('/proc/self/cgroup', 'utf8'));
  const folder = own && path.join('/sys/fs/cgroup', controller, own[1]);
  return process.getuid() === 0 && folder && existsSync(folder) ? folder : undefined;
}

/** The start of a line that runs a command on a smaller machine. */
function within({ onTestFinished }, controller, file, limit) {
  const folder = path.join(ownCgroup(controller), randomUUID());
  mkdirSync(folder);
  writeFileSync(path.join(folder, file), String(limit));
  onTestFinished(() =>
    vi.waitFor(() => {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory()) rmdirSync(path.join(folder, entry.name));
      rmdirSync(folder);
    }, 30_000),
  );
  return `echo $$ > ${folder}/cgroup.procs; exec`;
}

describe.runIf(hasBubblewrap && ownCgroup('pids') && ownCgroup('memory'))(
  'on a small machine',
  () => {
    const forking = 'for (1 .. 60) { (fork // exit 1) or do { sleep 1; exit } }';

    // Each mostly waits for its batch's retries.
    it.concurrent.for([
      ['match', { 'bot/bot': perlBot('', forking) }],
      [
        'build',
        { 'bot/bot': perlBot(), 'bot/bot.yaml': `run: ./bot\nbuild: perl -e '${forking}'` },
      ],
    ])('blames no bot whose %s cannot fork within its limit', async ([, files], context) => {
      const cwd = tempFolder(files);
      const { status, stderr } = await after(within(context, 'pids', 'pids.max', 60), JUDGE, {
        cwd,
      });
      context
        .expect([status, stderr])
        .toEqual([4, expect.stringMatching(/harmless .* cannot start process/)]);
      await expectNoResults(cwd);
    });

    it.concurrent.for([{}, { LUDUS_CGROUP: 'off' }])(
      'blames no bot that its OOM killer ends, with %j',
      async (env, context) => {
        const cwd = tempFolder({
          'bot/bot': perlBot('', 'my $n = 2**20; push @all, "x" x $n for 1 .. 400'),
        });
        const line = within(context, 'memory', 'memory.limit_in_bytes', '300M');
        const { status, stderr } = await after(line, JUDGE, { cwd, env });
        context
          .expect([status, stderr])
          .toEqual([4, expect.stringContaining('this machine ran out of memory')]);
        await expectNoResults(cwd);
      },
    );
  },
);

describe.runIf(hasBubblewrap)('on a sound machine', () => {
  it.each([{}, { LUDUS_CGROUP: 'off' }])(
    'fails bots that play at being starved, with %j',
    async (env) => {
      const words =
        'fork: Resource temporarily unavailable. Cannot allocate memory. std::bad_alloc';
      const cwd = tempFolder({
        'class/says/bot': perlBot(`die "${words}"`),
        'class/dies/bot': perlBot('kill "KILL", 1, -1, $$'),
        'class/builds/bot': perlBot(),
        'class/builds/bot.yaml': `run: ./bot\nbuild: "echo '${words}'; kill -9 $$"`,
      });
      const command = 'judge connect4 --each class --against builtin:random --need 1/1';
      const { status, stdout } = await ludus(command, { cwd, env });
      expect(status).toBe(1);
      expect(stdout).toMatch(/builds +fail .*does not build/);
      expect(stdout).toMatch(/dies +fail .*1 crash/);
      expect(stdout).toMatch(/says +fail .*1 crash/);
    },
  );

  it('fails no student for a toolchain that is installed and does not run', async () => {
    const cwd = tempFolder({ 'bot/bot.py': 'print(1)', 'tools/python3': '#!/bin/sh\nexit 1' });
    chmodSync(path.join(cwd, 'tools/python3'), 0o755);
    const env = { PATH: `${cwd}/tools:${process.env.PATH}`, LUDUS_SANDBOX: 'bubblewrap' };
    const { status, stderr } = await ludus(JUDGE, { cwd, env });
    expect([status, stderr]).toEqual([4, expect.stringContaining('python3 does not run')]);
    await expectNoResults(cwd);
  });
});

describe.runIf(hasBubblewrap)('with neither cgroups nor ptrace', () => {
  const env = { LUDUS_CGROUP: 'off', LUDUS_SANDBOX: 'bubblewrap' };
  const FORBID_PTRACE = `
    #include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(int count, char **words) {
      struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW) };
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
      return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter}) || execv(words[1], words + 1);
    }`;

  it('refuses judgings and servers, says so, and plays your own bots, but not for reuse', async () => {
    const cwd = tempFolder({ 'bot/bot': perlBot(), 'forbid.c': FORBID_PTRACE });
    execFileSync('cc', ['-o', 'forbid', 'forbid.c'], { cwd });
    const run = (command) => after('exec timeout 60 ./forbid', command, { cwd, env });
    const refused = {
      status: 4,
      stderr: expect.stringMatching(/ptrace is forbidden.*Delegate=yes/),
    };
    expect(await run(JUDGE)).toMatchObject(refused);
    await expectNoResults(cwd);
    expect(await run('serve --port 0')).toMatchObject(refused);
    expect((await run('doctor')).stdout).toMatch(
      /bubblewrap +warning .*Judgings and servers refuse/,
    );

    // What is played with this gap, or in no sandbox, is not reused. Either may reuse what was sandboxed.
    const play = 'run connect4 bot builtin:random --matches 2 --seed 1 --json';
    const judge = `${JUDGE} --seed 1 --json`;
    const outputs = [
      await run(play),
      await run(`${judge} --sandbox none`),
      await ludus(judge, { cwd, env }),
      await run(`${judge} --sandbox none`),
    ];
    expect(outputs.map(({ stdout }) => JSON.parse(stdout))).toMatchObject(
      [0, 0, 0, 1].map((reused) => ({ status: 'finished', reused })),
    );
  });
});

describe.runIf(isolatedVmVersion()?.startsWith('5.'))('on Node 20 without bubblewrap', () => {
  const env = { PATH: tempFolder() };
  const refused = { status: 4, stderr: expect.stringMatching(/GHSA-864f.*--sandbox none/) };

  it('judges only with --sandbox none, also to resume or to verify', async () => {
    const cwd = tempFolder();
    expect(await ludus(BUILTINS, { cwd, env })).toMatchObject(refused);
    expect((await ludusJson('evaluations list', { cwd })).evaluations).toEqual([]);
    expect((await ludus(`${BUILTINS} --sandbox none`, { cwd, env })).status).toBe(0);
    const [{ id }] = (await ludusJson('evaluations list', { cwd })).evaluations;
    expect(await ludus(`evaluations resume ${id}`, { cwd, env })).toMatchObject(refused);
    expect(await ludus(`replay ${id}-0-0-0 --verify`, { cwd, env })).toMatchObject(refused);
  });

  it('starts no server that has tokens, even on loopback', async () => {
    const starting = startService('serve', { env: { ...env, LUDUS_ADMIN_TOKEN: TOKEN } });
    await expect(starting).rejects.toThrow('GHSA-864f');
  });

  it('plays tournaments on a server without tokens, but no judging, and none of its bots here', async () => {
    const { url, stop } = await startService('serve', { env });
    const onServer = (command) => ludus(`${command} --server ${url}`, { env });
    expect((await onServer('run fruitbots --matches 2')).status).toBe(0);
    const [{ id }] = (await ludusJson(`evaluations list --server ${url}`)).evaluations;
    expect(await onServer(`replay ${id}-0-0-0 --verify`)).toMatchObject(refused);
    expect(await onServer(BUILTINS)).toMatchObject(refused);
    await stop();
  });
});

// One member does their worst within the quotas, with real bots on real services.

import { describe, it } from 'vitest';
import { freshPostgres, freshRedis, hasPostgres, hasRedis } from './backends.ts';
import { callerOf } from './classroom.ts';
import { ludus, startService } from './command.ts';

const game = 'connect4';
const LARGEST = { moveMs: 60_000, firstMoveMs: 60_000, threads: 256, logKb: 256, replyKb: 2048 };

/** Returns a server whose one worker has two slots. */
async function openServer(clustered) {
  const env = { LUDUS_ADMIN_TOKEN: 'admin', LUDUS_WORKER_TOKEN: 'worker' };
  if (!clustered) return startService('serve --jobs 2', { env });
  const queue = { LUDUS_REDIS_URL: await freshRedis() };
  Object.assign(env, queue, { LUDUS_DATABASE_URL: await freshPostgres() });
  const server = await startService('serve --jobs 0', { env });
  const toServer = { ...queue, LUDUS_SERVER: server.url, LUDUS_TOKEN: 'worker' };
  await Promise.all([
    startService('coordinator', { env }),
    startService('worker --jobs 2', { env: toServer }),
  ]);
  return server;
}

async function openClass(clustered) {
  const server = await openServer(clustered);
  const tokens = { admin: 'admin' };
  const call = callerOf(server, tokens);
  const made = await call('admin', 'POST tokens', { names: ['hog', 'ada'] });
  for (const { name, token } of made.json.tokens) tokens[name] = token;
  async function upload(name, source, fields = {}) {
    const form = new FormData();
    for (const entry of Object.entries({ game, name, ...fields })) form.append(...entry);
    form.append('file', new Blob([source]), 'bot.py');
    const { status, text } = await call('hog', 'POST bots', form);
    if (status !== 201) throw new Error(text);
  }
  return { call, upload, env: { LUDUS_SERVER: server.url, LUDUS_TOKEN: tokens.ada } };
}

describe.concurrent.each([
  ['one server', false],
  ['Redis and PostgreSQL', true],
])('on %s', (_, clustered) => {
  const test = it.runIf(!clustered || (hasRedis && hasPostgres));

  test("plays a member's two matches beside another's sleepers and builds", async ({ expect }) => {
    const { call, upload, env } = await openClass(clustered);
    const listed = async () => (await call('admin', 'GET evaluations')).json.items;
    const busy = async () => (await call('admin', 'GET cluster')).json.workers[0]?.busy;
    const twoMatches = (seed) =>
      ludus(`run ${game} builtin:random builtin:random --matches 2 --seed ${seed}`, { env });

    // Left alone, each of these samples would hold its slot for eight minutes.
    await upload('sleeper', 'import time\ninput()\ntime.sleep(7000)\n');
    const sleep = (more) =>
      call('hog', 'POST evaluations', {
        ...{ game, bots: ['sleeper', 'builtin:random'], matches: 1000, ...LARGEST, ...more },
      });
    expect((await sleep({ moveMs: 3_600_000 })).text).toMatch('LUDUS_MEMBER_MOVE_MS');
    const sleepers = [];
    for (const seed of [1, 2, 3]) sleepers.push((await sleep({ seed })).json.id);
    await expect.poll(busy).toBe(2);
    expect(await twoMatches(1)).toMatchObject({ status: 0 });
    expect((await listed()).slice(1).map(({ played }) => played)).toEqual([0, 0, 0]);

    for (const id of sleepers) await call('hog', `DELETE evaluations/${id}`);
    await expect.poll(busy).toBe(0);
    const answers = [];
    for (let bot = 0; bot < 5; bot++) {
      const build = 'while :; do sleep 1; done';
      await upload(`builder${bot}`, `print(${bot})\n`, { build });
      answers.push((await call('hog', `POST bots/${game}/builder${bot}/build`)).status);
    }
    expect(answers).toEqual([202, 202, 202, 409, 409]);
    await expect.poll(busy).toBe(2);
    expect(await twoMatches(2)).toMatchObject({ status: 0 });

    const { running, slotSeconds } = (await call('hog', 'GET me')).json.quotas;
    expect([running.used, slotSeconds.used > 8]).toEqual([3, true]);
    const builds = (await listed()).filter(({ kind }) => kind === 'build');
    expect(builds).toMatchObject(Array(3).fill({ owner: 'hog', status: 'running' }));
    expect((await call('ada', `POST evaluations/${builds[0].id}/cancel`)).status).toBe(403);
    for (const { id } of builds)
      expect((await call('admin', `POST evaluations/${id}/cancel`)).json.status).toBe('cancelled');
    await expect.poll(busy).toBe(0);
    expect((await listed()).map(({ kind }) => kind)).not.toContain('build');
  });
});

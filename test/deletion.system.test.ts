// Real bots are built and played, and then looked for in the databases' rows and in the folders' raw bytes.

import { Store } from '@ludus/store';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'vitest';
import { freshPostgres, freshRedis, hasPostgres, hasRedis, tablesWith } from './backends.ts';
import { botForm, callerOf } from './classroom.ts';
import { ludus, ludusJson, startService } from './command.ts';
import { tempFolder } from './files.ts';

const NAME = 'planted-name';
/** The start of its name, of a text in its source and its build, and of its log. */
const PLANTED = 'planted-';

const cBot = (mark) => `#include <stdio.h>
const char *plan = "${mark}source";
int main(void) {
  int heard, heights[10] = {0};
  while (scanf("%d", &heard) == 1 && heard < 10) {
    int column = 1;
    heights[heard]++;
    while (column < 9 && heights[column] > 4) column++;
    heights[column]++;
    fprintf(stderr, "${mark}log %s\\n", plan);
    printf("%d\\n", column);
    fflush(stdout);
  }
}`;

function filesWith(folder, text) {
  return readdirSync(folder, { recursive: true }).filter((name) => {
    const file = path.join(folder, name);
    return statSync(file).isFile() && readFileSync(file).includes(text);
  });
}

describe.concurrent('a deleted bot', () => {
  it('is erased on a laptop by the command that ends the judging it waited for', async ({
    expect,
  }) => {
    const cwd = tempFolder({ [`${NAME}.c`]: cBot(PLANTED), 'other.c': cBot('other-') });
    const [data, place] = [path.join(cwd, '.ludus'), { cwd, env: { LUDUS_SANDBOX: 'none' } }];
    const run = await ludusJson(`run connect4 ${NAME}.c other.c --matches 2`, place);
    const judge = `judge connect4 other --against ${NAME} --need 1/2 --sandbox none`;
    const stopped = await ludus(`${judge} --max-time 1ms --json`, place);
    const { evaluation: judging, status } = JSON.parse(stopped.stdout);
    expect(status, stopped.stderr).toBe('cancelled');
    const match = `${run.evaluation}-0-0-0`;
    const moves = (await ludusJson(`replay ${match}`, place)).replay.turns;

    expect((await ludus(`bots delete connect4 ${NAME}`, place)).stdout).toContain(
      `once these no longer need it:\n  ${judging}  judge, cancelled\n`,
    );
    expect(filesWith(data, `${PLANTED}source`).map((file) => file.split('/')[0])).toEqual(
      expect.arrayContaining(['builds']),
    );
    const resumed = await ludus(`evaluations resume ${judging} --json`, place);
    expect(JSON.parse(resumed.stdout)).toMatchObject({ status: 'finished', matches: 2 });

    expect(filesWith(data, PLANTED)).toEqual([]);
    expect(await tablesWith({ dataFolder: data }, PLANTED)).toEqual([]);
    expect(filesWith(path.join(data, 'builds'), 'other-source')).toHaveLength(1);
    expect((await ludusJson(`evaluations show ${run.evaluation}`, place)).digest).toBe(run.digest);
    const { replay, logs } = await ludusJson(`replay ${match} --log`, place);
    expect([replay.turns, [...new Set(logs.map(({ seat }) => seat))]]).toEqual([moves, [1]]);
    expect(await ludus(`replay ${match} --verify`, place)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"deleted:1" was deleted, and its source is erased'),
    });
  });

  it('is left alone by commands that only read, and erased by the next that changes something', async ({
    expect,
    onTestFinished,
  }) => {
    const cwd = tempFolder({ 'idler.js': 'function make_move() { return PASS; }' });
    await ludusJson('bots add fruitbots idler.js', { cwd });
    // As a process leaves it that is killed just after it has stored the deletion.
    const store = await Store.open({ dataFolder: path.join(cwd, '.ludus') });
    onTestFinished(() => store.close());
    await store.transaction((store) =>
      store.deletions.open({ game: 'fruitbots', name: 'idler' }, null, 2 ** 20),
    );

    for (const command of ['bots', 'evaluations', 'ladder']) await ludusJson(command, { cwd });
    expect(await store.deletions.pending()).toHaveLength(1);
    await ludusJson('tokens create ada', { cwd });
    expect(await store.deletions.pending()).toEqual([]);
  });

  it.runIf(hasPostgres && hasRedis)(
    'is erased from a cluster and its workers, where a revoked token fails at once',
    async ({ expect }) => {
      const tokens = { admin: 'the-admin', worker: 'the-worker' };
      const databaseUrl = await freshPostgres();
      const shared = { LUDUS_SANDBOX: 'none', LUDUS_REDIS_URL: await freshRedis() };
      const env = {
        ...shared,
        LUDUS_DATABASE_URL: databaseUrl,
        LUDUS_ADMIN_TOKEN: tokens.admin,
        LUDUS_WORKER_TOKEN: tokens.worker,
        LUDUS_MEMBER_LADDER_VERSIONS: '1',
      };
      const servers = await Promise.all(
        ['serve --jobs 0', 'coordinator'].map((command) => startService(command, { env })),
      );
      const calls = servers.map((server) => callerOf(server, tokens));
      const [one, two] = calls.map((call) => async (...request) => {
        const { status, text, json } = await call(...request);
        expect(status, text).toBeLessThan(300);
        return json;
      });
      const as = (who) => ({ ...shared, LUDUS_SERVER: servers[1].url, LUDUS_TOKEN: tokens[who] });
      const startWorker = (cwd) => startService('worker --jobs 1', { cwd, env: as('worker') });
      const until = (route, status) =>
        expect.poll(async () => (await one('admin', route)).status).toBe(status);
      const made = (await one('admin', 'POST tokens', { names: ['ada', 'bo'] })).tokens;
      for (const { name, token } of made) tokens[name] = token;
      const game = 'connect4';
      const upload = (who, name, mark) => {
        const form = botForm(name, '', { game });
        form.set('file', new Blob([cBot(mark)]), 'bot.c');
        return one(who, 'POST bots', form);
      };
      await upload('ada', NAME, PLANTED);
      await upload('bo', 'bos', 'other-');

      // This worker is off when the bot is erased.
      const [away, present] = [tempFolder(), tempFolder()];
      const first = await startWorker(away);
      await one('admin', 'POST ladders', { name: 'club', game, bots: ['bos'], budget: 4 });
      await two('ada', 'POST ladders/club/join', { bots: [NAME] });
      await until('GET ladders/club', 'resting');
      await first.stop();
      const history = await one('admin', 'GET ladders/club/history');

      const request = { game, bots: [NAME, 'bos'], against: [NAME], need: { wins: 1, games: 2 } };
      const { id } = await one('admin', 'POST evaluations/judge', request);
      expect(await two('ada', `DELETE bots/${game}/${NAME}`)).toMatchObject({
        waitingFor: [{ id, kind: 'judge', status: 'running' }],
      });
      expect((await one('ada', `GET bots/${game}/${NAME}/versions`)).items[0].deleted).toBe(true);
      // Its version counts on the ladder, both while it waits to be erased and afterwards.
      const expectNoRoomFor = async (name) => {
        await upload('ada', name, 'second-');
        expect(await calls[0]('ada', 'POST ladders/club/join', { bots: [name] })).toMatchObject({
          status: 413,
          text: expect.stringContaining('LUDUS_MEMBER_LADDER_VERSIONS'),
        });
      };
      await expectNoRoomFor('next');
      expect(await tablesWith({ databaseUrl }, `${PLANTED}log`)).toContain('replays');
      const workers = [await startWorker(present)];
      await until(`GET evaluations/${id}`, 'finished');
      await expect.poll(() => tablesWith({ databaseUrl }, PLANTED), { interval: 500 }).toEqual([]);
      const isRid = (folder) =>
        expect
          .poll(() => ['other-source', PLANTED].map((text) => filesWith(folder, text).length))
          .toEqual([1, 0]);
      await isRid(present);
      expect(filesWith(away, PLANTED)).toHaveLength(1);
      workers.push(await startWorker(away));
      await isRid(away);

      expect(JSON.stringify(await two('bo', 'GET ladders/club/history'))).toBe(
        JSON.stringify(history).replaceAll(`${NAME}@1`, 'deleted:1'),
      );
      const ownersFor = async (who) =>
        (await two(who, `GET evaluations/${id}/verdicts`)).items.map(({ owner }) => owner);
      expect(await ownersFor('admin')).toEqual(['ada', 'bo']);
      for (const who of ['ada', 'bo', 'nobody'])
        expect(await ownersFor(who)).toEqual([undefined, undefined]);
      const shown = async (flag) =>
        (await ludus(`evaluations show ${id}${flag}`, { env: as('admin') })).stdout;
      const [table, csv] = await Promise.all(['', ' --csv'].map(shown));
      expect(table).toMatch(/^deleted:1\S* +ada +(pass|fail)/m);
      expect(csv).toMatch(/,owner\r?\ndeleted:1.*,ada\r?\n/);

      await expectNoRoomFor(NAME);

      // With no worker this runs for ever, and so would its streams.
      await Promise.all(workers.map((worker) => worker.stop()));
      const idle = await one('ada', 'POST evaluations', { game, bots: [NAME, 'bos'], matches: 2 });
      const headers = { authorization: `Bearer ${tokens.ada}` };
      const streams = await Promise.all(
        servers.map(({ url }) => fetch(`${url}/api/v1/evaluations/${idle.id}/events`, { headers })),
      );
      const statuses = () =>
        Promise.all(calls.map(async (call) => (await call('ada', 'GET me')).status));
      expect(await statuses()).toEqual([200, 200]);
      await two('admin', `DELETE tokens/${made[0].id}`);
      expect(await statuses()).toEqual([401, 401]);
      for (const stream of streams) expect(await stream.text()).toContain('"status":"running"');
    },
  );
});

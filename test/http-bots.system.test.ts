import { expect, it } from 'vitest';
import { ludus, ludusJson, startService } from './command.ts';
import { tempFolder } from './files.ts';
import { serveRows } from './http-bots.ts';

const SHORT = '--matches 2 --set openingPlies=0 --set maxPlies=8';

it('a local command calls the URLs that it is given, and rates nothing if one is down', async () => {
  const { url, port, stop } = await serveRows();
  const cwd = tempFolder();
  const command = `run hive http://ada:secret@127.0.0.1:${port}/?key=secret rows=${url} ${SHORT}`;
  const { standings } = await ludusJson(command, { cwd });
  expect(standings.map(({ bot, draws }) => [bot, draws]).sort()).toEqual([
    [`127.0.0.1:${port}`, 2],
    ['rows', 2],
  ]);
  stop();
  const { status, stdout, stderr } = await ludus(command, { cwd });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(`bot "127.0.0.1:${port}": ${url} cannot be reached`);
});

it('a server plays the URLs that its operator allows, and shows no credentials', async () => {
  const [allowed, other] = [await serveRows(), await serveRows()];
  const server = await startService('serve --jobs 1', {
    env: { LUDUS_URL_HOSTS: `* 127.0.0.1:${allowed.port}`, LUDUS_ADMIN_TOKEN: 'token' },
  });
  const api = `${server.url}/api/v1`;

  const body = new FormData();
  body.append('game', 'hive');
  body.append('url', `http://localhost:${other.port}`);
  const headers = { authorization: 'Bearer token' };
  const refusal = await fetch(`${api}/bots`, { method: 'POST', body, headers });
  expect(await refusal.json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining('a private address must itself be listed in LUDUS_URL_HOSTS'),
  });

  const bot = `http://ada:secret@localhost:${allowed.port}/?key=secret`;
  const { evaluation, matches } = await ludusJson(`run hive ${bot} ${bot} ${SHORT}`, {
    env: { LUDUS_SERVER: server.url, LUDUS_TOKEN: 'token' },
  });
  expect([matches, allowed.requests.length, other.requests.length]).toEqual([2, 16, 0]);
  for (const route of ['bots', `evaluations/${evaluation}`, `evaluations/${evaluation}/matches`]) {
    const shown = await (await fetch(`${api}/${route}`)).text();
    expect(shown).toContain(`localhost:${allowed.port}`);
    expect(shown + server.output.stdout).not.toContain('secret');
  }
});

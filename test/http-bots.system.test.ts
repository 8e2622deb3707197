import path from 'node:path';
import { expect, it, vi } from 'vitest';
import { hasBrowser, openPage, press } from './browser.ts';
import { ludus, ludusJson, start, startService } from './command.ts';
import { tempFolder } from './files.ts';
import { REMEMBERING_PROCESS, serveRows, serveTurns } from './http-bots.ts';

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

it('warns that a service can remember a deal, in a game with secrets alone', async () => {
  const { url } = await serveTurns();
  const [poker, connect4] = await Promise.all(
    ['poker --set hands=1', 'connect4'].map((game) =>
      ludus(`run ${game} theirs=${url} builtin:random --matches 2 --jobs 1`, { cwd: tempFolder() }),
    ),
  );
  expect([poker.status, connect4.status]).toEqual([0, 0]);
  expect(poker.stderr).toContain('fair only if you trust "theirs"');
  expect(connect4.stderr).not.toContain('trust');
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

const example = (name) => path.join(import.meta.dirname, '..', 'examples', name);

async function digestOf(command, cwd) {
  const { digest } = await ludusJson(`run ${command} --matches 2 --move-ms 20000`, { cwd });
  expect(digest).toMatch(/^\w+$/);
  return digest;
}

async function serveBot(command, cwd) {
  const served = start(`serve-bot ${command} --port 0`, { cwd });
  const url = await vi.waitUntil(() => /http:\S+/.exec(served.output.stdout)?.[0], 90_000);
  return { ...served, url };
}

it("a user's game for one is played alike by a process, a service and a served process", async () => {
  const cwd = tempFolder({ 'bot.py': REMEMBERING_PROCESS });
  const game = example('knapsack/game.ts');
  const [service, served] = [await serveTurns(), await serveBot(`${game} bot.py`, cwd)];
  const digest = await digestOf(`${game} mine=bot.py`, cwd);
  expect(await digestOf(`${game} mine=${service.url}`, cwd)).toBe(digest);
  expect(await digestOf(`${game} mine=${served.url}`, cwd)).toBe(digest);
  expect(new Set(service.turns.map(({ match }) => match)).size).toBe(2);
});

it('serve-bot keeps a bot for each seat, answers a request twice alike, and refuses a gap', async () => {
  const cwd = tempFolder({ 'bot.js': 'let calls = 0; export const act = () => ++calls;' });
  const served = await serveBot('connect4 bot.js', cwd);
  const post = (fields) =>
    fetch(served.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ match: 'm', seat: 0, seats: 2, options: {}, events: [], ...fields }),
    });
  const replies = [];
  for (const fields of [
    { sequence: 1 },
    { sequence: 2 },
    { sequence: 2 },
    { sequence: 1, seat: 1 },
  ])
    replies.push(await (await post(fields)).json());
  expect(replies).toEqual([1, 2, 2, 1]);
  expect([(await post({ sequence: 4 })).status, (await post({})).status]).toEqual([422, 400]);

  const session = (await post({ sequence: 3 })).headers.get('ludus-session');
  await fetch(served.url, { method: 'DELETE', headers: { 'ludus-session': session } });
  expect((await (await post({ sequence: 4 })).json()).detail).toContain('are not known');
  expect((await served.stop('SIGINT')).status).toBe(0);
});

it('the example service plays from its source', async () => {
  const { stdout, status } = await ludus(`bots check connect4 ${example('json-http')}`);
  expect([status, stdout]).toEqual([0, expect.stringContaining('json-http')]);
});

it.runIf(hasBrowser)(
  'the web app adds a bot by its URL, in the games that can take one',
  async (context) => {
    const { expect } = context;
    const service = await serveTurns();
    const { url } = await startService('serve --jobs 1', { env: { LUDUS_URL_HOSTS: '127.0.0.1' } });
    const page = await openPage(context, `${url}/bots`);
    const address = page.getByLabel('Address of a web service');
    await page.getByLabel('Name of the bot').fill('remote');
    await address.fill(service.url);
    await press(page, 'Add by URL');
    const games = page.getByRole('group', { name: 'Which game does it play?' });
    await games.getByRole('button', { name: 'uno' }).waitFor();
    expect(await games.innerText()).not.toContain('ugi');
    await press(games, 'hive');
    await page.waitForURL(/remote/);

    await page.getByLabel('Its protocol').selectOption('json-http');
    await address.fill(service.url);
    await address.press('Enter');
    await page.getByText('is uploaded as version 2').waitFor();
    const protocolOf = async (bot) =>
      (await (await fetch(`${url}/api/v1/bots/hive/${bot}`)).json()).manifest.protocol;
    expect([await protocolOf('remote@1'), await protocolOf('remote@2')]).toEqual([
      'hanze',
      'json-http',
    ]);
  },
);

// An admin's bot never takes the place of a member's by accident.

import { readQuotas } from '@ludus/contracts';
import { Member, createContext } from '@ludus/evaluations';
import { Tokens, createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { beforeAll, describe, expect, it } from 'vitest';
import { STORES, recordingLogger } from './backends.ts';
import { hasBrowser, openPage } from './browser.ts';
import { botForm, callerOf } from './classroom.ts';
import { ludus, ludusJson, startService } from './command.ts';
import { botFiles, tempFolder } from './files.ts';

const botBy = (author) => `function make_move() { return PASS; } // ${author}`;

describe("an admin's bot with the name of a member's", () => {
  const tokens = { admin: 'the-admin' };
  const cwd = tempFolder({
    'bot.js': botBy('admin'),
    'other.js': botBy('admin, again'),
    'class/ada.js': botBy('ada, handed in'),
    'class/bo.js': botBy('bo, handed in'),
    'class/bo@2.js': botBy('bo, handed in again'),
    'class/cy.js': botBy('cy, handed in'),
  });
  let server, call, env;
  const adaUploads = (name) => call('ada', 'POST bots', botForm(name, botBy('ada')));
  const versionsOf = async (name) =>
    (await call('admin', `GET bots?name=${name}`)).json.items.map(({ version }) => version);

  beforeAll(async () => {
    tokens.ada = (await ludusJson('tokens create ada', { cwd })).tokens[0].token;
    server = await startService('serve --jobs 1', {
      cwd,
      env: { LUDUS_SANDBOX: 'none', LUDUS_ADMIN_TOKEN: tokens.admin },
    });
    call = callerOf(server, tokens);
    env = { LUDUS_SERVER: server.url, LUDUS_TOKEN: tokens.admin };
    await adaUploads('bot');
    await call('admin', 'POST ladders', { name: 'club', game: 'fruitbots' });
    await call('ada', 'POST ladders/club/join', { bots: ['bot'] });
  });

  it("has a record that no other member's matches enter", async () => {
    tokens.cy = (await call('admin', 'POST tokens', { names: ['cy'] })).json.tokens[0].token;
    await adaUploads('recorded');
    const recorded = [];
    for (const [seed, who] of ['cy', 'ada', 'admin'].entries()) {
      const command = `run fruitbots recorded builtin:random --matches 2 --seed ${seed}`;
      await ludusJson(command, { env: { ...env, LUDUS_TOKEN: tokens[who] } });
      recorded.push((await call('nobody', 'GET bots/fruitbots/recorded/record')).json.matches);
    }
    expect(recorded).toEqual([0, 2, 4]);
  });

  it("does not make the member's evaluation the admin's latest", async () => {
    const [admins, adas] = [{ env }, { env: { ...env, LUDUS_TOKEN: tokens.ada } }];
    const run = async (place) =>
      (await ludusJson('run fruitbots builtin:random builtin:random --matches 2', place))
        .evaluation;
    const latest = async (place) => (await ludusJson('evaluations show', place)).evaluation;
    const [first, second] = [await run(admins), await run(adas)];
    expect(await latest(admins)).toBe(first);
    await run(admins);
    expect(await latest(adas)).toBe(second);
  });

  it('is refused unless the upload names that member', async () => {
    await adaUploads('rest');
    const upload = (fields) => call('admin', 'POST bots', botForm('rest', botBy('admin'), fields));
    expect((await upload({})).json).toMatchObject({
      status: 409,
      membersBot: { name: 'rest', member: 'ada' },
    });
    expect((await upload({ updateBotOf: 'bo' })).status).toBe(409);
    expect(await versionsOf('rest')).toEqual([1]);
    expect((await upload({ updateBotOf: 'Ada' })).json).toMatchObject({ version: 2 });
    // The name is still the member's.
    expect((await upload({})).status).toBe(409);
  });

  it.each([
    'compare fruitbots bot.js builtin:random',
    'judge fruitbots bot.js --against builtin:random',
    'judge fruitbots other.js --against bot.js',
    'ladder join club bot.js',
  ])('is refused by %s', async (command) => {
    const { status, stderr } = await ludus(command, { cwd, env });
    expect(stderr).toContain('--update-bot-of ada');
    expect(status).toBe(2);
    expect(await versionsOf('bot')).toEqual([1]);
  });

  it('is refused with advice that works, on a server and on its store', async () => {
    const run = (bot) => ludus(`run fruitbots ${bot} builtin:random --matches 2`, { cwd, env });
    const [, renamed] = /as in (\S+)\. /.exec((await run('bot.js')).stderr);
    expect((await run(renamed)).status).toBe(0);
    expect(await versionsOf('bot')).toEqual([1]);

    await adaUploads('direct');
    const add = 'bots add fruitbots direct=bot.js';
    const [flag] = /--update-bot-of \S+/.exec((await ludus(add, { cwd })).stderr);
    expect(await versionsOf('direct')).toEqual([1]);
    expect((await ludus(`${add} ${flag}`, { cwd })).status).toBe(0);
    expect(await versionsOf('direct')).toEqual([1, 2]);
  });

  it("does not replace the member's entry on a ladder by an alias, unless that is meant", async () => {
    await call('admin', 'POST bots', botForm('house', botBy('admin')));
    const join = (body) => call('admin', 'POST ladders/club/join', body);
    const entries = async () =>
      (await call('admin', 'GET ladders/club')).json.bots.map(({ registered }) => registered);
    expect((await join({ bots: [{ bot: 'house', name: 'bot' }] })).status).toBe(409);
    expect((await join({ bots: [{ bot: 'builtin:random', name: 'bot' }] })).status).toBe(409);
    expect((await join({ bots: ['bot'] })).status).toBe(200);
    expect(await entries()).toEqual(['bot@1']);
    await ludusJson('ladder join club bot=house --update-bot-of ada', { cwd, env });
    expect(await entries()).toContain('house@1');
  });

  it("neither fails a class's judging nor lands in the bot of a member who took its name", async () => {
    for (const name of ['submissions/ada', 'submissions/2/ada', 'submissions/CY'])
      await adaUploads(name);
    await ludus('judge fruitbots --each class --against builtin:random --need 1/1', { cwd, env });
    const [{ id }] = (await call('admin', 'GET evaluations')).json.items;
    const { status, spec } = (await call('admin', `GET evaluations/${id}`)).json;
    expect(status).toBe('finished');
    expect(spec.entrants.slice(1)).toMatchObject([
      { name: 'ada', bot: 'submissions/3/ada@1' },
      { name: 'bo', bot: 'submissions/bo@1' },
      { name: 'bo@2', bot: 'submissions/bo-2@1' },
      { name: 'cy', bot: 'submissions/2/cy@1' },
    ]);
    expect(await versionsOf('submissions/ada')).toEqual([1]);
  });

  it.runIf(hasBrowser)('gives the choice in the web app', async (context) => {
    const { expect } = context;
    await adaUploads('dropped');
    const page = await openPage(context, `${server.url}/account`);
    await page.getByLabel('Token', { exact: true }).fill(tokens.admin);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.getByRole('button', { name: 'Sign out' }).waitFor();
    const drop = async (name = '') => {
      await page.goto(`${server.url}/bots?game=fruitbots`);
      await page.getByLabel('Name of the bot').fill(name);
      const file = { name: 'dropped.js', mimeType: '', buffer: Buffer.from(botBy('admin')) };
      await page.locator('input[type=file]').first().setInputFiles(file);
      await page.getByText('Nothing was uploaded').waitFor();
    };
    await drop();
    await page.getByLabel('Another name').fill('renamed');
    await page.keyboard.press('Enter');
    await page.waitForURL(/renamed/);
    expect(await versionsOf('dropped')).toEqual([1]);
    await drop('dropped');
    await page.getByRole('button', { name: /next version/ }).click();
    await page.waitForURL(/dropped/);
    expect(await versionsOf('dropped')).toEqual([1, 2]);
  });
});

it.for(STORES)(
  'gives a new name to only one of an admin and a member who ask at once, on $name',
  async ({ available, locate }, { skip, onTestFinished }) => {
    skip(!available);
    const store = await Store.open(await locate());
    const queue = await openQueue(undefined, recordingLogger());
    onTestFinished(() => queue.close().then(() => store.close()));
    await new Tokens(store).create({ names: ['ada'], role: 'member' });
    const quotas = readQuotas({ LUDUS_MEMBER_BOTS: '100' });
    const admin = createStoredApi(createContext(store, queue, quotas));
    const ada = createStoredApi(
      createContext(store, queue, quotas, { member: new Member('ada', quotas) }),
    );
    for (let round = 0; round < 30; round++) {
      const name = `bot${round}`;
      const upload = (api, index) =>
        api.uploadBot({
          game: 'fruitbots',
          files: botFiles({ 'bot.js': botBy(index) }),
          settings: { name },
        });
      const outcomes = await Promise.allSettled(
        (round % 2 ? [admin, ada] : [ada, admin]).map(upload),
      );
      expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
      expect((await admin.listBots({ name, limit: 10 })).items).toHaveLength(1);
    }
  },
);

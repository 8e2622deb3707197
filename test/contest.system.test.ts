import { readFileSync } from 'node:fs';
import { it } from 'vitest';
import { hasBrowser, openPage, press, signedIn } from './browser.ts';
import { callerOf } from './classroom.ts';
import { ludus, startService } from './command.ts';
import { tempFolder } from './files.ts';

const RULES = `# The cup

| Prize | Goes to |
| ----- | ------- |
| Cake  | **the winner** |

<script>alert(1)</script> <img src=x onerror="alert(2)">

[A trap](javascript:alert(3)), ![a tracker](https://tracker.example/pixel.png) and [the game](https://example.com/game)
`;
const IDLE = 'function make_move() { return PASS; }';
const SWEEPER = readFileSync(new URL('../examples/fruitbots/sweeper.js', import.meta.url), 'utf8');
const [ADA, BO] = ['Ada Lovelace', '=Bo, "the <b>bold</b>"'];

async function upload(page, name, source) {
  await page.getByLabel('Name of the bot').fill(name);
  const file = { name: 'bot.js', mimeType: 'text/javascript', buffer: Buffer.from(source) };
  await page.locator('input[type=file]').first().setInputFiles(file);
}

const rowOf = (page, bot) =>
  page.getByRole('table', { name: 'Leaderboard' }).locator('tr', { hasText: bot });

async function downloadCsv(page) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download CSV'),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

it.runIf(hasBrowser)('runs a contest from the invitation to the CSV', async (context) => {
  const { expect } = context;
  const [cwd, tokens] = [tempFolder(), { admin: 'the-admin' }];
  const serve = (port, TZ) =>
    startService(`serve --jobs 1 --port ${port}`, {
      cwd,
      env: { LUDUS_ADMIN_TOKEN: tokens.admin, TZ },
    });
  const server = await serve(0, 'Pacific/Kiritimati');
  const { url } = server;
  const call = callerOf(server, tokens);

  const asAdmin = { ...signedIn(url, tokens.admin), timezoneId: 'Asia/Kolkata' };
  const admin = await openPage(context, `${url}/ladders`, asAdmin);
  await press(admin, 'New ladder');
  await admin.getByLabel('Name', { exact: true }).fill('cup');
  await admin.getByLabel('Game', { exact: true }).selectOption('fruitbots');
  await admin.getByLabel('Start with the built-in bots').uncheck();
  await admin.getByText('Make it a contest').click();
  await admin.getByLabel('Deadline').fill('2090-05-31T18:00');
  await admin.getByLabel('Entries for each member').fill('1');
  await admin.getByLabel('Members may practise').uncheck();
  await admin.getByLabel('Rules').fill(RULES);
  await admin.getByText('Settings').click();
  await admin.getByLabel('Budget').fill('4');
  await press(admin, 'Create');
  await admin.getByText('18:00 GMT+5:30').waitFor();
  await admin.goto(`${url}/account`);
  await admin.getByLabel('Leads to').selectOption('cup');
  await press(admin, 'Make a link');
  const link = await admin.getByText('/join#').innerText();

  async function join(name, timezoneId) {
    const page = await openPage(context, link, { timezoneId });
    await page.getByLabel('Your name').fill(name);
    await press(page, 'Join');
    tokens[name] = await page.getByText(/^ludus_\w+$/).innerText();
    await page.getByRole('link', { name: 'Continue' }).click();
    return page;
  }
  const ada = await join(ADA, 'America/Los_Angeles');
  await ada.getByText('31 May 2090, 05:30 GMT-7').waitFor();

  // `openPage` fails the test if a script runs, or another site is asked for anything.
  await ada.getByRole('link', { name: 'Rules' }).click();
  const rules = ada.getByRole('article');
  await rules.getByRole('cell', { name: 'the winner' }).waitFor();
  expect(await rules.innerText()).toContain('<script>alert(1)</script> <img src=x');
  expect(await rules.locator('script, img').count()).toBe(0);
  expect(await rules.locator('a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
    '',
    'https://tracker.example/pixel.png',
    'https://example.com/game',
  ]);
  await ada.goBack();

  await upload(ada, 'sweeper', SWEEPER);
  await rowOf(ada, 'sweeper@1').waitFor();
  await upload(ada, 'spare', IDLE);
  await ada.getByText('cup takes one entry for each member').waitFor();
  const bo = await join(BO, 'Europe/Berlin');
  await upload(bo, 'idler', IDLE);
  await rowOf(bo, 'idler@1').getByText('budget of 4 matches').waitFor();
  const practice = { game: 'fruitbots', bots: ['idler', 'sweeper'] };
  expect((await call(BO, 'POST evaluations', practice)).status).toBe(403);

  // The deadline passes with no server up, and the next one's zone is 25 hours behind.
  const deadline = new Date(Date.now() + 2000).toISOString();
  const edit = await call('admin', 'POST ladders/cup/edit', { deadline });
  expect(edit.json).toMatchObject({ deadline, entries: 1, practice: false, hasRules: true });
  await server.stop();
  await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(deadline));
  await serve(new URL(url).port, 'Pacific/Pago_Pago');
  await bo.getByText('Entries closed on').waitFor();
  await upload(bo, 'idler', `${SWEEPER}\n// late`);
  await bo.getByText('deadline of cup passed at').waitFor();

  await admin.goto(`${url}/ladders/cup`);
  await rowOf(admin, 'idler@1').getByText(`by ${BO}`).waitFor();
  await admin.getByLabel('Matches in the final').fill('20');
  await press(admin, 'Start the final');
  await admin.getByRole('heading', { name: 'The final of cup' }).waitFor();
  await admin.getByText('finished', { exact: true }).waitFor();
  const csv = await downloadCsv(admin);
  expect(csv.split('\n')).toEqual([
    expect.stringMatching(/^rank,bot,owner,elo,/),
    expect.stringMatching(/^1,sweeper@1,Ada Lovelace,\d.*,20,0,0,0,0,0,0$/),
    expect.stringMatching(/^2,idler@1,"'=Bo, ""the <b>bold<\/b>""",-\d.*,0,0,20,0,0,0,0$/),
    '',
  ]);

  const { final, evaluation } = (await call('nobody', 'GET ladders/cup')).json;
  const as = (who, command) =>
    ludus(command, { cwd, env: { LUDUS_SERVER: url, LUDUS_TOKEN: tokens[who] } });
  expect((await as('admin', `evaluations show ${final} --csv`)).stdout).toBe(csv);
  expect((await as('admin', 'ladder show cup')).stdout).toMatch(/sweeper@1 +Ada Lovelace/);
  const report = async (who, flags = '') => {
    await as(who, `report ${final} --html report.html${flags}`);
    return readFileSync(`${cwd}/report.html`, 'utf8');
  };
  expect(await report('admin')).toContain(ADA);
  expect(await report('admin', ' --no-owners')).not.toContain(ADA);

  // Nobody else learns whose a bot is.
  await bo.getByRole('link', { name: 'See the final' }).click();
  await bo.getByRole('heading', { name: 'The final of cup' }).waitFor();
  expect(await downloadCsv(bo)).toMatch(/^rank,bot,elo,.*\n1,sweeper@1,\d/);
  const reads = ['ladders/cup', 'ladders/cup/standings.csv', 'ladders/cup/bots/sweeper'];
  for (const route of [...reads, `evaluations/${final}`, `evaluations/${evaluation}`]) {
    expect((await call('admin', `GET ${route}`)).text).toContain(ADA);
    for (const who of [BO, 'nobody'])
      expect((await call(who, `GET ${route}`)).text).not.toContain(ADA);
  }
});

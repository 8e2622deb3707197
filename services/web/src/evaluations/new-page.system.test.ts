// Until the last test there is no worker, so whatever is started stays running and plays nothing.

import { freshPostgres, freshRedis, hasPostgres, hasRedis } from '#test/backends.ts';
import { hasBrowser, openPage, press, returnTo, signedIn } from '#test/browser.ts';
import { botForm, callerOf } from '#test/classroom.ts';
import { metric, startService } from '#test/command.ts';
import { beforeAll, describe, it } from 'vitest';

const WANDERS = `function make_move() {
  if (get_board()[get_my_x()][get_my_y()] > 0) return TAKE;
  return [NORTH, EAST, SOUTH, WEST][Math.floor(Math.random() * 4)];
}`;

describe.runIf(hasBrowser && hasPostgres && hasRedis)('an evaluation in the web app', () => {
  const tokens = { admin: 'the-admin', worker: 'the-worker' };
  let url, call, shared;
  let uploads = 0;
  const upload = (name, who = 'ada') =>
    call(who, 'POST bots', botForm(name, `${WANDERS} // ${uploads++}`));
  const open = (context, path = '/evaluations/new', who = 'ada') =>
    openPage(context, url + path, signedIn(url, tokens[who]));
  const listed = async () => (await call('admin', 'GET evaluations')).json.items;
  const statusOf = async (id) => (await call('admin', `GET evaluations/${id}`)).json.status;

  /** Returns the bots of the evaluation that the page has gone to, and takes that out of the way. */
  async function started(page) {
    await page.waitForURL(/evaluations\/(?!new)/);
    const id = page.url().split('/').at(-1);
    const { spec } = (await call('admin', `GET evaluations/${id}`)).json;
    await call('admin', `DELETE evaluations/${id}`);
    return spec.entrants.map(({ bot }) => bot);
  }

  beforeAll(async () => {
    shared = { LUDUS_SANDBOX: 'none', LUDUS_REDIS_URL: await freshRedis() };
    const env = {
      ...shared,
      LUDUS_DATABASE_URL: await freshPostgres(),
      LUDUS_ADMIN_TOKEN: tokens.admin,
      LUDUS_WORKER_TOKEN: tokens.worker,
    };
    ({ url } = await startService('serve --jobs 0', { env }));
    call = callerOf({ url }, tokens);
    const made = await call('admin', 'POST tokens', { names: ['ada', 'bo'] });
    for (const { name, token } of made.json.tokens) tokens[name] = token;
    for (const name of ['a', 'b', 'c', 'a']) await upload(name);
    await upload('theirs', 'bo');
  });

  it('has the baseline follow the candidate, and keeps both when bots arrive', async (context) => {
    const { expect } = context;
    const page = await open(context);
    const [candidate, baseline] = [page.getByLabel('Candidate'), page.getByLabel('Baseline')];
    const pair = async () => [await candidate.inputValue(), await baseline.inputValue()];
    expect(await pair()).toEqual(['a@2', '']);
    await candidate.selectOption('c@1');
    expect(await pair()).toEqual(['c@1', 'a@2']);
    expect(await baseline.locator('option').allInnerTexts()).not.toContain('c@1');
    await baseline.selectOption('b@1');
    await candidate.selectOption('b@1');
    expect(await pair()).toEqual(['b@1', 'a@2']);
    await baseline.selectOption('c@1');
    await page.getByRole('checkbox', { name: 'theirs@1' }).check();

    await upload('newcomer');
    await upload('theirs', 'bo');
    await returnTo(page);
    await page.getByRole('checkbox', { name: 'theirs@2' }).waitFor();
    await press(page, 'Start');
    expect(await started(page)).toEqual(['b@1', 'c@1', 'theirs@1']);
  });

  it('starts nothing when the list of bots is fetched again after a failure', async (context) => {
    const page = await open(context);
    await page.getByLabel('Candidate').waitFor();
    const methods = new Set();
    page.on('request', (request) => methods.add(request.method()));
    await page.route(/api\/v1\/bots\?/, (route) => route.abort());
    await returnTo(page);
    await press(page, 'Try again');
    await page.unrouteAll();
    await page.getByRole('alert').waitFor({ state: 'detached' });
    context.expect([...methods]).toEqual(['GET']);
  });

  it('keeps ticks, offers older versions, and starts one tournament of them', async (context) => {
    const { expect } = context;
    const page = await open(context);
    await page.getByLabel('Tournament').check();
    await press(page, 'Start');
    await page.getByRole('alert').getByText('Choose at least two bots').waitFor();
    await press(page, 'Show older versions');
    for (const name of ['a@1', 'b@1']) await page.getByRole('checkbox', { name }).check();
    await press(page, 'Hide older versions');
    await upload('b');
    await returnTo(page);
    await page.getByRole('checkbox', { name: 'b@2' }).waitFor();

    const settings = page.getByText('Settings');
    for (const [label, wrong, message] of [
      ['Matches in all', '0', 'Must be at least 1'],
      ['CPU time for a move', '9999999', 'Must be at most 3,600,000'],
    ]) {
      if (!(await page.getByLabel(label).isVisible())) await settings.click();
      await page.getByLabel(label).fill(wrong);
      await settings.click();
      await press(page, 'Start');
      await page.locator('.field', { hasText: label }).getByText(message).waitFor();
      await page.getByLabel(label).fill('');
    }

    // The request arrives, and its answer does not.
    await page.route('**/api/v1/evaluations', (route) => route.fetch().then(() => route.abort()));
    await press(page, 'Start');
    await page.getByRole('alert').waitFor();
    expect(await listed()).toHaveLength(1);
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Start' }).dblclick();
    expect(await started(page)).toEqual(['a@1', 'b@1']);
    expect(await listed()).toEqual([]);
  });

  it('stays cancelled after a slow double click, and shows what others then do', async (context) => {
    const { expect } = context;
    const request = { game: 'fruitbots', bots: ['a', 'b'] };
    const { id } = (await call('ada', 'POST evaluations', request)).json;
    const page = await open(context, `/evaluations/${id}`);
    const button = (name) => page.getByRole('button', { name, exact: true });
    await page.clock.install();
    // A timer that was set before would be out of the clock's reach.
    await page.reload();
    const { x, y } = await button('Cancel').boundingBox();
    await page.clock.pauseAt(Date.now() + 60_000);
    const click = () => page.mouse.click(x + 30, y + 10);
    await click();
    await expect.poll(() => page.clock.runFor(1).then(() => button('Resume').count())).toBe(1);
    await page.clock.runFor(350);
    await click();
    await page.clock.resume();
    await button('Resume').click({ trial: true });
    expect(await statusOf(id)).toBe('cancelled');

    await call('ada', `POST evaluations/${id}/resume`, {});
    await returnTo(page);
    await button('Cancel').waitFor();

    await call('ada', `DELETE evaluations/${id}`);
    const gone = page.getByText(`There is no evaluation "${id}"`);
    await gone.waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    const asked = [];
    page.on('request', (sent) => sent.url().includes(id) && asked.push(sent.url()));
    await page.clock.runFor(60_000);
    await page.getByRole('link', { name: 'Evaluations' }).click();
    await page.getByText('Nothing has been played yet').waitFor();
    expect(asked).toEqual([]);
    await page.goBack();
    await gone.waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
  });

  it('is followed to its verdict while two workers play it', async (context) => {
    const { expect } = context;
    const page = await open(context, '/evaluations/new', 'admin');
    await page.getByLabel('Candidate').selectOption('b@1');
    await page.getByLabel('Baseline').selectOption('c@1');
    await page.getByText('Settings').click();
    // The bots are equal and the lead is tiny, so it plays on until it is cancelled.
    await page.getByLabel('Lead to detect').fill('1');
    await page.getByLabel('Most matches').fill('50000');
    await press(page, 'Start');
    await page.getByText('It is waiting').waitFor();
    const id = page.url().split('/').at(-1);

    const env = { ...shared, LUDUS_SERVER: url, LUDUS_TOKEN: tokens.worker };
    const workers = await Promise.all([1, 2].map(() => startService('worker --jobs 1', { env })));
    const shown = async () => {
      const [, matches] = /([\d,]+) match/.exec(await page.locator('.page-head').innerText());
      return Number(matches.replaceAll(',', ''));
    };
    await expect.poll(shown).toBeGreaterThan(0);
    await expect.poll(shown).toBeGreaterThan(await shown());
    for (const worker of workers)
      await expect.poll(() => metric(worker, 'ludus_matches_played_total')).toBeGreaterThan(0);
    await press(page, 'Cancel');
    await page.getByRole('button', { name: 'Resume' }).waitFor();
    const { played, summary } = (await call('admin', `GET evaluations/${id}`)).json;
    expect(await shown()).toBe(played);
    const [{ bot, wins }] = summary.standings;
    const name = `${wins.toLocaleString('en')} wins of ${bot}`;
    const row = page.getByRole('row').filter({ has: page.getByRole('link', { name }) });
    await row.first().getByText('by ada').waitFor();

    await page.goto(`${url}/evaluations/new`);
    await page.getByLabel('Candidate').selectOption('builtin:nearest');
    await press(page, 'Start');
    await page.getByText('nearest is stronger than b').waitFor();
    await page.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'detached' });
  });
});

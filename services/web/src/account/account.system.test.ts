import { hasBrowser, openPage, press, returnTo, signedIn } from '#test/browser.ts';
import { botForm, callerOf } from '#test/classroom.ts';
import { startService } from '#test/command.ts';
import { beforeAll, describe, it } from 'vitest';

const fileOf = (name, text) => ({ name, mimeType: '', buffer: Buffer.from(text) });
const botBy = (who) => `function make_move() { return PASS; } // ${who}`;

describe.runIf(hasBrowser)("a class's web app", () => {
  const tokens = { admin: 'the-admin' };
  let url, call;
  const open = (context, who, path) => openPage(context, url + path, signedIn(url, tokens[who]));
  const listTokens = async () => (await call('admin', 'GET tokens?limit=1000')).json.items;

  beforeAll(async () => {
    const env = { LUDUS_ADMIN_TOKEN: tokens.admin };
    ({ url } = await startService('serve --jobs 1', { env }));
    call = callerOf({ url }, tokens);
    const made = await call('admin', 'POST tokens', { names: ['ada', 'bo'] });
    for (const { name, token } of made.json.tokens) tokens[name] = token;
  });

  it('reads a pasted list as it does a file, and does not lose the tokens', async (context) => {
    const { expect } = context;
    const page = await open(context, 'admin', '/account');
    const choose = (text) => page.getByLabel('Class list').setInputFiles(fileOf('a.csv', text));
    await choose('name\n"Hopper, Grace\n');
    await page.getByRole('alert').waitFor();
    expect(await page.getByLabel('Class list').inputValue()).toBe('');
    await choose('name\n"Hopper, Grace"\n');
    await page.getByText('1 name: Hopper, Grace').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);

    const names = Array.from({ length: 130 }, (_, index) => `Pupil ${100 + index}`);
    const rows = names.map((name) => `${name},someone@example.org`);
    await page.getByLabel('Names').fill(['name,email', ...rows].join('\n'));
    await press(page, 'Make tokens');
    const download = page.getByRole('link', { name: 'Download CSV' });
    expect((await download.boundingBox()).y).toBeLessThan(page.viewportSize().height);
    const stored = (await listTokens()).map(({ name }) => name);
    expect(stored.sort()).toEqual([...names, 'ada', 'bo']);

    await page.getByLabel('Search').fill('pupil 229');
    const list = page.getByRole('table', { name: 'Tokens', exact: true }).locator('tbody tr');
    await expect.poll(() => list.allInnerTexts()).toEqual([expect.stringMatching(/^Pupil 229/)]);

    const asksOnLeaving = () =>
      page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))");
    await page.getByRole('link', { name: 'Ladders' }).click();
    expect(await asksOnLeaving()).toBe(true);
    await page.getByRole('link', { name: '130 new tokens' }).click();
    for (const button of ['Done', 'Sign out']) {
      await press(page, button);
      await press(page.getByRole('dialog'), 'Go back');
    }
    await download.click();
    await expect.poll(asksOnLeaving).toBe(false);
    await press(page, 'Done');
    await page.getByLabel('Names').waitFor();
  });

  it("takes an edited file for its bot's next version, and shows whose it is", async (context) => {
    const { expect } = context;
    await call('admin', 'POST ladders', { name: 'club', game: 'fruitbots' });
    await call('bo', 'POST bots', botForm('Rival', botBy('bo')));
    const page = await open(context, 'ada', '/ladders/club');
    const choose = (name, text) =>
      page.locator('input[type=file]').first().setInputFiles(fileOf(name, text));
    for (const [name, message] of [
      ['x@2', 'stands for a version of "x"'],
      ['..', 'takes that for a folder'],
      ['rival', 'too like "Rival"'],
    ]) {
      await page.getByLabel('Name of the bot').fill(name);
      await choose('bot.js', botBy('ada'));
      await page.getByRole('alert').getByText(message).waitFor();
    }
    await page.getByLabel('Name of the bot').fill('team');
    await choose('bot.js', botBy('ada'));
    await page.getByText('team is uploaded as version 1').waitFor();
    await page.reload();
    await page.getByText('bot.js is the next version of team').waitFor();
    await choose('bot.js', botBy('ada, again'));
    await page.getByText('team is uploaded as version 2').waitFor();
    await page.getByRole('button', { name: 'Retire team@2' }).waitFor();
    await call('admin', 'POST ladders/club/pause');
    await choose('other.js', botBy('ada'));
    await page.getByText('other is uploaded as version 1').waitFor();

    const request = { game: 'fruitbots', bots: ['team', 'Rival'], matches: 2 };
    await call('ada', 'POST evaluations', request);
    const admins = await open(context, 'admin', '/bots/fruitbots?name=team');
    await admins.getByText('by ada').waitFor();
    for (const path of ['/bots', '/ladders/club', '/evaluations']) {
      await admins.goto(url + path);
      await admins
        .getByRole('row', { name: /team.*by ada/ })
        .first()
        .waitFor();
    }
    for (const route of ['GET bots/latest', 'GET bots/fruitbots/team/versions'])
      expect((await call('bo', route)).text).not.toContain('"owner"');
  });

  it('asks again, when the user returns, for what failed or was not there', async (context) => {
    const page = await open(context, 'ada', '/ladders/later');
    await page.route('**/api/v1/me', (route) => route.abort());
    await page.reload();
    await page.getByText('There is no ladder "later"').waitFor();
    await page.getByRole('link', { name: 'Sign in' }).waitFor();

    await page.unrouteAll();
    await call('admin', 'POST ladders', { name: 'later', game: 'fruitbots' });
    const canJoin = () => returnTo(page).then(() => page.getByLabel('Name of the bot').count());
    await context.expect.poll(canJoin, { interval: 500 }).toBe(1);
  });

  it('has every tab follow the session, and returns to the page that asked', async (context) => {
    const { expect } = context;
    await call('bo', 'POST bots', botForm('broken', 'var make_move = 1;'));
    await call('bo', 'POST bots/fruitbots/broken/build');
    const address = `${url}/bots/fruitbots?name=broken`;
    const page = await open(context, 'bo', '/account');
    const other = await page.context().newPage();
    other.setDefaultTimeout(90_000);
    await other.goto(address);
    const output = other.getByRole('region', { name: 'Build output' });
    await output.waitFor();

    await press(page, 'Sign out');
    await other.getByText('Only its owner and admins see why').waitFor();
    expect(await output.count()).toBe(0);

    await other.getByRole('link', { name: 'Sign in' }).click();
    await other.getByLabel('Token').fill(tokens.bo);
    await press(other, 'Sign in');
    await output.waitFor();
    expect(other.url()).toBe(address);
    await page.getByText('Quotas').waitFor();

    const { id } = (await listTokens()).find(({ name }) => name === 'bo');
    await call('admin', `DELETE tokens/${id}`);
    await returnTo(page);
    await page.getByText('no longer works').waitFor();
    await other.getByText('Only its owner and admins see why').waitFor();
    await other.getByRole('link', { name: 'Sign in' }).click();
    await other.getByLabel('Token').waitFor();
  });
});
